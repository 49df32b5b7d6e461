#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles the nine workloads as HIP, and reads what their kernels take from the assembly."""

import argparse
import os
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import programs
from programs import BENCH


def figures(source: Path, *command: str | Path) -> tuple[str, str, str]:
    """The timed kernel's scratch bytes and vector registers, and whether its stack is unsized."""
    code = programs.output_of(*command, "-O3", "--cuda-device-only", "-S", source, "-o", "-")
    metadata = code[code.index("amdhsa.kernels:") :].partition(" _Z6kernel")[2]
    scratch, registers = (
        re.findall(rf"\.{key}: +(\d+)", metadata)[0]
        for key in ("private_segment_fixed_size", "vgpr_count")
    )
    is_unsized = re.search(r"_Z6kernel.*has_(recursion|dyn_sized_stack), (or.)?1", code)
    return scratch, registers, "yes" if is_unsized else "no"


def row(options: argparse.Namespace, source: Path) -> list[str]:
    before = figures(source, *options.compiler)
    after = figures(source, options.unrecurse, "--strict", *options.compiler)
    return [source.stem, before[0], after[0], before[1], after[1], after[2]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unrecurse", type=Path, default=BENCH.parent / "build/bin/unrecurse")
    parser.add_argument("compiler", nargs="+", help="after --: clang++ and its flags for HIP")
    options = parser.parse_args()
    heading = ["Workload", "Scratch before", "After", "Registers before", "After", "Unsized after"]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = pool.map(partial(row, options), sorted(BENCH.glob("*.cu")))
        print(programs.format_table([heading, *rows]), end="")


if __name__ == "__main__":
    main()
