# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Finds CUDA's headers in NVIDIA's pip packages. The program finds a toolkit's."""

from __future__ import annotations

import sys
from pathlib import Path

# The folders under `nvidia` that make up a version's headers, newest version first.
_LAYOUTS = (["cu13"], ["cuda_runtime", "cuda_nvcc", "cuda_cccl"])
# One of each package. pip leaves them out one by one.
_SAMPLES = ("cuda.h", "crt/host_defines.h", "nv/target")

NO_HEADERS = """\
cannot find CUDA's headers. Install the CUDA Toolkit, set CUDA_HOME, or run one of these:
  pip install nvidia-cuda-runtime nvidia-cuda-crt nvidia-cuda-cccl                  # CUDA 13
  pip install nvidia-cuda-runtime-cu12 nvidia-cuda-nvcc-cu12 nvidia-cuda-cccl-cu12  # CUDA 12"""


def find_pip_headers() -> list[Path]:
    """The include folders of a version that has all its packages; else none."""
    for names in _LAYOUTS:
        paths = (Path(site, "nvidia", name, "include") for site in sys.path for name in names)
        folders = [path.absolute() for path in paths if path.is_dir()]
        if all(any((folder / name).exists() for folder in folders) for name in _SAMPLES):
            return folders
    return []


def link_toolkit(folders: list[Path], root: Path) -> None:
    """Makes `root` look like a toolkit that has the headers of all `folders`."""
    (root / "include").mkdir()
    entries = {path.name: path for folder in reversed(folders) for path in folder.iterdir()}
    for name, path in entries.items():
        (root / "include" / name).symlink_to(path)
