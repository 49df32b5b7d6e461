# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""usage: ptx_limits.py FILE.ptx      Fails on what ptxas finds only when it makes machine code."""

import re
import sys
from pathlib import Path

EXTERNAL_FUNCTION = re.compile(r"^\.extern \.func\s+(?:\([^)]*\)\s*)?([\w$]+)", re.M)
SUPPLIED_BY_DRIVER = {"vprintf", "malloc", "free", "__assertfail"}
SHARED_ARRAY = re.compile(r"\.shared \.align \d+ \.b8 [\w$]+\[(\d+)\]")
MOST_SHARED_BYTES = 48 << 10


def check(ptx: Path) -> None:
    text = ptx.read_text(errors="replace")
    if undefined := set(EXTERNAL_FUNCTION.findall(text)) - SUPPLIED_BY_DRIVER:
        sys.exit(f"{ptx} does not define {', '.join(sorted(undefined))}")
    # The limit is each kernel's, so this is too strict only for a test with several.
    if (shared := sum(map(int, SHARED_ARRAY.findall(text)))) > MOST_SHARED_BYTES:
        sys.exit(f"{ptx} has {shared} bytes of shared memory")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    check(Path(sys.argv[1]))
