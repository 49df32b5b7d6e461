# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs the program on a string."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
import time
import warnings
from collections.abc import Iterable
from pathlib import Path

from ._cache import Entry, Result
from ._diagnostics import RewriteError, split_warnings
from ._headers import NO_HEADERS, find_pip_headers, link_toolkit
from ._program import find_program

# The variables that tell the program where to look, or add to its flags.
_VARIABLES = re.compile(r"(CUDA|NVCC|CLANG|UNRECURSE)_.*|C?PATH|CPLUS_INCLUDE_PATH|CONDA_PREFIX")


def rewrite(
    source: str,
    flags: Iterable[str] = (),
    *,
    name_expressions: Iterable[str] = (),
    options: Iterable[str] = (),
    nvrtc: bool = True,
    cache: bool = True,
) -> str:
    """Returns `source` with loops in place of its recursion, and the runtime that they need.

    Args:
        source: CUDA C++.
        flags: The options that it will be compiled with, such as `-DN=4` and `-Iinclude`.
        name_expressions: The templates that NVRTC will instantiate, such as `sum<float>`.
        options: Options of the program, such as `--strict` and `--stack=local`.
        nvrtc: False if nvcc will compile it, as with PyCUDA's `SourceModule`.
        cache: Whether results are kept on disk.

    Raises:
        RewriteError: The source or an argument is wrong, or `--strict` found recursion left.

    Warns:
        RewriteWarning: For each function that is left recursive, and the like.
    """
    own = ["--self-contained", *_words("options", options)]
    own += [f"--name-expression={name}" for name in _words("name_expressions", name_expressions)]
    own += ["--nvrtc"] if nvrtc else []
    flags = _words("flags", flags)
    program = str(find_program())
    has_toolkit = os.environ.get("CUDA_HOME") or os.environ.get("CUDA_PATH")
    headers = [] if has_toolkit or (not nvrtc and shutil.which("nvcc")) else find_pip_headers()

    variables = sorted(item for item in os.environ.items() if _VARIABLES.fullmatch(item[0]))
    entry = Entry([source, own, flags, program, list(map(str, headers)), variables, os.getcwd()])
    result = entry.load() if cache else None
    if not result:
        started_ns = time.time_ns()
        result, files = _run([program, *own], flags, headers, source)
        if cache:
            entry.store(result, [program, *files, *_files_named(own + flags)], started_ns)
    for warning in split_warnings(result.messages):
        warnings.warn(warning, stacklevel=2)
    return result.text


def _words(name: str, given: Iterable[str]) -> list[str]:
    if isinstance(given, str):
        raise TypeError(f"{name} takes a list of strings, as in [{given!r}]")
    return list(given)


def _files_named(arguments: list[str]) -> list[str]:
    """As in `--choices=FILE` and `@FILE`."""
    return list(filter(os.path.isfile, re.split("[=@,\0]", "\0".join(arguments))))


def _run(
    command: list[str], flags: list[str], headers: list[Path], source: str
) -> tuple[Result, list[str]]:
    """Also gives the files that were read."""
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch, "files")
        if headers:
            link_toolkit(headers, Path(scratch))
            flags = [f"--cuda-path={scratch}", *flags]
        # Text mode would change the line endings.
        done = subprocess.run(
            [*command, f"--files-read={listing}", "-", "--", *flags],
            input=source.encode(errors="surrogateescape"),
            capture_output=True,
        )
        messages = done.stderr.decode(errors="replace")
        if "error: cannot find the CUDA Toolkit" in messages:
            raise RewriteError(NO_HEADERS)
        if done.returncode != 0:
            raise RewriteError(messages.rstrip() or f"unrecurse ended with {done.returncode}")
        # The links to pip's headers are about to go.
        links = os.path.realpath(scratch)
        files = [
            os.path.realpath(path) if path.startswith(links) else path
            for path in map(os.fsdecode, listing.read_bytes().splitlines())
        ]
    return Result(done.stdout.decode(errors="surrogateescape"), messages), files
