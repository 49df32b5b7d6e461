# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Uses of bit-fields and narrow integers that show whether they were promoted to int."""

from collections.abc import Callable

from scope import Chooser
from tree import Node, Text, fill

# The members of BitFields.
FIELDS = ["low", "low", "high", "delta", "wide", "own", "whole"]
# Far from any limit: nvcc 13.0 optimises `++` on a signed char as if it could not wrap.
START = 50


def changed(choose: Chooser, variable: str, value: Callable[[], Text]) -> Node:
    """Step or assign it. Some of the results are still bit-fields, and some are not."""
    form = choose.pick(["++@", "--@", "@++", "(@ = $ % 99u)", "(@ += $ % 9u)", "(@ ^= 3)"])
    return fill(form.replace("@", variable), *(value() for _ in range(form.count("$"))))


def signed(choose: Chooser, operand: Text, other: Text) -> Node:
    """Make an int below 1000 that would be another if the operand became unsigned."""
    form = choose.pick(["(($ - Byte($)) / 3 % 999)", "($ - Byte($) < 0)", "(($ - Byte($)) % 7)"])
    return fill(f"int{form}", operand, other)


def test(choose: Chooser, operand: Text) -> Node:
    """Make a condition that would change if the operand became unsigned."""
    return fill(choose.pick(["$ - 9 < 0", "-($) > 0", "($ - 20) % 3 == -1", "~$ > -9"]), operand)
