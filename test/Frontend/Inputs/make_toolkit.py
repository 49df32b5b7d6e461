# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""usage: make_toolkit.py NVCC ROOT INCLUDE_DIR

Makes a toolkit in ROOT from links to the headers of NVCC's, less cuRAND's. It has one
header of its own, marker.h, by which a test can tell that it was used.
"""

import platform
import sys
from pathlib import Path

nvcc, root, relative = (Path(argument) for argument in sys.argv[1:])
real_root = nvcc.resolve().parent.parent
candidates = [*real_root.glob("targets/*/include"), real_root / "include"]
headers = next(folder for folder in candidates if (folder / "cuda.h").exists())

include = root / str(relative).replace("ARCH", platform.machine())
include.mkdir(parents=True)
for header in headers.iterdir():
    if not header.name.startswith("curand"):
        (include / header.name).symlink_to(header)
(include / "marker.h").touch()
(root / "bin").mkdir()
(root / "bin/nvcc").touch(mode=0o755)
