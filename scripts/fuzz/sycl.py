# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs the loops as SYCL kernels. Their originals still run as plain C++."""

import re
from dataclasses import dataclass
from pathlib import Path

from check import QUIET, UNQUALIFIED, BatchError, Checker, Verdict
from features import Feature
from program import split_cases
from runner import Run
from variants import Variant

# What a kernel may not have, or what goes past the default depth.
FORBIDDEN = frozenset(
    {
        *(Feature.VIRTUAL, Feature.HANDLERS, Feature.CONSTRUCTORS, Feature.DESTRUCTORS),
        *(Feature.STATICS, Feature.INT128, Feature.CONSTEXPR, Feature.DEEP_CHAINS),
    }
)
_FLAGS = ["-fsycl", "-std=c++17", *UNQUALIFIED]
_EXACT = ["-fp-model=precise", "-ffp-contract=off"]


@dataclass(frozen=True)
class SyclChecker(Checker):
    icpx: Path

    def rewrite(self, source: str, variant: Variant) -> tuple[str, dict[int, str]]:
        # A kernel may name only constants, and no case writes to these.
        source = re.sub(r"__device__ (U (bias =|memory\[4\] =))", r"constexpr \1", source)
        # C++ leaves a reference past the end undefined, and DPC++ loads from it ahead of time.
        source = source.replace("*(memory + 4)", "memory[3]")
        rewritten, refusals = super().rewrite(source, variant)
        # A case that keeps its recursion cannot be built.
        if refusals:
            raise BatchError(Verdict.REFUSED, "", refusals)
        return rewritten, refusals

    def _parse_flags(self) -> list[str]:
        return [*_FLAGS, "-isystem", str(self.icpx.parent.parent / "include")]

    def _build_command(self, *, is_original: bool) -> list[str]:
        if is_original:
            return super()._build_command(is_original=True)
        return [
            str(self.icpx),
            *_FLAGS,
            *_EXACT,
            *QUIET,
            f"-Wl,-rpath,{self.icpx.parent.parent}/lib",
        ]

    def _run(self, source: str, original: str, if_invalid: Verdict) -> list[Run]:
        """Another configuration may have the recursion, so only the one that was parsed runs."""
        return self._build_and_run(source, len(split_cases(original)), if_invalid)
