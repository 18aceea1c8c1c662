#!/usr/bin/env python3
"""Writes a CUDA project of a chosen size, with a compile database for nvcc."""

import argparse
import random
from dataclasses import asdict, dataclass
from pathlib import Path

from measure import write_database

LIBRARY_HEADERS = ["algorithm", "cstdio", "cuda_fp16.h", "iostream", "memory", "string"]


@dataclass
class Shape:
    files: int = 40
    # The rest are for each file.
    kernels: int = 6
    launches: int = 12
    fields: int = 8
    depth: int = 3


def common_header(shape: Shape) -> str:
    fields = "".join(f"  float *field{i};\n" for i in range(shape.fields))
    return f"""#pragma once
#include <cuda_runtime.h>

struct Params {{
  int size;
{fields}}};

inline float *deviceArray(int size) {{
  float *array;
  cudaMalloc(&array, size * sizeof(float));
  return array;
}}
"""


def source(shape: Shape, number: int, headers: list[str]) -> str:
    """A file whose launches lie `depth` calls below its allocations, and one of which is wrong."""
    lines = [f"#include <{name}>" for name in [*headers, "vector"]] + ['#include "common.h"']
    lines.append(f"namespace unit{number} {{")
    for i in range(shape.kernels):
        lines.append(
            f"__global__ void kernel{i}(Params p, float *out) {{\n"
            "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
            f"  if (i < p.size) out[i] += {i + 1} * p.field{i % shape.fields}[i];\n}}"
        )
    lines.append("void level0(const Params &p, float *out) {")
    for i in range(shape.launches):
        lines.append(f"  kernel{i % shape.kernels}<<<(p.size + 255) / 256, 256>>>(p, out);")
    lines.append("}")
    for i in range(1, shape.depth):
        lines.append(f"void level{i}(const Params &p, float *out) {{ level{i - 1}(p, out); }}")
    lines.append("void run(int size) {\n  Params p;\n  p.size = size;")
    lines += [f"  p.field{i} = deviceArray(size);" for i in range(shape.fields)]
    lines.append(
        f"  level{shape.depth - 1}(p, deviceArray(size));\n"
        "  std::vector<float> result(size);\n"
        "  kernel0<<<1, 256>>>(p, result.data());\n}\n}"
    )
    return "\n".join(lines) + "\n"


def generate(folder: Path, shape: Shape, library_headers: int = 3) -> list[Path]:
    """Each file includes <vector>, and a seeded choice of other library headers."""
    folder = folder.resolve()
    files = [folder / f"unit{number}.cu" for number in range(shape.files)]
    write_database(
        folder,
        [
            {
                "directory": str(folder),
                "file": file.name,
                "arguments": ["nvcc", "-std=c++17", "-O2", "-arch=sm_80", "-c", file.name],
            }
            for file in files
        ],
    )
    (folder / "common.h").write_text(common_header(shape))
    chance = random.Random(1)
    for number, file in enumerate(files):
        file.write_text(source(shape, number, chance.sample(LIBRARY_HEADERS, library_headers)))
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for name, default in asdict(Shape()).items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = vars(parser.parse_args())
    generate(options.pop("folder"), Shape(**options))


if __name__ == "__main__":
    main()
