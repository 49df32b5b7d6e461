# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The options that a program is rewritten with."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

# The other kinds need promises that generated programs do not keep.
STACKS = ["local", "shared", "global", "warp", "auto"]
PASSES = [
    *("invariants", "tail-calls", "counters", "accumulator", "pending-calls", "base-cases"),
    *("last-calls", "recompute", "merge-resumes", "pack", "depth-bound", "work-sharing"),
    "native-entry",
]


@dataclass(frozen=True)
class Variant:
    stack: str
    disabled_passes: tuple[str, ...] = ()

    @property
    def flags(self) -> list[str]:
        disabled = ",".join(self.disabled_passes)
        return [f"--stack={self.stack}", *[f"--disable-pass={disabled}"] * bool(disabled)]

    def __str__(self) -> str:
        return " ".join(self.flags)


def variants_for(
    program: int, stacks: Sequence[str], disabled: Sequence[str], *, spread: bool, vary_passes: bool
) -> list[Variant]:
    """Pick the variants for the program with this number."""
    rng = random.Random(program)
    variants = []
    for stack in [stacks[program % len(stacks)]] if spread else stacks:
        # A pass that is off leaves its shapes to later ones, which would seldom see them.
        share = rng.choice([0, 0, 0.2, 0.5]) if vary_passes else 0
        off = [name for name in PASSES if name in disabled or rng.random() < share]
        variants.append(Variant(stack, tuple(off)))
    return variants
