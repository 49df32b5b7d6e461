# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Builds workloads in several variants, and runs them on the GPU."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
NVCC = ("nvcc", "-O3", "-std=c++17", "-Xptxas=-suppress-stack-size-warning")


@dataclass(frozen=True)
class Variant:
    flags: tuple[str, ...] = ()
    # None leaves the source as it is.
    tool_options: tuple[str, ...] | None = ()


NATIVE = Variant(("-DNATIVE_STACK=4096",), None)


@dataclass(frozen=True)
class Workload:
    source: Path
    defines: tuple[str, ...] = ()


Program = tuple[Workload, Variant]


@dataclass(frozen=True)
class Result:
    milliseconds: float
    digest: str
    more: list[str]

    def agrees_with(self, other: "Result") -> bool:
        if self.digest.startswith("#"):
            return self.digest == other.digest
        return abs(float(self.digest) - float(other.digest)) <= 1e-5 * abs(float(self.digest))


def output_of(*command: str | Path) -> str:
    words = [str(word) for word in command]
    result = subprocess.run(words, stdout=subprocess.PIPE, text=True)
    if result.returncode:
        sys.exit(f"{result.stdout}exit status {result.returncode} from: {shlex.join(words)}")
    return result.stdout


def describe_machine() -> str:
    gpu = output_of("nvidia-smi", "--query-gpu=name", "--format=csv,noheader").splitlines()[0]
    release = output_of("nvcc", "--version").partition("release ")[2].partition(",")[0]
    return f"{gpu}, CUDA {release}"


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--unrecurse", type=Path, default=BENCH.parent / "build/bin/unrecurse")
    parser.add_argument("--arch", default="native", help="as nvcc's -arch (default: native)")
    parser.add_argument("--launcher", action="store_true", help="build through it, not with -o")
    return parser


def build(workload: Workload, variant: Variant, program: Path, options: argparse.Namespace) -> None:
    source = workload.source
    flags = [f"-I{BENCH}", *(f"-D{name}" for name in workload.defines), *variant.flags]
    launcher: tuple[str | Path, ...] = ()
    if variant.tool_options is not None and options.launcher:
        launcher = (options.unrecurse, "--strict", *variant.tool_options)
    elif variant.tool_options is not None:
        tool, rewritten = options.unrecurse, program.with_suffix(".cu")
        output_of(tool, "--strict", *variant.tool_options, source, "-o", rewritten, "--", *flags)
        source = rewritten
        flags.append("-I" + output_of(tool, "--include-dir").strip())
    output_of(*launcher, *NVCC, f"-arch={options.arch}", *flags, source, "-o", program)


def measure_all(wanted: Iterable[Program], options: argparse.Namespace) -> dict[Program, Result]:
    """Builds everything first, so that nothing else runs while a program is timed."""
    if not options.unrecurse.exists():
        sys.exit(f"{options.unrecurse} does not exist; build it, or give --unrecurse")
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        programs = {
            key: Path(folder, f"{key[0].source.stem}-{number}")
            for number, key in enumerate(dict.fromkeys(wanted))
        }
        print(f"Building {len(programs)} programs", file=sys.stderr)
        list(pool.map(lambda key: build(key[0], key[1], programs[key], options), programs))
        results = {}
        for number, (key, program) in enumerate(programs.items(), 1):
            if sys.stderr.isatty():
                print(f"Running {number} of {len(programs)}", end="\r", file=sys.stderr)
            milliseconds, digest, *more = output_of(program).split()
            results[key] = Result(float(milliseconds), digest, more)
        return results


def speedup(name: str, baseline: Result, result: Result) -> float:
    if not baseline.agrees_with(result):
        sys.exit(f"{name} gives {result.digest}, and not {baseline.digest}")
    return baseline.milliseconds / result.milliseconds


def format_table(rows: list[list[str]]) -> str:
    """Markdown that also reads well in a terminal. The first row is the heading."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    lines = (
        [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]
        for row in (rows[0], rule, *rows[1:])
    )
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def publish(page: Path, name: str, text: str) -> None:
    """Replaces what stands between the page's two comments of this name."""
    marker = f"<!-- {name} -->\n"
    before, _, after = page.read_text().split(marker)
    page.write_text(before + marker + text + marker + after)
