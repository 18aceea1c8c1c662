"""Gives extreme programs to the command and the plugin, under caps on CPU time and memory.

Usage: extremes.py FOLDER MEGABYTES LAUNCHLINT CLANG... (Clang's command loads the plugin)

Each program ends in one plain bug, which must still be found. MEGABYTES is 0 for no cap.
"""

import re
import resource
import subprocess
import sys
from pathlib import Path

CPU_SECONDS = 300
FOLDER, MEGABYTES, LAUNCHLINT, *CLANG = sys.argv[1:]
BUG = "__global__ void touch(int *p) { *p = 0; }\nvoid bug() { int n; touch<<<1, 1>>>(&n); }\n"


def lines(count, text):
    return "".join(text.format(i=i, j=i + 1) + "\n" for i in range(count))


PROGRAMS = {
    "recursive_types": """
struct Node { Node *next, *children[1000]; struct Owner *owner; };
struct Owner { Node root; Owner *self; };
template <class T> struct Growing { Growing<Growing<T>> *next; };
__global__ void walk(Owner o, Growing<int> g) {
  for (Node *n = &o.root; n; n = n->next) n->owner = o.self;
}
void run() {
  Owner o; o.self = &o; o.root.next = &o.root; o.root.owner = &o;
  walk<<<1, 1>>>(o, {});
}
""",
    "recursive_calls": """
struct Table { int v[64]; };
__device__ int odd(const Table &t, int n);
__device__ int even(const Table &t, int n) { return n ? odd(t, n - 1) + even(t, n / 2) : t.v[n]; }
__device__ int odd(const Table &t, int n) { return even(t, n - 1) * odd(t, n / 3); }
__global__ void k(Table t, int *p) { *p = even(t, *p); }
void pong(int *p);
void ping(int *p) { k<<<1, 1>>>({}, p); pong(p); pong(p + 1); }
void pong(int *p) { ping(p); ping(p + 2); }
""",
    "deep_templates": """
template <int N> struct Nest {
  Nest<N - 1> inner;
  __device__ int get() const { return inner.get(); }
};
template <> struct Nest<0> { int *p; __device__ int get() const { return *p; } };
template <int N> struct Derived : Derived<N - 1> {};
template <> struct Derived<0> { int *p; };
template <class T> __global__ void k(T t, Derived<300> d, int *o) { *o = t.get() + *d.p; }
template <int N> void wrap(int *o) {
  if constexpr (N) wrap<N - 1>(o); else k<<<1, 1>>>(Nest<300>(), {}, o);
}
void run(int *o) { wrap<100>(o); }
""",
    # The spelled-out name of this type would take a terabyte.
    "doubling_types": """
template <class A, class B> struct Pair { A *a; B *b; char pad[2000]; };
using T0 = int;
"""
    + lines(40, "using T{j} = Pair<T{i}, T{i}>;")
    + """
template <class T> __global__ void k(T t, int *o) { *o = t.pad[0]; }
template <class T> __global__ void touchOne(T *t, void (*)(T) = nullptr) { t->a = nullptr; }
struct Base { virtual void take(T40 *); };
template <class T> void own(int *o) { k<<<1, 1>>>(*new T, o); touchOne<<<1, 1>>>(new T); }
void run(int *o, Base &b) { own<T40>(o); b.take(nullptr); }
""",
    "doubling_members": "struct S0 { int *p; };\n"
    + lines(30, "struct S{j} {{ S{i} a, b; }};")
    + "__global__ void k(S30 s) {}\nvoid run(S30 &s) { k<<<1, 1>>>(s); }\n",
    "doubling_unions": "struct S0 { int *p; char pad[40000]; };\n"
    + lines(60, "union S{j} {{ S{i} a, b; }};")
    + "static __global__ void k(S60 s) {}\nvoid run(S60 &s) { k<<<1, 1>>>(s); }\n",
    "billion_elements": """
struct Big { float *rows[1000000000]; char grid[100000][100000]; };
struct Owner { int *p; Owner(); ~Owner(); };
__global__ void k(Big b, int i) { *b.rows[i] = b.grid[i][threadIdx.x]; }
Big big;
Owner owners[1000000000];
void run(int n) {
  Big copy = big, zero = {};
  for (long i = 0; i < 1000000000; ++i) copy.rows[i] = zero.rows[i];
  delete[] new Owner[1000000000];
  void *args[1000000000] = {&copy, &n};
  cudaLaunchKernel((void *)k, 1, 1, args);
  k<<<1, 1>>>(copy, n);
}
""",
    "branches": "struct Table { int v[64]; int *p; };\n__global__ void k(Table t, int *f) {\n"
    + lines(5000, "if (f[{i}] > t.v[{i} % 64]) t.p += f[{j}]; else if (!f[{j}]) return;")
    + "*t.p = 0; }\nvoid run(int *f, Table t) {\n"
    + lines(5000, "if (f[{i}]) t.p = new int; else if (f[{j}] < {i}) return;")
    + "k<<<1, 1>>>(t, f); }\n",
    "else_chain": "struct Table { int v[64]; };\n__global__ void k(Table t, int *o) {\n"
    + lines(2000, "if (*o == {i}) *o = t.v[{i} % 64]; else")
    + "; }\nvoid run(int n, int *o) {\n"
    + lines(2000, "if (n == {i}) k<<<1, 1>>>({{}}, o); else")
    + "; }\n",
    "long_expression": "struct Table { int v[64]; };\n__global__ void k(Table t, int *o) { *o = "
    + lines(3000, "t.v[{i} % 64] +")
    + "0; }\nvoid run(int n, int *o) { k<<<1, 1>>>({}, o"
    + lines(3000, "+ n")
    + "); }\n",
    "many_parameters": "__global__ void k("
    + lines(5000, "int *p{i},")
    + "int n) { *p0 = n; }\nvoid run(int *p) { k<<<1, 1>>>("
    + lines(5000, "p,")
    + "0); }\n",
    "nested_lambdas": "template <class F> __global__ void k(F f) { f(); }\nvoid run(int *p) {\n"
    + lines(100, "auto f{j} = [=] __device__() {{ f{i}(); f{i}(); }};").replace("f0();", "*p = 0;")
    + "k<<<1, 1>>>(f100); }\n",
    "macro_chain": "#if __CUDA_ARCH__\n#define M0 1\n#else\n#define M0 2\n#endif\n"
    + lines(3000, "#define M{j} M{i}")
    + "__global__ void k(int *p) { *p = M3000; }\nvoid run(int *p) { k<<<M3000, 1>>>(p); }\n",
    # Each of these spends its whole work budget.
    "many_costly": "__global__ void k(int *p) { *p = 0; }\n"
    + "void twice0(int *p) { k<<<1, 1>>>(p); }\n"
    + lines(60, "void twice{j}(int *p) {{ twice{i}(p); twice{i}(p + 1); }}"),
}


DOUBLING = "#define A0 0,\n" + lines(26, "#define A{j} A{i} A{i}")
REFUSED = {
    "endless_template": (
        "template <int N> struct Up : Up<N + 1> {};\nUp<0> up;\n",
        "exceeded maximum depth of 1024",
        {},
    ),
    "deep_brackets": (f"int n = {'(' * 5000}0{')' * 5000};\n", "nesting level exceeded", {}),
    "much_memory": (DOUBLING + "int all[] = {A26};\n", "ran out of memory", {"megabytes": 500}),
    "much_time": (
        "constexpr bool spin(long n) { while (n) --n; return true; }\n"
        + lines(20000, "static_assert(spin(200000 + {i}));"),
        "reached the limit on CPU time",
        {"seconds": 10},
    ),
}


def capped(command, megabytes=int(MEGABYTES), seconds=CPU_SECONDS):
    def cap():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 5))
        if megabytes:
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))

    run = subprocess.run(command, capture_output=True, errors="replace", preexec_fn=cap)
    return run.returncode, run.stdout + run.stderr


def write(name, text):
    path = Path(FOLDER, f"{name}.cu")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text + BUG)
    return path


def main():
    command = [LAUNCHLINT, "--arch=sm_90"]
    plugin = [*CLANG, "-fsyntax-only", "--cuda-host-only", "--offload-arch=sm_90", "-std=c++17"]
    failures = 0
    for name, text in PROGRAMS.items():
        for tool, wanted in ((command, 1), (plugin, 0)):
            status, output = capped([*tool, write(name, text)])
            if status != wanted or not re.search("kernel 'touch' writes host memory", output):
                print(f"{name}: {tool[0]} ended with {status}:\n{output[-500:]}", flush=True)
                failures += 1
    assert not failures

    # What is past a limit is refused by its cause, and costs the other files nothing.
    plain = write("plain", "")
    for name, (text, cause, caps) in REFUSED.items():
        if "megabytes" not in caps or int(MEGABYTES):
            status, output = capped([*command, write(name, text), plain], **caps)
            assert status == 2 and re.search(f"{name}.cu was not analysed whole: .*{cause}", output)
            assert re.search("plain.cu:.* kernel 'touch' writes host memory", output), output


main()
