import json

from sandbox import (
    FILL,
    HOST_ALLOCATION,
    LAYERS,
    SMALL_LIMIT,
    Sandbox,
    host_bug,
    large_kernel,
    main,
)

DIFF = "--diff=main"
STEP = '#include "args.h"\n__global__ void step(Args a) {}\n'
ARGS = "#pragma once\nstruct Args {\n  char bytes[64];\n};\n"
# A run that parses this file fails.
TRIPWIRE = '#include "api.h"\n#error parsed\n'

USER = '#include "a.h"\n' + FILL + "void use() { fill<<<1, 32>>>(get()); }\n"
ON_DEVICE = "inline float *get() { float *p; cudaMalloc(&p, 128); return p; }\n"
ON_HOST = "inline float *get() { return new float[32]; }\n"


class Diff(Sandbox):
    def test_header_tips_an_untouched_kernel(self):
        self.branch(
            {
                ".launchlint.yaml": SMALL_LIMIT,
                "include/args.h": ARGS,
                "include/api.h": "",
                "step.cu": STEP + large_kernel("old"),
                "unrelated.cu": TRIPWIRE,
            }
        )
        self.assertIn("can affect 0 of 2", self.expect([], DIFF).stderr)
        self.edit("include/args.h", "};", "  int more;\n};")
        result = self.expect(["step.cu:2 param-size"], DIFF)
        self.assertIn("can affect 1 of 2", result.stderr)
        self.assertIn("1 older than the change", result.stderr)
        self.expect(["step.cu:2 param-size", "step.cu:4 param-size"], "--changed=include/args.h")

        # What main does after the branch is not the branch's change.
        self.commit()
        self.git("switch", "-q", "main")
        self.commit({"step.cu": STEP})
        self.git("switch", "-q", "topic")
        self.expect(["step.cu:2 param-size"], DIFF)

    def test_allocation_in_another_file(self):
        self.branch({**LAYERS, "src/other.cu": TRIPWIRE})
        self.edit(*HOST_ALLOCATION)
        result = self.expect(["src/main.cpp:4 host-pointer"], DIFF, f"--cache-dir={self.home}/cold")
        self.assertIn("can affect 4 of 5", result.stderr)
        self.expect(["src/main.cpp:4 host-pointer"], "--changed=src/alloc.cu")

    def test_kernel_begins_to_read(self):
        self.write(LAYERS)
        self.edit(*HOST_ALLOCATION)
        self.branch({"src/ops.cu": LAYERS["src/ops.cu"].replace("p[threadIdx.x] = 1;", "")})
        self.expect([])
        self.write({"src/ops.cu": LAYERS["src/ops.cu"]})
        self.expect(["src/main.cpp:4 host-pointer"], DIFF)
        self.commit()
        self.write({"src/solver.cpp": "// A comment.\n" + LAYERS["src/solver.cpp"]})
        self.expect([], "--diff=HEAD")

    def test_names_made_by_macros(self):
        self.branch(
            {
                **LAYERS,
                "src/solver.cpp": '#include "api.h"\n#define CAT(a, b) a##b\n'
                "void CAT(sol, ve)(float *p) { CAT(la, unch)(p); }\n",
            }
        )
        self.edit(*HOST_ALLOCATION)
        self.expect(["src/main.cpp:4 host-pointer"], DIFF)

    def test_calls_that_name_no_function(self):
        header = (
            "struct Buffer { Buffer(); float *operator*() const; float *p; };\n"
            "struct Holder { Buffer inner; };\nvoid launch(float *p);\n"
        )
        self.branch(
            {
                "include/api.h": header,
                "src/ops.cu": LAYERS["src/ops.cu"],
                "src/alloc.cu": '#include "api.h"\nBuffer::Buffer() { cudaMalloc(&p, 128); }\n',
                "src/access.cpp": '#include "api.h"\n'
                "float *Buffer::operator*() const { return p; }\n",
                "src/main.cpp": '#include "api.h"\nint main() { Holder h; launch(*h.inner); }\n',
            }
        )
        self.edit(*HOST_ALLOCATION)
        self.expect(["src/main.cpp:2 host-pointer"], DIFF)

    def test_other_callers_of_a_helper_are_not_parsed(self):
        self.branch({**LAYERS, "src/other.cu": TRIPWIRE + "void other(float *p) { launch(p); }\n"})
        self.edit("src/main.cpp", "allocate()", "new float[32]")
        self.expect(["src/main.cpp:4 host-pointer"], DIFF)

    def test_operator_new_in_an_unlinked_file(self):
        managed = (
            "void *operator new(size_t n) { void *p; cudaMallocManaged(&p, n); return p; }\n"
        )
        self.branch({"new.cu": managed, "a.cu": FILL})
        self.write({"a.cu": FILL + "void f() { fill<<<1, 1>>>(new float); }\n"})
        self.expect([], DIFF)
        self.commit()
        self.write({"new.cu": ""})
        self.expect(["a.cu:2 host-pointer"], "--diff=HEAD")

    def test_namesakes(self):
        own = "void solve(float *p);\nvoid start() { solve(0); }\nvoid solve(float *p) {}\n"
        dispatch = (
            "void launch(float *p);\nnamespace app { void launch(float *p) { ::launch(p); } }\n"
            "int main() { float x[32]; app::launch(x); }\n"
        )
        idle = LAYERS["src/ops.cu"].replace("p[threadIdx.x] = 1;", "")
        self.branch(
            {
                "include/api.h": "",
                "src/ops.cu": idle + "void solve(float *p) {}\n",
                "own.cpp": own + "#error parsed\n",
                "dispatch.cpp": dispatch,
                "local.cpp": "void f() { void launch(float *); float x[32]; launch(x); }\n",
            }
        )
        self.edit("src/ops.cu", "{  }", "{ *p = 1; }")
        self.expect(["dispatch.cpp:3 host-pointer", "local.cpp:1 host-pointer"], DIFF)

    def test_include_named_by_a_macro(self):
        self.branch(
            {
                ".launchlint.yaml": SMALL_LIMIT,
                "include/args.h": ARGS,
                "step.cu": STEP.replace('#include "args.h"', '#define H "args.h"\n#include H'),
            }
        )
        self.edit("include/args.h", "64", "65")
        self.expect(["step.cu:3 param-size"], DIFF)
        self.write({"plain.cu": '#include "args.h"\n'})
        self.configure()
        self.expect(["step.cu:3 param-size"], DIFF)

    def test_renames(self):
        self.branch(
            {
                ".launchlint.yaml": SMALL_LIMIT,
                "include/args.h": ARGS + large_kernel("shared"),
                "src/local.h": "// Nothing.\n",
                "src/a.cu": '#include "local.h"\n' + STEP + large_kernel("old"),
            }
        )
        self.git("mv", "include", "headers")
        self.git("mv", "src/a.cu", "b c.cu")
        self.edit("b c.cu", "local.h", "src/local.h")
        self.configure(include="headers")
        self.assertIn("2 older than the change", self.expect([], DIFF).stderr)
        self.edit("headers/args.h", "64", "65")
        self.expect(["b c.cu:3 param-size"], DIFF)

    def test_code_moves_out_of_a_deleted_file(self):
        self.branch({".launchlint.yaml": SMALL_LIMIT, "a.cu": large_kernel("old"), "b.cu": "\n"})
        (self.root / "a.cu").unlink()
        self.commit({"b.cu": large_kernel("added") + large_kernel("old")})
        self.expect(["b.cu:2 param-size"], DIFF)

    def test_copy_above_the_old_line(self):
        self.branch({"a.cu": FILL + host_bug("old").replace("  fill", "  local[0] = 0;\n  fill")})
        self.edit("a.cu", "  local[0]", "  fill<<<1, 32>>>(local);\n  local[0]")
        self.expect(["a.cu:4 host-pointer"], DIFF)

    def test_new_files(self):
        self.branch({".launchlint.yaml": SMALL_LIMIT, "a.cu": large_kernel("old")})
        self.write({"new.cu": large_kernel("added")})
        self.expect(["new.cu:2 param-size"], DIFF)
        self.commit()
        self.expect(["new.cu:2 param-size"], DIFF)

    def test_deleted_header_is_not_clean(self):
        self.branch({"include/args.h": ARGS, "step.cu": STEP})
        self.git("rm", "-q", "include/args.h")
        self.refuse("'args.h' file not found", DIFF)

    def test_settings_and_comments_are_changes(self):
        self.branch(
            {"a.cu": "struct A { char b[5000]; };\n__global__ void k(A a) {} // NOLINT(*-struct)\n"}
        )
        self.write({".launchlint.yaml": "arch: sm_60\n"})
        self.expect(["a.cu:2 param-size"], DIFF)
        self.write({".launchlint.yaml": "work-budget: 1000\n"})
        self.edit("a.cu", "// NOLINT(*-struct)", "")
        self.expect(["a.cu:2 large-struct"], DIFF)

    def test_submodule(self):
        self.commit({"args.h": ARGS})
        library, self.root = self.root, self.home / "user"
        self.root.mkdir()
        self.git("init", "-q", "-b", "main")
        self.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "include")
        self.branch({".gitignore": "/build/\n", ".launchlint.yaml": SMALL_LIMIT, "step.cu": STEP})
        self.edit("include/args.h", "64", "65")
        self.git("-C", "include", "commit", "-qam", "Grow")
        self.commit()
        found = json.loads(self.lint(DIFF, "--format=json", status=1).stdout)["findings"]
        self.assertEqual([finding["file"] for finding in found], ["step.cu"])

    def test_untracked_header_hides_a_tracked_one(self):
        self.branch({"src/m.cu": USER, "include/a.h": ON_DEVICE})
        self.write({"src/a.h": ON_HOST})
        self.expect(["src/m.cu:3 host-pointer"], DIFF)

    def test_header_that_is_only_asked_for(self):
        asks = f'#if __has_include("flag.h")\n{ON_HOST}#else\n{ON_DEVICE}#endif\n'
        self.branch({"m.cu": USER, "include/a.h": asks})
        self.write({"include/flag.h": ""})
        self.expect(["m.cu:3 host-pointer"], DIFF)

    def test_link_gets_another_target(self):
        self.write({"m.cu": USER, "good/a.h": ON_DEVICE, "bad/a.h": ON_HOST})
        (self.root / "include").symlink_to("good")
        self.branch({})
        (self.root / "include").unlink()
        (self.root / "include").symlink_to("bad")
        self.expect(["m.cu:3 host-pointer"], DIFF)

    def test_generated_headers(self):
        user = USER.replace("a.h", "build/a.h") + host_bug("old")
        self.branch({"m.cu": user, "a.h.in": ON_DEVICE, "build/a.h": ON_DEVICE})
        self.write({"README.md": "Words\n"})
        self.expect([], DIFF)
        # A copy had the old text of its original.
        self.write({"a.h.in": ON_HOST, "build/a.h": ON_HOST})
        self.expect(["m.cu:3 host-pointer"], DIFF)
        self.write({"build/a.h": "// Generated\n" + ON_HOST})
        result = self.expect(["m.cu:3 host-pointer", "m.cu:6 host-pointer"], DIFF)
        self.assertIn("held at the merge base is not known", result.stderr)

    def test_changed_files_that_are_not_there(self):
        self.branch({"a.cu": FILL, "gone.h": ""})
        self.git("rm", "-q", "gone.h")
        self.expect([], "--changed=gone.h")
        self.refuse("--changed names no file", "--changed=typo.h")

    def test_database_of_another_checkout(self):
        self.branch({"a.cu": FILL})
        other = self.root / "build"
        self.clone()
        self.write({"a.cu": FILL + host_bug("added")})
        for option in ("--diff=HEAD", "--changed=a.cu"):
            result = self.launchlint("-p", other, option, status=2)
            self.assertIn("no file to analyse lies in this checkout", result.stderr)

    def test_revisions_that_cannot_be_used(self):
        self.write({"a.cu": FILL})
        self.configure()
        self.refuse("there is no commit yet", "--diff=HEAD")
        self.branch({})
        self.commit({"b.cu": ""})
        self.refuse("unknown revision 'mian'; check its spelling", "--diff=mian")
        self.refuse("needs a revision", "--diff=")
        self.refuse("unknown revision '--all'", "--diff=--all")
        self.clone("--depth=1")
        self.refuse("git fetch --unshallow", "--diff=origin/main")
        self.git("fetch", "-q", "--depth=1", "origin", "main:refs/remotes/origin/main")
        self.refuse("did you mean 'origin/main'?", DIFF)
        self.refuse("no commit in common; this clone is shallow", "--diff=origin/main")
        self.git("fetch", "-q", "--unshallow")
        self.expect([], "--diff=origin/main")


main()
