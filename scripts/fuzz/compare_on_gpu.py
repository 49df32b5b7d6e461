# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Builds the exported programs beside this script with nvcc and compares them on the GPU."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from runner import Run, run_cases

HERE = Path(__file__).resolve().parent
# Each original reserves its stack for every thread that the GPU can hold.
SHALLOW_STACK_BYTES = 16 << 10
RUNNING = threading.Semaphore(3)
RUNNING_DEEP = threading.Semaphore(1)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arch", help="as nvcc's -arch (default: the first GPU's)")
    parser.add_argument(
        "--jobs", type=int, default=len(os.sched_getaffinity(0)), help="parallel builds"
    )
    parser.add_argument(
        "--native-stack", type=int, default=96 << 10, help="bytes per thread for deep originals"
    )
    parser.add_argument("--build-seconds", type=int, default=300, help="limit for one program")
    parser.add_argument("--build-only", action="store_true", help="needs no GPU, given --arch")
    return parser.parse_args()


def find_arch() -> str:
    """Ask once, since nvcc would start the driver for each file."""
    command = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
    if not shutil.which(command[0]):
        return "native"
    found = re.match(r"(\d+)\.(\d)", subprocess.run(command, capture_output=True, text=True).stdout)
    return f"sm_{found[1]}{found[2]}" if found else "native"


def seeds_of(batch: Path) -> list[str]:
    return re.findall(r"// seed (\d+)", (batch / "original.cu").read_text())


def build_and_run(source: Path, options: argparse.Namespace) -> list[Run] | None:
    """Give what each case prints, or None if the program does not compile."""
    program = source.with_suffix("")
    command = ["nvcc", "-std=c++17", "-w", "-fmad=false", f"-arch={options.arch}"]
    command += [f"-I{HERE / 'include'}", str(source), "-o", str(program)]
    is_deep = source.stem == "original" and "kDeep" in source.read_text()
    if source.stem == "original":
        command.append(f"-DNATIVE_STACK={options.native_stack if is_deep else SHALLOW_STACK_BYTES}")
    command = ["timeout", str(options.build_seconds), *command]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        why = done.stderr[:600] or "timed out"
        print(f"{source.relative_to(HERE)} does not compile:\n{why}", flush=True)
        return None
    if options.build_only:
        return []
    with RUNNING_DEEP if is_deep else RUNNING:
        return run_cases(program, len(seeds_of(source.parent)))


def check_batch(batch: Path, options: argparse.Namespace) -> list[int] | None:
    """Give what `compare` does, or None if a program does not compile."""
    start, runs = time.monotonic(), {}
    for source in sorted(batch.glob("*.cu")):
        if (printed := build_and_run(source, options)) is None:
            return None
        runs[source.stem] = printed
    agreeing = [] if options.build_only else compare(batch, runs)
    if not options.build_only:
        summary = f"{len(agreeing)} of {len(seeds_of(batch))} cases, {sum(agreeing)} functions"
        seconds = time.monotonic() - start
        print(f"{batch.name} ({', '.join(runs)}): {summary} agree, {seconds:.0f} s", flush=True)
    return agreeing


def compare(batch: Path, runs: dict[str, list[Run]]) -> list[int]:
    """Give the number of functions in each case that agrees with every kind of stack."""
    functions = (batch / "functions").read_text().split()
    agreeing = []
    for index, seed in enumerate(seeds_of(batch)):
        expected = runs["original"][index]
        if expected.finished and all(each[index] == expected for each in runs.values()):
            agreeing.append(int(functions[index]))
        else:
            texts = "; ".join(f"{name}: {each[index].text}" for name, each in runs.items())
            print(f"{batch.name}: seed {seed} differs: {texts}", flush=True)
    return agreeing


def main() -> int:
    options = parse_arguments()
    batches = sorted(HERE.glob("batch-*"))
    if not batches or not shutil.which("nvcc"):
        print("needs nvcc on the PATH, and must be the copy that --export writes", file=sys.stderr)
        return 2
    options.arch = options.arch or find_arch()
    with ThreadPoolExecutor(options.jobs) as pool:
        checked = list(pool.map(lambda batch: check_batch(batch, options), batches))
    agreeing = [functions for batch in checked for functions in batch or []]
    total, broken = sum(len(seeds_of(batch)) for batch in batches), checked.count(None)
    print(f"{broken} programs do not compile")
    if options.build_only:
        return int(broken != 0)
    print(f"{len(agreeing)} of {total} cases agree, with {sum(agreeing)} functions")
    return int(len(agreeing) != total)


if __name__ == "__main__":
    sys.exit(main())
