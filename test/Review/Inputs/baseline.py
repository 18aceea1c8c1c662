import json

from sandbox import FILL, SMALL_LIMIT, Sandbox, host_bug, large_kernel, main

FILE = "launchlint-baseline.json"
USE = f"--baseline={FILE}"
WRITE = f"--write-baseline={FILE}"
FUNCTIONS = """
#define CASE(a, b) void a##b()
namespace app {
template <class T, int N = (1 > 0)> __host__ auto generic(T) noexcept(true) -> void { BUG }
template void generic(int);
struct alignas(16) Grid {
  int a, b;
  Grid() : a{1}, b(2) { BUG }
  void step() const;
  void operator()(int) { const char *brace = "}"; BUG }
};
void Grid::step() const { auto inner = [] { BUG }; inner(); }
struct Grid *make() { BUG return nullptr; }
#ifdef WIDE
extern "C" void either(long) {
#else
extern "C" void either(int) {
#endif
  BUG
}
CASE(Suite, Name) { BUG }
}
""".replace("BUG", "float x[1]; fill<<<1, 1>>>(x);")


class Baseline(Sandbox):
    def adopt(self, files):
        self.commit(files)
        self.expect([], WRITE)
        self.commit()

    def entries(self):
        return [
            (entry["file"], entry["function"]) for entry in json.loads(self.read(FILE))["findings"]
        ]

    def test_whole_story(self):
        self.commit({"a.cu": FILL + host_bug("old")})
        self.expect(["a.cu:4 host-pointer"])
        self.expect([], WRITE)
        self.assertIn("1 in the baseline", self.expect([], USE).stderr)
        self.branch({})

        # The copy comes first in the file, and is the one reported.
        self.commit({"a.cu": FILL + host_bug("added") + host_bug("old")})
        self.expect(["a.cu:4 host-pointer"], USE)
        self.expect(["a.cu:4 host-pointer"], USE, "--diff=main")

        self.edit("a.cu", "float local[32];", "float *local; cudaMalloc(&local, 128);")
        self.expect([], USE)
        self.expect([], USE, "--diff=main")

    def test_survives_moves_and_reformatting(self):
        self.adopt({"a.cu": FILL + host_bug("old")})
        written = self.read(FILE)
        self.commit(
            {
                "a.cu": "// Licence\r\n\r\n" + FILL + "void\r\nold( )\r\n{\r\n\tfloat local[32];"
                "\r\n\tfill <<< 1 ,\r\n 32 >>> ( /* data */\r\n local ) ;\r\n}\r\n"
            }
        )
        self.clone()
        self.assertNotIn("stale", self.expect([], USE).stderr)
        self.expect([], WRITE)
        self.assertEqual(self.read(FILE), written)

        self.write({"a.cu": FILL + host_bug("old").replace("1, 32", "2, 16")})
        self.expect([], USE)
        self.write({"a.cu": FILL + host_bug("renamed")})
        self.expect([], USE)
        (self.root / "a.cu").unlink()
        self.commit({"sub/b.cu": FILL + host_bug("old")})
        self.expect([], USE)
        self.launchlint("-p", "../build", f"--baseline=../{FILE}", cwd=self.root / "sub")

    def test_names_of_functions(self):
        self.adopt({"a.cu": FILL + FUNCTIONS})
        self.assertEqual(
            [function for _, function in self.entries()],
            ["CASE(Suite, Name)", "Grid", "Grid::step", "either", "generic", "make", "operator"],
        )

    def test_second_copy_is_new(self):
        self.adopt({"a.cu": FILL + host_bug("old")})
        self.edit("a.cu", "  fill<<<", "  fill<<<1, 32>>>(local);\n  fill<<<")
        self.expect(["a.cu:5 host-pointer"], USE)
        self.commit({"a.cu": FILL + host_bug("old"), "b.cu": "static " + FILL + host_bug("old")})
        self.expect(["b.cu:4 host-pointer"], USE)
        # The entry of a file that was not analysed is not free for another.
        self.expect(["b.cu:4 host-pointer"], USE, "b.cu")

    def test_new_instantiation_is_new(self):
        header = "template <int N> struct B { char b[N]; };\n"
        header += "template <class T, int Block> __global__ void k(T t) {}\n"
        use = '#include "k.cuh"\ntemplate __global__ void k<B<{0}>, {1}>(B<{0}>);\n'
        self.adopt(
            {".launchlint.yaml": SMALL_LIMIT, "include/k.cuh": header, "a.cu": use.format(99, 32)}
        )
        self.commit({"b.cu": use.format(99, 64)})
        self.expect([], USE)
        self.commit({"b.cu": use.format(98, 32)})
        result = self.expect(["include/k.cuh:2 param-size"], USE)
        self.assertIn("the instantiation for 'B<98>' is new", result.stdout)
        self.commit({"b.cu": use.format(98, 32) + "void f() { k<B<97>, 1><<<1, 1>>>({}); }\n"})
        result = self.expect(["include/k.cuh:2 param-size"], "--diff=HEAD~")
        self.assertIn("the instantiation for 'B<97>' is new", result.stdout)

    def test_other_bug_does_not_inherit_an_entry(self):
        self.adopt({"a.cu": FILL + host_bug("old")})
        self.write({"a.cu": FILL + host_bug("added").replace("local", "other")})
        self.assertIn("stale", self.expect(["a.cu:4 host-pointer"], USE).stderr)

    def test_new_caller_of_an_old_finding(self):
        holder = FILL + "struct S { float *p; void run() { fill<<<1, 32>>>(p); } };\n"
        holder += "static float *get() { return new float[32]; }\n"
        old = "void old() { S{get()}.run(); }\n"
        self.adopt({"a.cu": holder + old})
        self.write({"a.cu": holder + old + old.replace("old", "fresh")})
        for option in (USE, "--diff=main"):
            result = self.expect(["a.cu:2 host-pointer"], option)
            self.assertIn("a.cu:5:18: note: memory from here gets there too", result.stdout)

    def test_mended_bug_excuses_no_other(self):
        self.adopt({"a.cu": FILL + host_bug("old")})
        mended = host_bug("old").replace("float local[32]", "float *local; cudaMalloc(&local, 4)")
        self.write({"a.cu": FILL + mended + host_bug("added")})
        self.expect(["a.cu:8 host-pointer"], USE)
        self.expect(["a.cu:8 host-pointer"], "--diff=main")
        # The base shows that the entry was stale already, and that this is no rename.
        self.commit({"a.cu": FILL})
        self.write({"a.cu": FILL + host_bug("added")})
        self.expect(["a.cu:4 host-pointer"], USE, "--diff=main")

    def test_renamed_variable(self):
        self.adopt({"a.cu": FILL + host_bug("old")})
        self.write({"a.cu": FILL + host_bug("old").replace("local", "scratch")})
        self.expect([], USE)
        self.expect([], "--diff=main")

    def test_entry_without_an_origin(self):
        holder = FILL + "struct S { float *p; void run() { fill<<<1, 32>>>(p); } };\n"
        self.adopt({"a.cu": holder + "void f() { S{new float}.run(); }\n"
                    "void g() { S{new float[2]}.run(); }\n"})
        written = self.read(FILE)
        stored = json.loads(written)
        stored["findings"] = [
            {key: text for key, text in stored["findings"][0].items() if "origin" not in key}
        ]
        self.write({FILE: json.dumps(stored)})
        self.assertNotIn("stale", self.expect([], USE).stderr)
        self.expect([], USE, "--prune-baseline")
        self.assertEqual(self.read(FILE), written)

    def test_stale_entries(self):
        self.adopt(
            {
                ".launchlint.yaml": SMALL_LIMIT,
                "b.cu": large_kernel("z") + large_kernel("y"),
                "a.cu": large_kernel("x"),
            }
        )
        self.assertEqual(self.entries(), [("a.cu", "x"), ("b.cu", "y"), ("b.cu", "z")])
        self.assertEqual(sum('"check"' in line for line in self.read(FILE).splitlines()), 3)

        self.write({"b.cu": large_kernel("z")})
        result = self.lint(USE, "--format=json")
        self.assertRegex(result.stderr, "stale baseline entry: param-size .* in b.cu")
        self.assertEqual(
            [entry["function"] for entry in json.loads(result.stdout)["staleBaselineEntries"]],
            ["y"],
        )

        # What a run did not look for is not stale.
        self.expect([], USE, "--prune-baseline", "--checks=-param-size")
        self.refuse("not pruned", USE, "--prune-baseline", "a.cu")
        self.write({"a.cu": "#error\n"})
        self.refuse("not pruned", USE, "--prune-baseline")
        self.refuse("no baseline is written", WRITE)
        self.assertEqual(len(self.entries()), 3)

        self.write({"a.cu": large_kernel("x") + large_kernel("w")})
        self.expect(["a.cu:4 param-size"], USE, "--prune-baseline")
        self.assertEqual(self.entries(), [("a.cu", "x"), ("b.cu", "z")])

    def test_as_people_save_it(self):
        self.adopt({".launchlint.yaml": SMALL_LIMIT, "é.cu": large_kernel("x")})
        text = self.read(FILE)
        for saved in (
            text.replace("\n", "\r\n").encode("utf-8-sig"),
            text.encode("utf-16"),
            text.encode("latin-1"),
            json.dumps(json.loads(text), indent="\t"),
            text.replace("}\n  ]", "},\n  ]"),
            text.replace('"file"', '"why": "x", "file"'),
        ):
            self.write({FILE: saved})
            self.expect([], USE)
        for saved, message in (
            ("", "is empty"),
            ("[" * 100000, "nested too deeply"),
            (text[:60], "not valid JSON"),
            ("{}", "not a baseline"),
            (text.replace('"version": 1', '"version": 2'), "upgrade"),
            (text.replace('"check"', '"chek"'), "entry 1 lacks the string 'check'"),
            (text.replace("    {", "<<<<<<< HEAD\n    {"), "merge conflict"),
        ):
            self.write({FILE: saved})
            self.refuse(message, USE)
        self.expect([], WRITE)
        self.assertEqual(self.read(FILE), text)

    def test_both_sides_of_a_conflict(self):
        self.adopt({".launchlint.yaml": SMALL_LIMIT, "a.cu": large_kernel("x") + large_kernel("y")})
        self.edit(FILE, "},\n", "}\n")
        self.expect([], USE)

    def test_writing(self):
        self.adopt({".launchlint.yaml": SMALL_LIMIT, "a.cu": large_kernel("x")})
        self.refuse("--write-baseline makes one", "--baseline=missing.json")
        self.refuse("is not a baseline, so it is left alone", "--write-baseline=a.cu")
        self.refuse("cannot write 'no/b.json'", "--write-baseline=no/b.json")
        self.refuse("needs every finding", WRITE, "--diff=main")

        (self.root / FILE).chmod(0o640)
        (self.root / "link").symlink_to(FILE)
        before = (self.root / FILE).stat()
        self.write({"a.cu": large_kernel("y")})
        self.expect([], "--write-baseline=link")
        after = (self.root / FILE).stat()
        self.assertEqual(self.entries(), [("a.cu", "y")])
        self.assertEqual(after.st_mode, before.st_mode)
        self.assertNotEqual(after.st_ino, before.st_ino, "written in place, so not atomically")
        self.assertEqual(list(self.root.glob("*.tmp")), [])


main()
