# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Tests unrecurse by comparing random recursive programs with their rewritten forms."""

import argparse
import math
import os
import resource
import shutil
import sys
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from campaign import Result, check_batch, generate, save_shrunk
from check import Checker, Verdict
from export import start_export
from features import Feature, Features
from program import render
from sycl import FORBIDDEN, SyclChecker
from variants import PASSES, STACKS

# Cases in one program share instantiations of the runtime, but nvcc needs many small programs to
# keep all cores busy.
PER_FILE, PER_EXPORTED_FILE = 200, 20


def feature_list(text: str) -> Features:
    known = {feature.flag: feature for feature in Feature}
    for flag in text.split(","):
        if flag not in known:
            raise argparse.ArgumentTypeError(f"unknown feature '{flag}'; see --list-features")
    return frozenset(known[flag] for flag in text.split(","))


def natural(text: str) -> int:
    if int(text) < 0:
        raise argparse.ArgumentTypeError("must not be negative")
    return int(text)


def positive(text: str) -> int:
    if int(text) <= 0:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    add = parser.add_argument
    none: Features = frozenset()
    add("--seed", type=natural, default=0, help="of the first case; the others count up from it")
    add("--count", type=positive, default=200, help="cases to generate (default: 200)")
    add("--seconds", type=positive, help="start no more programs after this time")
    add("--stack", choices=STACKS, action="append", help="may be repeated (default: all)")
    add("--spread", action="store_true", help="give each program one of the kinds, in turn")
    add("--disable-pass", choices=PASSES, action="append", metavar="NAME", help="may be repeated")
    add("--vary-passes", action="store_true", help="turn off random passes in some programs")
    add("--only", type=feature_list, default=frozenset(Feature), help="use no other features")
    add("--without", type=feature_list, default=none, help="never use these features")
    add("--with", type=feature_list, default=none, dest="forced", help="allow these in every case")
    add("--list-features", action="store_true")
    add("--print", action="store_true", help="print the program and stop")
    add("--findings", type=Path, default=Path("build/findings"), help="where failures are saved")
    add("--shrink", type=int, default=1, metavar="N", help="failures to shrink for each cause")
    add("--export", type=Path, metavar="DIR", help="also write programs to compare on a GPU")
    add("--per-file", type=positive, help="cases in one program (default: 200; 20 with --export)")
    add("--jobs", type=positive, default=os.cpu_count(), help="programs to check at once")
    add("--unrecurse", default=str(Path(__file__).resolve().parents[2] / "build/bin/unrecurse"))
    add("--compiler", default="clang++-22", help="a Clang with sanitizers")
    add("--sycl", type=Path, metavar="ICPX", help="run the loops as SYCL kernels, built by this")
    options = parser.parse_args()
    if options.sycl:
        if options.export or options.forced & FORBIDDEN:
            parser.error("--sycl goes with neither --export nor a feature that SYCL forbids")
        options.without |= FORBIDDEN
        options.stack = ["auto"]
    return options


def located(program: str | Path) -> Path:
    return Path(shutil.which(program) or "").absolute()


def summarize(results: Sequence[Result]) -> None:
    print(f"{len(results)} cases, with {sum(r.functions for r in results)} functions")
    for verdict in Verdict:
        alike = [r for r in results if r.outcome.verdict == verdict]
        if alike:
            functions = sum(r.functions for r in alike)
            print(f"{len(alike):6} {verdict.value}, with {functions} functions")
        for cause, count in Counter(r.outcome.cause for r in alike).most_common():
            if cause:
                print(f"{count:12} {cause}")
    print(f"{sum(r.outcome.verdict.is_failure for r in results)} failures", flush=True)


def choose_to_shrink(results: Sequence[Result], per_cause: int) -> list[Result]:
    groups: dict[tuple[Verdict, str], list[Result]] = {}
    for result in sorted(results, key=lambda r: r.length):
        if result.outcome.verdict.is_failure:
            groups.setdefault((result.outcome.verdict, result.outcome.cause), []).append(result)
    for (verdict, cause), group in groups.items():
        print(f"{verdict.value}: {cause}\n  seeds", *(r.seed for r in group[:12]), flush=True)
    return [result for group in groups.values() for result in group[:per_cause]]


def main() -> int:
    options = parse_arguments()
    # Under ASan, a deep original can outgrow the usual 8 MiB.
    most = resource.getrlimit(resource.RLIMIT_STACK)[1]
    stack = 64 << 20 if most == resource.RLIM_INFINITY else min(most, 64 << 20)
    resource.setrlimit(resource.RLIMIT_STACK, (stack, most))
    if options.list_features:
        for feature in Feature:
            print(f"{feature.flag:18} {feature.summary}")
        return 0
    seeds = range(options.seed, options.seed + options.count)
    if options.print:
        print(render(generate(seeds, options)), end="")
        return 0
    for program in filter(None, (options.unrecurse, options.compiler, options.sycl)):
        if not shutil.which(program):
            print(
                f"cannot run '{program}'; see --unrecurse, --compiler and --sycl", file=sys.stderr
            )
            return 2

    checker = Checker(located(options.unrecurse), options.compiler)
    if options.sycl:
        # Intel's CPU runtime 2025.3 vectorises some plain loops wrongly.
        os.environ.setdefault("CL_CONFIG_CPU_VECTORIZER_MODE", "1")
        checker = SyclChecker(checker.unrecurse, checker.compiler, located(options.sycl))
    if options.export:
        start_export(options.export, checker)
    options.per_file = options.per_file or (PER_EXPORTED_FILE if options.export else PER_FILE)
    batches = [seeds[i : i + options.per_file] for i in range(0, len(seeds), options.per_file)]
    deadline = time.time() + (options.seconds or math.inf)
    with ProcessPoolExecutor(options.jobs) as pool:
        checked = pool.map(partial(check_batch, checker, options, deadline), batches)
        results = [result for batch in checked for result in batch]
        if len(results) < len(seeds):
            print(f"out of time; the next seed is {seeds.start + len(results)}")
        summarize(results)
        chosen = choose_to_shrink(results, options.shrink)
        list(pool.map(partial(save_shrunk, checker, options), chosen))
    return int(any(result.outcome.verdict.is_failure for result in results))


if __name__ == "__main__":
    sys.exit(main())
