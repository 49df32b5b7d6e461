# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs a built program. A GPU host gets a copy, so this imports no other module of ours."""

import re
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    finished: bool
    # What the case printed, or why it died.
    text: str


def run_cases(program: Path, count: int) -> list[Run]:
    """Run every case, starting the program again after one that dies."""
    runs: list[Run] = []
    while len(runs) < count:
        done = subprocess.run(
            [program, str(len(runs))], capture_output=True, text=True, errors="replace", check=False
        )
        lines = done.stdout.splitlines()
        runs += [Run(True, line) for line in lines if line.startswith("result=")]
        if len(runs) < count:
            printed = [line for line in lines if not line.startswith("result=")]
            runs.append(Run(False, _cause(done.returncode, "\n".join([*printed, done.stderr]))))
    return runs


def _cause(status: int, output: str) -> str:
    if status == -signal.SIGALRM:
        return "timed out"
    if status in (-signal.SIGILL, -signal.SIGTRAP) and "unrecurse: " not in output:
        return "undefined behaviour"
    if found := re.search(
        r"runtime error: .*|AddressSanitizer: [\w-]+|unrecurse: .*|error: .*", output
    ):
        return found[0]
    return f"exit status {status}"
