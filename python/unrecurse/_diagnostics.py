# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The program's messages, as Python's exceptions and warnings."""

from __future__ import annotations

import re


class RewriteError(Exception):
    """Nothing was rewritten. The text is the program's messages."""


class RewriteWarning(UserWarning):
    """One message with its notes, such as why a function is left recursive."""


_HEADING = re.compile(r"(\S.*: )?(warning|remark): ")
_INCLUDE = "In file included from "


def split_warnings(text: str) -> list[RewriteWarning]:
    messages: list[str] = []
    includes = ""
    for line in text.splitlines(keepends=True):
        if line.startswith(_INCLUDE):
            includes += line
            continue
        if not messages or _HEADING.match(line):
            messages.append("")
        messages[-1] += includes + line
        includes = ""
    return [RewriteWarning(message.rstrip()) for message in messages]
