import json
import re
from pathlib import Path
from urllib.parse import unquote

import jsonschema
from sandbox import FILL, SMALL_LIMIT, Sandbox, host_bug, large_kernel, main

SCHEMA = json.loads((Path(__file__).parent / "sarif-schema-2.1.0.json").read_text())
COPY = (
    "struct Table { float v[64]; };\n__device__ __noinline__ float sum(const Table &t);\n"
    "/* é😀 */ __global__ void copy(Table t, float *o) { *o = sum(t); }\n"
)
AWKWARD = "::error a,b%0A\n::warning::`x` [y](z) ##[group]<b>é.cu"


def commands(log):
    """The workflow commands that GitHub's runner would take from a log."""
    found = []
    for line in re.split("[\r\n]", log):
        if match := re.match(r"\s*::(\w+) ?(.*?)::(.*)", line):
            properties = dict(pair.split("=", 1) for pair in match[2].split(",") if pair)
            found.append(
                (
                    match[1],
                    {key: unquote(value) for key, value in properties.items()},
                    unquote(match[3]),
                )
            )
        elif match := re.search(r"##\[(\w+)\]", line):
            found.append((match[1], {}, ""))
    return found


class Formats(Sandbox):
    def report(self, form, *options, status=1, **more):
        return json.loads(self.lint(f"--format={form}", *options, status=status, **more).stdout)

    def sarif(self, *options, **more):
        log = self.report("sarif", *options, **more)
        jsonschema.validate(log, SCHEMA, format_checker=jsonschema.FormatChecker())
        return log["runs"][0]

    def test_json(self):
        self.commit({"src/a.cu": FILL + host_bug("f") + COPY})
        report = self.report("json", cwd=self.root / "src")
        self.assertEqual(
            (report["version"], report["failures"], report["summary"]["files"]), (1, [], 1)
        )
        pointer, copy = report["findings"]
        self.assertEqual(
            [pointer[key] for key in ("check", "severity", "file", "line")],
            ["host-pointer", "warning", "src/a.cu", 4],
        )
        self.assertTrue(any(note["flowStep"] for note in pointer["notes"]))
        text = (self.root / "src/a.cu").read_bytes()
        for edit in sorted(copy["fix"]["edits"], key=lambda edit: -edit["offset"]):
            text = (
                text[: edit["offset"]]
                + edit["text"].encode()
                + text[edit["offset"] + edit["length"] :]
            )
        self.assertIn(b"copy(const __grid_constant__ Table t,", text)

    def test_sarif(self):
        self.commit({"src/a b.cu": FILL + host_bug("f") + COPY})
        run = self.sarif("--severity=host-pointer=error", cwd=self.root / "src")
        self.assertTrue(run["invocations"][0]["executionSuccessful"])
        rules = run["tool"]["driver"]["rules"]
        for rule in rules:
            for key in ("shortDescription", "fullDescription", "help"):
                self.assertIn(len(rule[key]["text"]), range(1, 1025))
        pointer, copy = run["results"]
        self.assertEqual(
            [(rules[result["ruleIndex"]]["id"], result["level"]) for result in run["results"]],
            [("launchlint-host-pointer", "error"), ("launchlint-param-copy", "warning")],
        )
        place = pointer["locations"][0]["physicalLocation"]
        self.assertEqual(
            place["artifactLocation"], {"uri": "src/a%20b.cu", "uriBaseId": "%SRCROOT%"}
        )
        self.assertEqual(
            place["region"], dict(startLine=4, startColumn=3, endLine=4, endColumn=7)
        )
        steps = [
            step["location"]["physicalLocation"]["region"]["startLine"]
            for step in pointer["codeFlows"][0]["threadFlows"][0]["locations"]
        ]
        self.assertEqual((steps[0], steps[-1]), (3, 1), "from the array to the kernel's write")

        # Columns count UTF-16 units.
        line = COPY.splitlines()[2].encode("utf-16-le")
        for change in reversed(copy["fixes"][0]["artifactChanges"][0]["replacements"]):
            region = change["deletedRegion"]
            line = (
                line[: 2 * region["startColumn"] - 2]
                + change["insertedContent"]["text"].encode("utf-16-le")
                + line[2 * region["endColumn"] - 2 :]
            )
        self.assertIn("copy(const __grid_constant__ Table t,", line.decode("utf-16-le"))

    def test_line_hash_is_githubs(self):
        def line_hash(text):
            value = 0
            for character in (re.sub("[ \t]", "", text) + "\uffff").ljust(100, "\0")[:100]:
                value = (value * 37 + ord(character)) % 2**64
            return f"{value:x}:1"

        # This value is what GitHub's uploader computes.
        self.assertEqual(line_hash(" a\nb\n  \t\tc\n d"), "271789c17abda88f:1")
        self.commit({"a.cu": (FILL + host_bug("f")).replace("\n", "\r\n")})
        self.assertEqual(
            self.sarif()["results"][0]["partialFingerprints"]["primaryLocationLineHash"],
            line_hash("fill<<<1, 32>>>(local);\n}\n"),
        )

    def test_fingerprints(self):
        twice = FILL + host_bug("f").replace("  fill", "  fill<<<1, 32>>>(local);\n  fill")
        self.commit({"a.cu": twice})

        def fingerprints():
            prints = [issue["fingerprint"] for issue in self.report("gitlab")]
            self.assertEqual(
                prints,
                [
                    result["partialFingerprints"]["launchlint/v1"]
                    for result in self.sarif()["results"]
                ],
            )
            return prints

        before = fingerprints()
        self.assertEqual(len(set(before)), 2)
        self.commit({"a.cu": "\n\n" + twice.replace("(local)", "(\n    local )")})
        self.clone()
        self.assertEqual(fingerprints(), before)

    def test_gitlab(self):
        self.commit({"src/a.cu": FILL + host_bug("f") + COPY})
        issues = self.report("gitlab")
        self.assertEqual(
            [(issue["check_name"], issue["severity"], issue["location"]) for issue in issues],
            [
                ("launchlint-host-pointer", "major", {"path": "src/a.cu", "lines": {"begin": 4}}),
                ("launchlint-param-copy", "minor", {"path": "src/a.cu", "lines": {"begin": 8}}),
            ],
        )
        self.assertIn("kernel 'fill'", issues[0]["description"])

    def test_github_limit(self):
        self.commit(
            {
                ".launchlint.yaml": SMALL_LIMIT,
                "a.cu": "".join(large_kernel(f"k{n}") for n in range(12)),
                "z.cu": FILL + host_bug("f"),
            }
        )
        summary = self.home / "summary.md"
        summary.write_text("Earlier text\n")
        result = self.lint(
            "--format=github",
            "--severity=host-pointer=error",
            status=1,
            env={"GITHUB_STEP_SUMMARY": str(summary)},
        )
        found = commands(result.stdout)
        self.assertEqual([level for level, _, _ in found], ["error"] + ["warning"] * 10)
        self.assertEqual(
            found[0][1], dict(file="z.cu", line="4", col="3", title="launchlint-host-pointer")
        )
        self.assertIn("\nz.cu:3: note: ", found[0][2])
        self.assertIn("'k11'", result.stdout)
        self.assertRegex(
            summary.read_text(),
            "(?s)^Earlier text.*13 findings.*Past GitHub's limit"
            ".*'k10'.*'k11'.*### Annotated.*'fill'",
        )

    def test_names_stay_text(self):
        self.commit({AWKWARD: FILL + host_bug("f") + '#error "##[group]"\n'})
        summary = self.home / "summary.md"
        result = self.lint("--format=github", status=2, env={"GITHUB_STEP_SUMMARY": str(summary)})
        self.assertEqual(
            [
                (level, properties["file"])
                for level, properties, _ in commands(result.stdout + result.stderr)
            ],
            [("error", AWKWARD), ("warning", AWKWARD)],
        )
        outside_code = re.sub(r"(`+) .*? \1(?!`)", "", summary.read_text())
        self.assertNotRegex(outside_code, r"[`\[<]|::")

        result = self.lint(status=2)
        self.assertEqual(commands(result.stdout + result.stderr), [])
        place = self.sarif(status=2)["results"][0]["locations"][0]["physicalLocation"]
        self.assertEqual(unquote(place["artifactLocation"]["uri"]), AWKWARD)
        self.assertEqual(self.report("json", status=2)["findings"][0]["file"], AWKWARD)
        self.assertEqual(self.report("gitlab", status=2)[0]["location"]["path"], AWKWARD)

    def test_name_that_is_not_utf8(self):
        self.write({"caf\udce9.cu": FILL + host_bug("f")})
        result = self.launchlint("caf\udce9.cu", "--format=json", status=1)
        self.assertEqual(json.loads(result.stdout)["findings"][0]["file"], "café.cu")

    def test_clean_and_failed(self):
        self.commit({"a.cu": FILL})
        self.assertEqual(self.sarif(status=0)["results"], [])
        self.assertEqual(self.report("gitlab", status=0), [])
        self.write({"a.cu": "#error one\n#error two\n"})
        invocation = self.sarif(status=2)["invocations"][0]
        self.assertFalse(invocation["executionSuccessful"])
        self.assertIn("one", invocation["toolExecutionNotifications"][0]["message"]["text"])
        self.assertEqual(
            [issue["severity"] for issue in self.report("gitlab", status=2)], ["blocker"]
        )
        (failure,) = self.report("json", status=2)["failures"]
        self.assertIn("two", failure["details"][0])

    def test_files(self):
        self.commit({"a.cu": FILL + host_bug("f")})
        self.assertEqual(self.lint("--output=a.txt", "--report=json:a.json", status=1).stdout, "")
        self.assertEqual(self.read("a.txt"), self.lint(status=1).stdout)
        self.assertEqual(json.loads(self.read("a.json")), self.report("json"))
        self.refuse("did you mean 'sarif'?", "--report=sarf:a")
        self.refuse("its folder does not exist", "--output=no/a.txt")
        self.refuse("No space left", "--output=/dev/full")


main()
