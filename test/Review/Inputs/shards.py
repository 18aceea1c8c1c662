import shutil

from sandbox import HOST_ALLOCATION, LAYERS, SMALL_LIMIT, Sandbox, headings, large_kernel, main


class Shards(Sandbox):
    def setUp(self):
        super().setUp()
        self.branch(
            {
                **LAYERS,
                ".launchlint.yaml": SMALL_LIMIT,
                "include/big.h": large_kernel("big"),
                "src/x.cu": '#include "big.h"\n',
                "src/y.cu": '#include "big.h"\n',
            }
        )
        self.edit(*HOST_ALLOCATION)
        self.commit()

    def shard(self, index, count, *options, status=0):
        path = self.home / f"{index}-of-{count}.json"
        self.lint(f"--shard={index}/{count}", f"--output={path}", *options, status=status)
        return path

    def refuse_merge(self, message, *arguments):
        self.assertIn(message, self.launchlint("merge", *arguments, status=2).stderr)

    def test_same_as_a_single_run(self):
        self.expect(["include/big.h:2 param-size", "src/main.cpp:4 host-pointer"])
        # Nine shards of seven files leave two empty.
        for count, options in ((3, ["--format=sarif"]), (9, []), (2, ["--diff=main"])):
            single = self.lint("-j1", *options, status=1)
            parts = [self.shard(index, count) for index in range(count, 0, -1)]
            merged = self.launchlint("merge", *parts, *options, status=1)
            self.assertEqual((merged.stdout, merged.stderr), (single.stdout, single.stderr))

    def test_same_whatever_j(self):
        outputs = {
            self.lint(f"-j{j}", "--format=json", f"--cache-dir={self.home}/{j}", status=1).stdout
            for j in (1, 5)
        }
        self.assertEqual(len(outputs), 1)

    def test_checkouts_differ(self):
        single = self.lint("--format=json", "--severity=error", status=1).stdout
        first, old_root = self.shard(1, 2, "--severity=error"), self.root
        self.clone()
        shutil.rmtree(old_root)
        second = self.shard(2, 2, "--severity=error")
        shutil.rmtree(self.root / "build")
        self.assertEqual(
            self.launchlint("merge", first, second, "--format=json", status=1).stdout, single
        )

    def test_baseline(self):
        parts = [self.shard(1, 2), self.shard(2, 2)]
        self.launchlint("merge", *parts, "--write-baseline=b.json")
        self.expect([], "--baseline=b.json")
        self.refuse("give --baseline to 'launchlint merge'", "--shard=1/2", "--baseline=b.json")

    def test_failure_reaches_the_merge(self):
        self.write({"src/main.cpp": "#error\n"})
        parts = [self.shard(1, 2), self.shard(2, 2, status=2)]
        result = self.launchlint("merge", *parts, status=2)
        self.assertIn("src/main.cpp was not analysed whole", result.stderr)
        self.assertEqual(headings(result.stdout), ["include/big.h:2 param-size"])

    def test_incomplete_runs_are_refused(self):
        for number in ("0/2", "3/2", "1", "a/b"):
            self.refuse("--shard takes I/N", f"--shard={number}")
        first, second = self.shard(1, 2), self.shard(2, 2)
        self.refuse_merge("merge needs the files")
        self.refuse_merge("shard 2/2 is missing", first)
        self.refuse_merge("shard 1/2 is given twice", first, first, second)
        self.refuse_merge("divide different runs", first, self.shard(2, 3))
        self.refuse_merge("not a shard", "build/compile_commands.json")

        text = second.read_text()
        for damaged, message in (
            (text.replace('"data": "', '"data": "AAAA'), "is damaged"),
            (text[:-100], "not valid JSON"),
            (text.replace('"release": "', '"release": "9'), "use one release"),
        ):
            second.write_text(damaged)
            self.refuse_merge(message, first, second)
        self.refuse_merge("different options", first, self.shard(2, 2, "--checks=param-size"))

        self.shard(2, 2)
        self.edit("src/main.cpp", "data", "other")
        self.refuse_merge("main.cpp' differs from what shard 2/2 analysed", first, second)
        (self.root / ".launchlint.yaml").unlink()
        self.refuse_merge(".launchlint.yaml' is missing", first, second)


main()
