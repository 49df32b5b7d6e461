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
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from runner import Run, run_cases

HERE = Path(__file__).resolve().parent
# Each original reserves its stack for every thread that the GPU can hold.
SHALLOW_STACK_BYTES = 16 << 10
# A whole block of deep chains outgrows the default arena.
DEEP_ARENA_BYTES = 512 << 20
TIMED_OUT = 124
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
    parser.add_argument("--build-seconds", type=int, default=90, help="limit for one program")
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


def build(source: Path, options: argparse.Namespace) -> int:
    """Give nvcc's exit status."""
    command = ["timeout", str(options.build_seconds), "nvcc", "-std=c++17", "-w", "-fmad=false"]
    command += ["--expt-relaxed-constexpr", f"-arch={options.arch}", f"-I{HERE / 'include'}"]
    if source.stem == "original":
        stack = options.native_stack if is_deep(source) else SHALLOW_STACK_BYTES
        command.append(f"-DNATIVE_STACK={stack}")
    elif is_deep(source):
        command.append(f"-DUNRECURSE_ARENA_BYTES={DEEP_ARENA_BYTES}")
    command += [str(source), "-o", str(source.with_suffix(""))]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        why = done.stderr[:600] or "timed out"
        print(f"{source.relative_to(HERE)} does not compile:\n{why}", flush=True)
    return done.returncode


def is_deep(source: Path) -> bool:
    return "kDeep" in source.read_text()


def run(source: Path) -> list[Run]:
    with RUNNING_DEEP if source.stem == "original" and is_deep(source) else RUNNING:
        return run_cases(source.with_suffix(""), len(seeds_of(source.parent)))


def launches(run: Run) -> list[str]:
    """List what a case printed at each block size at which it could be launched."""
    return [text for text in run.text.split("; ") if text and "result=none" not in text]


def check_batch(batch: Path, builds: dict[Path, Future[int]], *, build_only: bool) -> Counter[str]:
    statuses = {s: built.result() for s, built in builds.items() if s.parent == batch}
    seeds, original = seeds_of(batch), batch / "original.cu"
    if statuses[original] == TIMED_OUT:
        return Counter({"too slow": len(seeds)})
    if any(statuses.values()):
        return Counter(failed=len(seeds))
    if build_only:
        return Counter(built=len(seeds))
    runs = {source: run(source) for source in statuses}
    totals: Counter[str] = Counter()
    for index, functions in enumerate((batch / "functions").read_text().split()):
        expected = launches(runs[original][index])
        if expected and all(
            each[index].finished and launches(each[index])[: len(expected)] == expected
            for each in runs.values()
        ):
            totals.update(agree=1, functions=int(functions))
            totals.update(text[text.index("in blocks") :] for text in expected)
        else:
            totals.update(failed=1)
            texts = "".join(f"\n  {s.stem}: {each[index].text}" for s, each in runs.items())
            print(f"{batch.name}: seed {seeds[index]} differs:{texts}", flush=True)
    names = ", ".join(source.stem for source in runs)
    print(f"{batch.name} ({names}): {totals['agree']} of {len(seeds)} cases agree", flush=True)
    return totals


def main() -> int:
    options = parse_arguments()
    batches = sorted(HERE.glob("batch-*"))
    if not batches or not shutil.which("nvcc"):
        print("needs nvcc on the PATH, and must be the copy that --export writes", file=sys.stderr)
        return 2
    options.arch = options.arch or find_arch()
    # A program that waits for the GPU must not hold up a build.
    with ThreadPoolExecutor(options.jobs) as builders, ThreadPoolExecutor(options.jobs) as runners:
        sources = [source for batch in batches for source in sorted(batch.glob("*.cu"))]
        builds = {source: builders.submit(build, source, options) for source in sources}
        check = partial(check_batch, builds=builds, build_only=options.build_only)
        totals = sum(runners.map(check, batches), Counter[str]())
    if options.build_only:
        print(f"{totals['built']} cases compile")
    else:
        print(f"{totals['agree']} cases agree, with {totals['functions']} functions")
    for name, count in totals.items():
        if name.startswith("in blocks"):
            print(f"{count:6} {name}")
    print(f"{totals['too slow']} were left out, as nvcc took too long over the original")
    print(f"{totals['failed']} failures")
    return int(totals["failed"] != 0 or totals["agree"] + totals["built"] == 0)


if __name__ == "__main__":
    sys.exit(main())
