# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Reads `nvcc --help`, and prints each option both ways, followed by a macro.

An option that wrongly takes a value swallows its macro. One that wrongly takes none
leaves its value behind, which is an unknown flag.
"""

import re
import sys

OPTION = re.compile(r"^(--\S+) +(.*?) *\((-\S+)\)", re.MULTILINE)
REAL_VALUES = {
    "--pre-include": "stddef.h",
    "--define-macro": "A",
    "--undefine-macro": "A",
    "--std": "c++17",
    "--ftemplate-depth": "900",
    "--optimize": "3",
    "--gpu-architecture": "sm_80",
    "--generate-code": "arch=compute_80,code=sm_80",
    "--relocatable-device-code": "true",
    "--options-file": "/dev/null",
    "--dependency-output": "-no-such-flag",
    "--qpp-config": "-no-such-flag",
}

count = 0
for long, value, short in OPTION.findall(sys.stdin.read()):
    # These would let unknown flags through.
    if long.startswith("--forward-unknown"):
        continue
    for name in (long, short):
        count += 1
        print(name, REAL_VALUES.get(long, "-no-such-flag" if value else ""), f"-DSEEN_{count}")
assert count > 200, "nvcc's help has changed its form"
print("-DALL_SEEN=" + "*".join(f"SEEN_{n + 1}" for n in range(count)))
