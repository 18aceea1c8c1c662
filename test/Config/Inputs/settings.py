from sandbox import FILL, Sandbox, headings, host_bug, large_kernel, main

CLEAN = "# Réglages\nchecks:\n  - -large-struct\nparam-limit: 64\narch: [sm_90]\n"


class Settings(Sandbox):
    def checks(self, settings, *options):
        self.write({".launchlint.yaml": settings})
        result = self.launchlint("src/a.cu", "--fail-on=never", *options)
        return [heading.split()[1] for heading in headings(result.stdout)]

    def test_checks_and_thresholds(self):
        self.write({"src/a.cu": FILL + host_bug("f") + large_kernel("k")})
        pointer, size, large = ["host-pointer"], ["param-size"], ["large-struct"]
        for settings, options, expected in (
            ("", [], pointer),
            ("large-struct-threshold: 99", [], pointer + large),
            ("large-struct-threshold: 99", ["--large-struct-threshold=100"], pointer),
            ("pageable-memory-access: yes", [], []),
            ("pageable-memory-access: yes", ["--pageable-memory-access=false"], pointer),
            ("", ["--pageable-memory-access"], []),
            ("param-limit: 99\nchecks: -host-pointer", [], size),
            ("param-limit: 99\nchecks: -*, launchlint-param-*", [], size),
            ("param-limit: 99\nchecks: [param-size]", ["--checks=+host-pointer"], pointer + size),
            ("param-limit: 99\nchecks: [param-size]", ["--checks=host-pointer"], pointer),
        ):
            with self.subTest(settings=settings, options=options):
                self.assertEqual(self.checks(settings, *options), expected)

    def test_declared_functions(self):
        self.write(
            {
                "src/a.cu": FILL
                + """
namespace pool { float *get(); void take(int, float **); void put(int, float *); }
template <class F> void each(F) {}
void a() { fill<<<1, 1>>>(pool::get()); }
void b() { float *p; pool::take(1, &p); pool::put(1, p); fill<<<1, 1>>>(p); }
void c() { float x[1], *p = x; each([=] __device__(int i) { p[i] = 0; }); }
"""
            }
        )
        self.assertEqual(self.checks(""), [])
        self.assertEqual(
            self.checks("""
allocators:
  - {function: pool::get, memory: host}
  - function: ::pool::take
    memory: device
    argument: 1
deallocators: [{function: "pool::put", argument: 1}]
launch-wrappers: [each]
"""),
            ["host-pointer", "invalid-pointer", "host-pointer"],
        )
        self.assertEqual(
            self.checks("", "--allocators={function: pool::get, memory: host}"), ["host-pointer"]
        )

    def test_as_people_save_it(self):
        self.write({"src/a.cu": large_kernel("k")})
        for saved in (
            CLEAN,
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
            CLEAN.encode("utf-8-sig"),
            CLEAN.encode("utf-16"),
            CLEAN.encode("latin-1"),
            CLEAN.replace("  -", "\t-"),
            CLEAN.replace(": ", ":\t"),
            CLEAN.replace(" ", "\u00a0"),
            CLEAN.rstrip(),
            f"---\n{CLEAN}...\n",
            CLEAN.replace("param-limit", "Param_Limit"),
            CLEAN.replace("64", "'64'  # bytes"),
            "version: 1\n" + CLEAN,
            '{"param-limit": 64, "arch": "sm_90"}',
            *(
                CLEAN.replace("sm_90", arch)
                for arch in ("SM_90", "90", "9.0", "compute_90", "9.0+PTX")
            ),
        ):
            with self.subTest(saved=saved):
                self.assertEqual(self.checks(saved), ["param-size"])
        (self.root / ".launchlint.yaml").rename(self.root / ".launchlint.yml")
        self.launchlint("src/a.cu", status=1)
        (self.root / "link.cu").symlink_to("src/a.cu")
        self.launchlint("../link.cu", status=1, cwd=self.root / "src")

    def test_errors(self):
        self.write({"a.cu": ""})
        for settings, message in (
            ("\nparam-limt: 1", ":2:1: unknown setting 'param-limt'; did you mean 'param-limit'?"),
            ("threshold: 1", "did you mean 'large-struct-threshold'?"),
            (
                "checks: [-large-strct]",
                ":1:10: unknown check 'large-strct'; did you mean 'large-struct'?",
            ),
            ("checks: {param-size: true}", "expected a name or a list of names, but found a map"),
            ("arch: sm_91", "unknown architecture 'sm_91'; did you mean 'sm_90'?"),
            (
                "param-limit: 4 KB",
                "expected a whole number in digits alone, below 2^32, but found '4 KB'",
            ),
            ("param-limit: -1", "expected a whole number"),
            ("param-limit:", "but found nothing"),
            ("work-budget: 0", "expected a number above zero"),
            ("pageable-memory-access: maybe", "expected 'true' or 'false'"),
            ("grid-constant-spelling: const X", "or the name of a macro"),
            ("severity: {param-size: warn}", "unknown severity 'warn'; did you mean 'warning'?"),
            ("fail-on: errors", "did you mean 'error'?"),
            ("allocators: [{function: f}]", "the allocator 'f' lacks the key 'memory'"),
            ("allocators: [{function: f, memory: manged}]", "did you mean 'managed'?"),
            (
                "deallocators: [{function: f, arg: 1}]",
                "unknown key 'arg'; did you mean 'argument'?",
            ),
            ("launch-wrappers: f<int>", "without parameters or template arguments"),
            ("exclude: ../x", "without '!' or '..'"),
            ("arch: 90\narch: 80", ":2:1: the setting 'arch' is given twice"),
            ("version: 2\nnew-key: 1", "reads settings of version 1, not 2; upgrade it"),
            ("arch:sm_90", "with a space after the colon"),
            ("arch: [sm_90", "not valid YAML"),
            ("arch: 90\n---\narch: 80", "a second document"),
            ("arch: &a 90", "anchors are not supported"),
            ("arch: " + "[" * 100000, "nested too deeply"),
            ("arch: 90".encode("utf-16-le"), "save it as UTF-8"),
        ):
            with self.subTest(settings=settings[:40]):
                self.write({".launchlint.yaml": settings})
                error = self.launchlint("a.cu", status=2).stderr
                self.assertIn(".launchlint.yaml", error)
                self.assertIn(message, error)
        self.write({".launchlint.yaml": ""})
        self.assertIn(
            "option 'checks': unknown check 'pointer'; did you mean 'host-pointer'?",
            self.launchlint("a.cu", "--checks=pointer", status=2).stderr,
        )


main()
