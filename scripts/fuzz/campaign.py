# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The work of one process. Cases travel between processes as their seeds."""

import argparse
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cases import Case, generate_case
from check import Checker, Outcome, Verdict
from export import export_batch
from program import render
from shrink import shrink
from variants import STACKS, Variant, variants_for

_SHRINK_BATCH = 32


@dataclass(frozen=True)
class Result:
    seed: int
    functions: int
    length: int
    variant: Variant
    outcome: Outcome


def generate(seeds: Iterable[int], options: argparse.Namespace) -> list[Case]:
    return [generate_case(s, options.only - options.without, options.forced) for s in seeds]


def check_batch(
    checker: Checker, options: argparse.Namespace, deadline: float, seeds: range
) -> list[Result]:
    """Give each case's worst result, or none after the deadline."""
    if time.time() > deadline:
        return []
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
    results = []
    for index, case in enumerate(cases):
        worst = max(variants, key=lambda v: list(Verdict).index(outcomes[v][index].verdict))
        length = len(str(case.text))
        results.append(Result(case.seed, case.functions, length, worst, outcomes[worst][index]))
    return results


def save_shrunk(checker: Checker, options: argparse.Namespace, failure: Result) -> None:
    def outcomes(cases: Sequence[Case]) -> list[Outcome]:
        return checker.check(cases, [failure.variant])[failure.variant]

    def still_fails(cases: Sequence[Case]) -> list[bool]:
        wanted = failure.outcome
        return [(o.verdict, o.cause) == (wanted.verdict, wanted.cause) for o in outcomes(cases)]

    # A crash of the tool takes all the candidates of a program with it.
    batch_size = 1 if failure.outcome.verdict == Verdict.TOOL_FAILED else _SHRINK_BATCH
    case = shrink(generate([failure.seed], options)[0], still_fails, batch_size)
    outcome = outcomes([case])[0]
    if not outcome.verdict.is_failure:
        outcome = Outcome(failure.outcome.verdict, "only beside the other cases of its program")
    path = options.findings / f"seed-{case.seed}.cu"
    options.findings.mkdir(parents=True, exist_ok=True)
    symptom = f"{failure.variant}: {outcome.verdict.value}: {outcome.detail}"
    path.write_text(f"// {symptom}\n{render([case])}")
    print(f"{path}: {symptom}", flush=True)
