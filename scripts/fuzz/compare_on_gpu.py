# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Builds the exported programs beside this script with nvcc and compares them on the GPU."""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from runner import Run, run_cases

HERE = Path(__file__).resolve().parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arch", default="native", help="as nvcc's -arch (default: native)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="parallel builds")
    parser.add_argument(
        "--native-stack", type=int, default=96 << 10, help="bytes per thread for the originals"
    )
    parser.add_argument("--build-only", action="store_true", help="needs no GPU, given --arch")
    return parser.parse_args()


def build(source: Path, options: argparse.Namespace) -> bool:
    command = ["nvcc", "-std=c++17", "-w", "-fmad=false", f"-arch={options.arch}"]
    command += [f"-I{HERE / 'include'}", str(source), "-o", str(source.with_suffix(""))]
    if source.stem == "original":
        command.append(f"-DNATIVE_STACK={options.native_stack}")
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(f"{source.relative_to(HERE)} does not compile:\n{done.stderr[:2000]}")
    return done.returncode == 0


def compare(batch: Path) -> tuple[int, int]:
    """Count the cases of a batch that agree with every kind of stack, and all its cases."""
    seeds = re.findall(r"// seed (\d+)", (batch / "original.cu").read_text())
    runs: dict[str, list[Run]] = {
        source.stem: run_cases(source.with_suffix(""), len(seeds))
        for source in sorted(batch.glob("*.cu"))
    }
    agreeing = 0
    for index, seed in enumerate(seeds):
        expected = runs["original"][index]
        if expected.finished and all(each[index] == expected for each in runs.values()):
            agreeing += 1
            continue
        print(f"{batch.name}: seed {seed} differs")
        for name, each in runs.items():
            print(f"  {name}: {each[index].text}")
    return agreeing, len(seeds)


def main() -> int:
    options = parse_arguments()
    sources = sorted(HERE.glob("batch-*/*.cu"))
    if not sources:
        print(f"no programs in {HERE}; run the copy that --export writes", file=sys.stderr)
        return 2
    with ThreadPoolExecutor(options.jobs) as pool:
        built = list(pool.map(lambda source: build(source, options), sources))
    broken = {source.parent for index, source in enumerate(sources) if not built[index]}
    print(f"{sum(built)} of {len(sources)} programs built")
    if options.build_only:
        return int(bool(broken))
    # One at a time, since each original reserves gigabytes of stack.
    counts = [compare(batch) for batch in sorted({s.parent for s in sources} - broken)]
    agreeing, total = sum(c[0] for c in counts), sum(c[1] for c in counts)
    print(f"{agreeing} of {total} cases agree")
    return int(bool(broken) or agreeing != total)


if __name__ == "__main__":
    sys.exit(main())
