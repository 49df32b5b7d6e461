# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Keeps results on disk for as long as the files that they came from stay the same.

A cache that is damaged or cannot be written costs only time.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Result(NamedTuple):
    text: str
    messages: str


def _stamp(path: str) -> list[int]:
    status = os.stat(path)
    return [status.st_ctime_ns, status.st_size, status.st_ino]


class Entry:
    """The place of one result. `key` is anything that JSON takes."""

    def __init__(self, key: object) -> None:
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        folder = os.environ.get("UNRECURSE_CACHE_DIR") or Path(home, "unrecurse")
        self._path = Path(folder, hashlib.sha256(json.dumps(key).encode()).hexdigest() + ".json")

    def load(self) -> Result | None:
        with contextlib.suppress(OSError, ValueError, TypeError):
            text, messages, stamps = json.loads(self._path.read_bytes())
            if all(_stamp(path) == stamp for path, stamp in stamps):
                return Result(text, messages)
        return None

    def store(self, result: Result, files: Iterable[str], started_ns: int) -> None:
        with contextlib.suppress(OSError):
            stamps = [(path, _stamp(path)) for path in files]
            # A file that changed during the run may have been read before that.
            if any(stamp[0] >= started_ns for _, stamp in stamps):
                return
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._path.parent) as folder:
                draft = Path(folder, "draft")
                draft.write_text(json.dumps([*result, stamps]))
                draft.replace(self._path)
