# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Tests unrecurse by comparing random recursive programs with their rewritten forms."""

import argparse
import os
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from cases import Case, generate_case
from check import Checker, Outcome, Verdict
from export import export_batch, start_export
from features import Feature, Features
from program import render
from shrink import shrink
from variants import PASSES, STACKS, Variant, variants_for

SHRINK_BATCH = 32


@dataclass(frozen=True)
class Result:
    case: Case
    variant: Variant
    outcome: Outcome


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
    add("--per-file", type=positive, default=50, help="cases in one program (default: 50)")
    add("--jobs", type=positive, default=os.cpu_count(), help="programs to check at once")
    add("--unrecurse", default=str(Path(__file__).resolve().parents[2] / "build/bin/unrecurse"))
    add("--compiler", default="clang++-22", help="a Clang with sanitizers")
    return parser.parse_args()


def generate(seeds: range, options: argparse.Namespace) -> list[Case]:
    return [generate_case(s, options.only - options.without, options.forced) for s in seeds]


def check_batch(checker: Checker, seeds: range, options: argparse.Namespace) -> list[Result]:
    """Give each case's worst result."""
    cases = generate(seeds, options)
    variants = variants_for(
        seeds.start // options.per_file,
        options.stack or STACKS,
        options.disable_pass or [],
        spread=options.spread,
        vary_passes=options.vary_passes,
    )
    outcomes = checker.check(cases, variants)
    if options.export:
        export_batch(options.export, checker, cases, outcomes)
    return [
        max(
            (Result(case, variant, each[index]) for variant, each in outcomes.items()),
            key=lambda result: list(Verdict).index(result.outcome.verdict),
        )
        for index, case in enumerate(cases)
    ]


def summarize(results: Sequence[Result]) -> None:
    print(f"{len(results)} cases, with {sum(r.case.functions for r in results)} functions")
    for verdict in Verdict:
        causes = Counter(r.outcome.cause for r in results if r.outcome.verdict == verdict)
        if causes:
            print(f"{causes.total():6} {verdict.value}")
        for cause, count in causes.most_common():
            if cause:
                print(f"{count:12} {cause}")
    print(f"{sum(r.outcome.verdict.is_failure for r in results)} failures", flush=True)


def save_shrunk(checker: Checker, failure: Result, folder: Path) -> None:
    def outcomes(cases: Sequence[Case]) -> list[Outcome]:
        return checker.check(cases, [failure.variant])[failure.variant]

    def still_fails(cases: Sequence[Case]) -> list[bool]:
        wanted = failure.outcome
        return [(o.verdict, o.cause) == (wanted.verdict, wanted.cause) for o in outcomes(cases)]

    # A crash of the tool takes all the candidates of a program with it.
    batch_size = 1 if failure.outcome.verdict == Verdict.TOOL_FAILED else SHRINK_BATCH
    case = shrink(failure.case, still_fails, batch_size)
    outcome = outcomes([case])[0]
    if not outcome.verdict.is_failure:
        outcome = Outcome(failure.outcome.verdict, "only beside the other cases of its program")
    path = folder / f"seed-{case.seed}.cu"
    folder.mkdir(parents=True, exist_ok=True)
    symptom = f"{failure.variant}: {outcome.verdict.value}: {outcome.detail}"
    path.write_text(f"// {symptom}\n{render([case])}")
    print(f"{path}: {symptom}", flush=True)


def choose_to_shrink(results: Sequence[Result], per_cause: int) -> list[Result]:
    groups: dict[tuple[Verdict, str], list[Result]] = {}
    for result in sorted(results, key=lambda r: len(str(r.case.text))):
        if result.outcome.verdict.is_failure:
            groups.setdefault((result.outcome.verdict, result.outcome.cause), []).append(result)
    for (verdict, cause), group in groups.items():
        print(f"{verdict.value}: {cause}\n  seeds", *(r.case.seed for r in group[:12]), flush=True)
    return [result for group in groups.values() for result in group[:per_cause]]


def main() -> int:
    options = parse_arguments()
    if options.list_features:
        for feature in Feature:
            print(f"{feature.flag:18} {feature.summary}")
        return 0
    seeds = range(options.seed, options.seed + options.count)
    if options.print:
        print(render(generate(seeds, options)), end="")
        return 0
    for program in (options.unrecurse, options.compiler):
        if not shutil.which(program):
            print(f"cannot run '{program}'; see --unrecurse and --compiler", file=sys.stderr)
            return 2

    checker = Checker(Path(shutil.which(options.unrecurse) or "").absolute(), options.compiler)
    if options.export:
        start_export(options.export, checker)
    batches = [seeds[i : i + options.per_file] for i in range(0, len(seeds), options.per_file)]
    with ThreadPoolExecutor(options.jobs) as pool:
        checked = pool.map(lambda batch: check_batch(checker, batch, options), batches)
        results = [result for batch in checked for result in batch]
        summarize(results)
        chosen = choose_to_shrink(results, options.shrink)
        list(pool.map(lambda failure: save_shrunk(checker, failure, options.findings), chosen))
    return int(any(result.outcome.verdict.is_failure for result in results))


if __name__ == "__main__":
    sys.exit(main())
