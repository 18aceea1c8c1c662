import re

from story import Run, entries, write, write_database

HEADERS = """\
#include <array>
#include <cuda_fp16.h>
#include <iostream>
#include <memory>
#include <string>
#include <vector>
"""
BODY = """\
struct Table { __half Values[1024]; };
__global__ void advice(Table T, __half *P) { *P = T.Values[threadIdx.x]; }
__global__ void touch(char *P) { *P = 0; }
template <class T> struct Launcher { explicit Launcher(T *P) { touch<<<1, 1>>>(P); } };
void text() { std::string S = "text"; std::cout << S; touch<<<1, 1>>>(&S[0]); }
void vector() { std::vector<char> V(4); touch<<<1, 1>>>(V.data()); }
void array() { std::array<char, 4> A; touch<<<1, 1>>>(A.data()); }
void owner() { auto P = std::make_unique<char[]>(4); touch<<<1, 1>>>(P.get()); }
void made() { char C; std::make_unique<Launcher<char>>(&C); }
"""


def source(name, before="", headers=HEADERS, after=""):
    write(f"{name}.cu", f"{before}{headers}namespace {name} {{\n{BODY}{after}}}\n")
    return f"{name}.cu"


NO_OPERATORS = "#ifndef __CUDA_NO_HALF_OPERATORS__\n#error the macro was lost\n#endif\n" + (
    "struct Own {}; } __device__ int operator+(const __half &, const __half &); namespace {\n"
)
UNLESS_MATH = "#ifndef FP_NAN\n#include <iostream>\n#endif\n"
plain = [source(name) for name in ("a", "b", "c")]
special = [
    # Each of these would be parsed otherwise if it got the headers that the rest share.
    source("defines", before="#define __CUDA_NO_HALF_OPERATORS__\n", after=NO_OPERATORS),
    source("tests", before="#ifdef _GLIBCXX_VECTOR\n#error too early\n#endif\n"),
    source(
        "skips",
        headers=HEADERS.replace("#include <iostream>\n", UNLESS_MATH)
        + "namespace std { extern struct Sink { void operator<<(string); } cout; }\n",
    ),
]
write("own/cuda_fp16.h", "#include_next <cuda_fp16.h>\n#define OWN_HEADER\n")
write_database(
    entries("nvcc", *plain, *special)
    + entries("nvcc -Iown", source("hides", after="#ifndef OWN_HEADER\n#error lost\n#endif\n"))
    + entries("nvcc -DM_PI=3", source("flag", after="static_assert(M_PI > 3.1);\n"))
)

fast = Run("-p", ".", "--no-cache", "-j2")
assert re.search("precompiled array, cuda_fp16.h, iostream, memory, string, vector", fast.log)
assert "defines.cu: its use of '__CUDA_NO_HALF_OPERATORS__' rules out" in fast.log
assert "tests.cu: its use of '_GLIBCXX_VECTOR' rules out" in fast.log
assert "skips.cu: parsing again without the shared library headers" in fast.log
assert "own/cuda_fp16.h' hides a header" in fast.log

slow = Run("-p", ".", "--no-cache", "--no-short-cuts", "-j1")
assert "precompiled" not in slow.log
assert (fast.out, fast.status) == (slow.out, slow.status)
assert fast.status == 1 and ("a.cu:13", "host-pointer") in fast.found
