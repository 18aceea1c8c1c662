"""Usage: layouts.py SEED COUNT DIRECTORY LAUNCHLINT NVCC CLANG...

Generates kernels with random parameter lists, and compares the offsets, sizes
and totals of 'launchlint explain' with those in each compiler's cubin, which
are what the driver uses to fill the parameter space.
"""

import json
import random
import re
import struct
import subprocess
import sys
from pathlib import Path

SCALARS = [
    "bool", "char", "short", "int", "long", "long long", "float", "double", "__int128", "void *",
    "const float *", "Tiny", "char3", "uchar4", "short2", "short3", "int2", "int3", "float2",
    "float3", "float4", "double2", "double3", "dim3",
]  # fmt: skip
BIT_FIELDS = {"unsigned char": 8, "short": 16, "unsigned": 32, "long long": 64}


class Program:
    def __init__(self, seed, derived_bit_fields):
        self.derived_bit_fields = derived_bit_fields
        self.random = random.Random(seed)
        self.classes = []
        self.bases = ["Empty", "AlsoEmpty"]
        self.lines = ["enum class Tiny : char {};", "struct Empty {};", "struct AlsoEmpty {};"]

    def type(self):
        nested = self.random.random() < 0.4
        return self.random.choice(self.classes[:25] + ["Empty"] if nested else SCALARS)

    def field(self, name, bit_fields):
        kind = self.random.random()
        if kind < 0.2 and bit_fields:
            base, bits = self.random.choice(list(BIT_FIELDS.items()))
            return f"{base} {name} : {self.random.randint(1, bits)};"
        if kind < 0.3:
            return f"alignas({self.random.choice([8, 16])}) char {name};"
        if kind < 0.5:
            return f"{self.random.choice(SCALARS)} {name}[{self.random.randint(1, 5)}];"
        return f"{self.type()} {name};"

    def add_class(self):
        name = f"S{len(self.classes)}"
        kind = self.random.random()
        count = 0 if kind < 0.1 else self.random.choice([0, 0, 1, 2])
        bases = self.random.sample(self.bases[:8], count)
        fields = " ".join(
            self.field(f"{name}_{i}", self.derived_bit_fields or not bases)
            for i in range(self.random.randint(1, 4))
        )
        if kind < 0.1:
            self.lines.append(f"union {name} {{ {fields} }};")
        else:
            inherits = " : " + ", ".join(bases) if bases else ""
            aligned = "alignas(16) " if kind < 0.25 else ""
            self.lines.append(f"struct {aligned}{name}{inherits} {{ {fields} }};")
            self.bases.append(name)
        self.classes.append(name)

    def add_kernel(self, name):
        types = [self.random.choice([self.type(), *self.classes[-1:]]) for _ in range(8)]
        types = types[: self.random.randint(1, 8)]
        if self.random.random() < 0.7:
            self.lines.append(f"__global__ void {name}({', '.join(types)}) {{}}")
            return
        variables = ", ".join(f"{kind} &v{i}" for i, kind in enumerate(types))
        uses = [f"use(v{i});" for i in range(len(types))]
        self.random.shuffle(uses)
        self.lines += [
            f"template <class F> __global__ void {name}(char, F f, short) {{}}",
            f"void launch_{name}({variables}) {{",
            f"  {name}<<<1, 1>>>(0, [=] __device__() {{ {' '.join(uses)} }}, 0);",
            "}",
        ]


def sections(cubin):
    data = cubin.read_bytes()
    (table,) = struct.unpack_from("<Q", data, 0x28)
    size, count, names = struct.unpack_from("<HHH", data, 0x3A)
    headers = [struct.unpack_from("<I20xQQ", data, table + i * size) for i in range(count)]
    for name, offset, length in headers:
        start = headers[names][1] + name
        yield data[start : data.index(0, start)].decode(), data[offset : offset + length]


def compiled_layouts(cubin):
    """Each kernel's total and parameters, from the records of its .nv.info section."""
    sized_record, parameter_info, parameter_total = 4, 0x17, 0x19
    layouts = {}
    for name, data in sections(cubin):
        if not (kernel := re.match(r"\.nv\.info\._Z\d+(kernel_\d+_)", name)):
            continue
        total, parameters, at = None, [], 0
        while at < len(data):
            form, attribute, value = struct.unpack_from("<BBH", data, at)
            if attribute == parameter_total:
                total = value
            elif attribute == parameter_info:
                offset, bits = struct.unpack_from("<HI", data, at + 10)
                parameters.append((offset, bits >> 18))
            at += 4 + (value if form == sized_record else 0)
        layouts[kernel[1]] = (total, sorted(parameters))
    return layouts


def main():
    seed, count, directory, launchlint, nvcc, *clang = sys.argv[1:]
    # nvcc 12 can give a class with a bit-field in its base's padding more bytes than its sizeof.
    is_old = "release 12." in subprocess.check_output([nvcc, "--version"], text=True)
    program = Program(int(seed), derived_bit_fields=not is_old)
    program.lines.append("template <class T> __device__ void use(const T &) {}")
    for index in range(int(count)):
        program.add_class()
        program.add_kernel(f"kernel_{index}_")
    Path(directory).mkdir(exist_ok=True)
    source, cubin = Path(directory, "layouts.cu"), Path(directory, "layouts.cubin")
    source.write_text("\n".join(program.lines) + "\n")

    explain = [launchlint, "explain", "--format=json", "--arch=sm_90", source]
    ours = {
        kernel["name"]: (kernel["total"], [(p["offset"], p["size"]) for p in kernel["parameters"]])
        for kernel in json.loads(subprocess.check_output(explain))["kernels"]
    }
    assert len(ours) == int(count)
    for compiler in (
        [nvcc, "-arch=sm_90", "--extended-lambda", "-cubin"],
        [*clang, "--offload-arch=sm_90", "--cuda-device-only", "-O1", "-c"],
    ):
        subprocess.run([*compiler, "-w", source, "-o", cubin], check=True)
        theirs = compiled_layouts(cubin)
        wrong = [(k, ours[k], theirs.get(k)) for k in ours if ours[k] != theirs.get(k)]
        assert not wrong, (compiler[0], len(wrong), wrong[:3])


main()
