from sandbox import FILL, SMALL_LIMIT, Sandbox, host_bug, large_kernel, main


class Policy(Sandbox):
    def test_severity(self):
        self.commit(
            {
                ".launchlint.yaml": SMALL_LIMIT + "severity:\n  param-*: note\n",
                "a.cu": large_kernel("k"),
            }
        )
        found = ["a.cu:2 param-size"]
        self.assertRegex(self.expect(found, status=0).stdout, r"^a.cu:2:\d+: note: ")
        self.expect(found, "--fail-on=note")
        self.expect(found, "--severity=warning")
        self.expect(found, "--severity=warning", "--fail-on=error", status=0)
        result = self.expect(found, "--severity=param-size=error", "--fail-on=error")
        self.assertRegex(result.stdout, r"^a.cu:2:\d+: error: ")
        self.expect(found, "--severity=error", "--fail-on=never", status=0)

    def test_path_filters(self):
        self.commit(
            {
                "include/gen/k.cuh": large_kernel("h"),
                "src/a.cu": '#include "gen/k.cuh"\n' + large_kernel("a"),
                "src/deep/b_test.cu": large_kernel("b"),
                "vendor/v.cu": large_kernel("v"),
                "vendor/.launchlint.yaml": SMALL_LIMIT,
            }
        )
        h, a, b, v = (
            f"{place} param-size"
            for place in (
                "include/gen/k.cuh:2",
                "src/a.cu:3",
                "src/deep/b_test.cu:2",
                "vendor/v.cu:2",
            )
        )
        for rules, found in (
            ("exclude: [vendor/]", [h, a, b]),
            ("exclude: [gen, *_test.cu]", [a, v]),
            ("exclude: /gen", [h, a, b, v]),
            ("exclude: src/*.cu", [h, b, v]),
            ("exclude: src/**/*.cu", [h, v]),
            ("include: ./src\nexclude: src\\deep", [a, v]),
        ):
            self.write({".launchlint.yaml": SMALL_LIMIT + rules})
            self.expect(found)
        self.expect([h], "--include=*.cuh")

    def test_excluded_code_still_informs(self):
        self.commit(
            {
                ".launchlint.yaml": "exclude: vendor\n",
                "vendor/broken.cu": "#error\n",
                "vendor/ops.cu": FILL + "void launch(float *p) { fill<<<1, 32>>>(p); }\n",
                "main.cpp": "void launch(float *);\nint main() {\n  float a[32];\n"
                "  launch(a);\n}\n",
            }
        )
        self.assertIn(
            "excluded file vendor/broken.cu does not parse",
            self.expect(["main.cpp:4 host-pointer"]).stderr,
        )

    def test_folders(self):
        self.commit(
            {
                ".launchlint.yaml": SMALL_LIMIT,
                "a.cu": '#include "k.cuh"\n' + large_kernel("a"),
                "include/.launchlint.yaml": "checks: -param-size\n",
                "include/k.cuh": large_kernel("h"),
                "fresh/.launchlint.yaml": "severity: error\n",
                "fresh/f.cu": large_kernel("f"),
                "heir/.launchlint.yaml": "inherit: true\nseverity: error\n",
                "heir/h.cu": large_kernel("i"),
            }
        )
        result = self.expect(["a.cu:3 param-size", "heir/h.cu:2 param-size"])
        self.assertRegex(result.stdout, r"(?s)^a.cu:3:\d+: warning: .*\nheir/h.cu:2:\d+: error: ")

    def test_unused_comments(self):
        self.commit(
            {
                "include/h.h": "// NOLINT(launchlint-*)\n",
                "b.cu": "",
                "a.cu": FILL
                + (
                    host_bug("f").replace("(local);", "(local); // NOLINT(launchlint-host-pointer)")
                    + "// NOLINT(launchlint-host-pointer)\n"
                    "// NOLINT(launchlint-host-pointr)\n"
                    "// NOLINTNEXTLINE(host-pointer)\n// NOLINT\n"
                    "// NOLINT(google-*)\n// NOLINT(*)\n"
                    "// NOLINTBEGIN(launchlint-param-size)\n// NOLINTEND(launchlint-param-size)\n"
                    '#include "h.h"\n'
                ),
            }
        )
        self.expect([])
        unused = [f"a.cu:{line} unused-nolint" for line in (6, 7, 8, 12)]
        result = self.expect([*unused, "include/h.h:1 unused-nolint"], "--report-unused-nolint")
        self.assertIn("did you mean 'host-pointer'?", result.stdout)
        self.assertIn("write 'launchlint-host-pointer'", result.stdout)
        self.expect(unused[:3], "--report-unused-nolint", "--checks=-param-size")
        self.refuse("needs every file", "--report-unused-nolint", "a.cu")

    def test_never_clean_without_analysis(self):
        self.commit({"main.cpp": "int main() {}\n"})
        self.refuse("holds no CUDA file")
        self.refuse("holds no CUDA file", "--diff=main")
        self.commit({"a.cu": FILL})
        self.refuse("every check is turned off", "--checks=-*")
        self.write({"a.cu": "#error\n"})
        self.refuse("a.cu was not analysed whole", "--fail-on=never")
        self.refuse("no file was analysed", "--exclude=a.cu", "a.cu")
        self.write({"build/compile_commands.json": "[]"})
        self.lint(status=2)


main()
