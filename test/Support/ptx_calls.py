# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""usage: ptx_calls.py FILE.ptx      Fails if direct calls in the PTX form a cycle."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# Either keyword may be followed by a return value in parentheses, then by the name.
FUNCTION_OR_CALL = re.compile(
    r"(?:\.(?P<function>func|entry)|(?<![\w$.])call(?:\.uni)?)\s+"
    r"(?:\([^)]*\)\s*,?\s*)?(?P<name>[\w$]+)"
)
NULL_CALL = re.compile(r"mov\.u64\s+(%rd\d+), 0;(?:(?!\n})[^\0])*?\bcall\s+(?:\(\w+\),\s*)?\1,")


def find_cycle(ptx: str, pattern: re.Pattern[str] = FUNCTION_OR_CALL) -> list[str]:
    """The mangled names along one cycle; empty if there is none."""
    callees: dict[str, set[str]] = {}
    current: set[str] = set()
    for match in pattern.finditer(re.sub(r"//.*", "", ptx)):
        if match["function"]:
            current = callees.setdefault(match["name"], set())
        else:
            current.add(match["name"])
    if not callees:
        raise ValueError("the PTX has no functions")
    try:
        TopologicalSorter(callees).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def check_for_null_calls(ptx: Path) -> None:
    """nvcc makes one where it has lost a function."""
    if call := NULL_CALL.search(ptx.read_text(errors="replace")):
        sys.exit(f"{ptx} calls a null pointer in {call[1]}")


def check(ptx: Path) -> None:
    if cycle := find_cycle(ptx.read_text(errors="replace")):
        sys.exit(f"{ptx} has a call cycle: {' -> '.join(cycle)}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    check(Path(sys.argv[1]))
