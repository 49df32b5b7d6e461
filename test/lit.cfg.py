# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Configures lit. It needs no build tree: `lit test --param unrecurse=PATH`.

Parameters:
  unrecurse  the program (default: build/bin/unrecurse)
  llvm_bin   the folder with FileCheck (default: Debian's, or the PATH)
  output     the folder for the tests' files (default: test/ in the build tree)
  gpu        1 or 0 (default: whether nvidia-smi lists one)
  clang      0 does without clang++
  sanitize   1 also runs GPU programs under compute-sanitizer
  require    features that must be there, as in hip,sycl

Substitutions:
  %unrecurse, %nvcc, %cxx, %python, %lit   the programs
  %bin                the folder of the program, and of other programs built for tests
  %runtime, %support  the folders with unrecurse/stack.cuh and harness.cuh
  %hip, %hip-flags    clang++ for HIP on gfx90a, and its flags alone
  %icpx, %sycl        DPC++, and a command with it that builds SYCL programs
  %exits N COMMAND    passes if COMMAND exits with status N
  %loops FILE         prints a file that was rewritten in place, without its recursion
  %differential FILE  see Support/differential.py; UNSUPPORTED without clang++ or a GPU
  %nvrtc FILE         see Support/nvrtc.py
  %remedies FILE      see Support/remedies.py

Features: gpu, sanitize, clang, clang-cuda (it finds the toolkit), cuda-13 (or later), nvrtc,
cupy, hip, sycl, build-tree, non-root, tidy-plugin, and the names in OPTIONAL_PROGRAMS and
OPTIONAL_TARGETS.
"""

import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parent / "Support"))
from lit_format import Format  # noqa: E402

# lit defines these before it runs the file.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

OPTIONAL_PROGRAMS = ("ccache", "dpkg-deb", "dpkg-shlibdeps", "g++", "git", "hipcc", "make", "patch")
OPTIONAL_TARGETS = ("unrecurse-clangd", "unrecurse-tidy", "unrecurse-unittests")
INHERITED_VARIABLES = (
    "CLANG_RESOURCE_DIR",
    "CUDA_HOME",
    "CUDA_PATH",
    "CUDA_VISIBLE_DEVICES",
    "NVCC_CCBIN",
    "UNRECURSE_INCLUDE_DIR",
)


def find(*names: str) -> str | None:
    found = (shutil.which(name, path=config.environment["PATH"]) for name in names)
    return next(filter(None, found), None)


def require(*names: str) -> str:
    return find(*names) or str(lit_config.fatal(f"cannot find {' or '.join(names)}"))


def succeeds(*command: str) -> bool:
    return subprocess.run(command, capture_output=True, env=config.environment).returncode == 0


def is_on(name: str, default: bool) -> bool:
    return bool(lit_config.params.get(name, str(int(default))) != "0")


tests = Path(__file__).resolve().parent
runtime = tests.parent / "runtime"
support = tests / "Support"
tool = Path(lit_config.params.get("unrecurse", tests.parent / "build/bin/unrecurse")).resolve()
if not tool.is_file():
    lit_config.fatal(f"no program at {tool}; build it, or give --param unrecurse=PATH")
build = tool.parent.parent
in_build_tree = (build / "CMakeCache.txt").exists()
scratch = Path(tempfile.gettempdir(), f"lit-unrecurse-{os.getuid()}")
output = Path(lit_config.params.get("output", build / "test" if in_build_tree else scratch))

config.name = "unrecurse"
config.test_format = Format()
config.suffixes = [".cu", ".cpp", ".test"]
config.excludes = ["Inputs", "Support"]
config.test_source_root = str(tests)
config.test_exec_root = str(output.resolve())

config.environment.update({k: os.environ[k] for k in INHERITED_VARIABLES if k in os.environ})
config.environment["XDG_CACHE_HOME"] = f"{config.test_exec_root}/cache"
llvm_bin = lit_config.params.get("llvm_bin", "/usr/lib/llvm-22/bin")
config.environment["PATH"] = os.pathsep.join([llvm_bin, os.environ["PATH"], "/usr/local/cuda/bin"])
if not succeeds(str(tool), "--include-dir"):
    config.environment["UNRECURSE_INCLUDE_DIR"] = str(runtime)
require("FileCheck")
nvcc = require("nvcc")
cxx = require("clang++", "g++")
nvrtc = next(Path(nvcc).resolve().parent.parent.glob("lib*/libnvrtc.so"), None)

hip_flags = ["-xhip", "--offload-arch=gfx90a"]
# Debian's ROCm is older than its Clang.
for libraries in Path("/usr/lib").glob("*/amdgcn/bitcode"):
    hip_flags += ["--rocm-path=/usr", f"--rocm-device-lib-path={libraries}"]
    hip_flags += ["-mcode-object-version=4", "-D__AMDGCN_WAVEFRONT_SIZE=64"]
icpx = Path(find("icpx") or tests.parent / ".deps/sycl/bin/icpx")
sycl_libraries = icpx.parent.parent / "lib"
for cpu_runtime in sycl_libraries.glob("**/libintelocl.so"):
    config.environment["OCL_ICD_FILENAMES"] = str(cpu_runtime)

features = {
    "gpu": is_on("gpu", bool(find("nvidia-smi")) and succeeds("nvidia-smi", "-L")),
    "sanitize": is_on("sanitize", False),
    "clang": is_on("clang", True) and bool(find("clang++")),
    "clang-cuda": bool(find("clang++")) and succeeds("clang++", "-###", "-xcuda", os.devnull),
    "cuda-13": succeeds("sh", "-c", '"$0" --version | grep "release 1[3-9]"', nvcc),
    "nvrtc": bool(nvrtc),
    "cupy": bool(importlib.util.find_spec("cupy")),
    "hip": bool(find("clang++")) and succeeds("clang++", "-###", *hip_flags, os.devnull),
    "sycl": icpx.exists() and "OCL_ICD_FILENAMES" in config.environment,
    "build-tree": in_build_tree,
    "non-root": os.getuid() != 0,
    "tidy-plugin": (build / "lib/unrecurse-tidy.so").exists() and bool(find("clang-tidy")),
    **{name: (tool.parent / name).exists() for name in OPTIONAL_TARGETS},
    **{name: bool(find(name)) for name in OPTIONAL_PROGRAMS},
}
config.available_features.update(name for name, present in features.items() if present)
for name in filter(None, lit_config.params.get("require", "").split(",")):
    if not features.get(name):
        lit_config.fatal(f"the feature '{name}' is required, and is not there")
if features["sanitize"]:
    require("compute-sanitizer")
    if not features["gpu"]:
        lit_config.fatal("sanitize=1 needs a GPU")

differential = [
    sys.executable,
    str(support / "differential.py"),
    f"--tool={tool}",
    f"--nvcc={nvcc}",
    f"--cxx={cxx}",
    f"--hip-flags={shlex.join(hip_flags)}",
    f"--gpu-lock={config.test_exec_root}/gpu.lock",
    *(f"--{name}" for name in ("gpu", "sanitize", "clang") if features[name]),
]
remedies = [sys.executable, str(support / "remedies.py"), f"--tool={tool}", f"--cxx={cxx}"]
config.substitutions += [
    ("%remedies", shlex.join(remedies) + " --temp=%t"),
    ("%differential", shlex.join(differential) + " --temp=%t"),
    ("%hip-flags", shlex.join(hip_flags)),
    ("%hip", shlex.join(["clang++", *hip_flags])),
    ("%icpx", shlex.quote(str(icpx))),
    ("%sycl", shlex.join([str(icpx), "-fsycl", f"-Wl,-rpath,{sycl_libraries}"])),
    ("%loops", shlex.join(["sed", "-f", str(support / "loops.sed")])),
    ("%exits", shlex.join(["sh", str(support / "exits.sh")])),
    ("%lit", shlex.join([sys.argv[0], f"-Dunrecurse={tool}", f"-Dllvm_bin={llvm_bin}"])),
    ("%unrecurse", shlex.quote(str(tool))),
    ("%nvcc", shlex.quote(nvcc)),
    ("%nvrtc", shlex.join([sys.executable, str(support / "nvrtc.py"), str(nvrtc)])),
    ("%cxx", shlex.quote(cxx)),
    ("%python", shlex.quote(sys.executable)),
    ("%bin", shlex.quote(str(tool.parent))),
    ("%runtime", shlex.quote(str(runtime))),
    ("%support", shlex.quote(str(support))),
]
