# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Writes original and rewritten CUDA programs to a folder that a GPU host can check alone."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from cases import Case
from check import Checker, Outcome, Verdict
from program import render
from variants import Variant

_HERE = Path(__file__).parent


def start_export(folder: Path, checker: Checker) -> None:
    shutil.copytree(
        Path(checker.include_dir, "unrecurse"), folder / "include/unrecurse", dirs_exist_ok=True
    )
    for script in ("compare_on_gpu.py", "runner.py"):
        shutil.copy(_HERE / script, folder)


def export_batch(
    folder: Path, checker: Checker, cases: Sequence[Case], outcomes: dict[Variant, list[Outcome]]
) -> None:
    """Write the cases that were rewritten and agree on the CPU with every kind of stack."""
    kept = [
        case
        for index, case in enumerate(cases)
        if all(each[index].verdict == Verdict.AGREES for each in outcomes.values())
    ]
    if not kept:
        return
    batch = folder / f"batch-{cases[0].seed}"
    batch.mkdir(exist_ok=True)
    source = render(kept)
    (batch / "original.cu").write_text(source)
    (batch / "functions").write_text("".join(f"{case.functions}\n" for case in kept))
    for variant in outcomes:
        (batch / f"{variant.stack}.cu").write_text(checker.rewrite(source, variant)[0])
