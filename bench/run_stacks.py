#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Measures what the kinds of stack are for: depth, memory, uneven work and block-wide work."""

from pathlib import Path

import programs
from programs import BENCH, NATIVE, Variant, Workload


def kind(name: str) -> Variant:
    return Variant((), (f"--stack={name}",))


def deep(threads: int, every: int, depth: int) -> Workload:
    defines = (f"THREADS={threads}", f"EVERY={every}", f"DEPTH={depth}")
    return Workload(BENCH / "stacks/deep.cu", defines)


# A native frame of deep.cu has 16 bytes.
DEEP_ENOUGH = Variant((f"-DNATIVE_STACK={5001 * 16 + 64}",), None)
SPARSE = {
    name: (deep(1_000_000, 1000, 5000), DEEP_ENOUGH if name == "native" else kind(name))
    for name in ("native", "auto", "global")
}
ALONE = {
    "1,000,000 calls deep in one thread": (deep(1, 1, 1_000_000), Variant()),
    "16,384 sorted keys in 16 frames": (Workload(BENCH / "stacks/sorted.cu"), Variant()),
}
RACES = [
    ("stacks/lopsided.cu", "pool", "shared"),
    ("stacks/lopsided.cu", "pool", "local"),
    ("stacks/lopsided.cu", "pool", "auto"),
    ("stacks/bitonic.cu", "block", "native"),
    ("simpson.cu", "warp", "native"),
]


def main() -> None:
    parser = programs.make_parser(__doc__)
    parser.add_argument("--publish", type=Path, metavar="DOCS", help="update the table")
    options = parser.parse_args()
    races = {
        f"{Path(source).stem}: `{names[0]}` over `{names[1]}`": [
            (Workload(BENCH / source), NATIVE if name == "native" else kind(name)) for name in names
        ]
        for source, *names in RACES
    }
    raced = [program for pair in races.values() for program in pair]
    results = programs.measure_all([*ALONE.values(), *SPARSE.values(), *raced], options)

    table = [["Case", "Time, ms", "Speed-up", "Device memory, MiB"]]
    table += [[name, f"{results[key].milliseconds:.1f}", "", ""] for name, key in ALONE.items()]
    for name, key in SPARSE.items():
        result = results[key]
        gain = programs.speedup(name, results[SPARSE["native"]], result)
        label = f"One thread in 1,000 goes 5,000 deep: `{name}`"
        table.append([label, f"{result.milliseconds:.1f}", f"{gain:.2f}x", result.more[0]])
    for name, (key, baseline) in races.items():
        gain = programs.speedup(name, results[baseline], results[key])
        table.append([name, f"{results[key].milliseconds:.1f}", f"{gain:.2f}x", ""])
    text = f"{programs.describe_machine()}:\n\n{programs.format_table(table)}"
    print(text, end="")
    if options.publish:
        programs.publish(options.publish / "benchmarks.md", "bench/run_stacks.py", text)


if __name__ == "__main__":
    main()
