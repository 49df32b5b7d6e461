# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Finds the program that was installed with this package."""

from pathlib import Path

from ._diagnostics import RewriteError


def find_program() -> Path:
    """The path of `unrecurse`, whether or not it is on the PATH."""
    # Wherever pip installs, it puts Python's packages somewhere under the prefix.
    for prefix in Path(__file__).parents:
        program = prefix / "bin" / "unrecurse"
        if program.is_file():
            return program
    raise RewriteError(f"there is no bin/unrecurse above {__file__}; install the wheel again")
