# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Puts many cases into one source file, since parsing CUDA's headers is the main cost."""

import re
from collections.abc import Container, Sequence
from pathlib import Path

from cases import Case
from tree import indent

_HERE = Path(__file__).parent
_SKELETON = (_HERE / "skeleton.cuh").read_text().split("\n\n", 1)[1]
_SUPPORT = re.findall(r"//@ (\w+)\n(.*?)(?=//@|\Z)", (_HERE / "support.cuh").read_text(), re.S)
_CASE = re.compile(r"^namespace case(\d+) .*?^} // case\1$", re.S | re.M)
_REPORT = re.compile(r"report<case(\d+)::Case>,")


def render(cases: Sequence[Case]) -> str:
    text = "".join(
        f"namespace case{index} {{ // seed {case.seed}\n"
        f"{indent(str(case.text))}}} // case{index}\n\n"
        for index, case in enumerate(cases)
    )
    used = set(re.findall(r"\w+", text))
    # A paragraph uses only those before it.
    for name, paragraph in reversed(_SUPPORT):
        if name in used:
            used.update(re.findall(r"\w+", paragraph))
            text = paragraph.rstrip() + "\n\n" + text
    reports = "\n      ".join(f"report<case{index}::Case>," for index in range(len(cases)))
    return _SKELETON.replace("//@ cases\n\n", text).replace("//@ reports", reports)


def split_cases(source: str) -> list[str]:
    """Cut the text of each case out of a program, original or rewritten."""
    return [found[0] for found in _CASE.finditer(source)]


def keep_cases(source: str, indices: Container[int]) -> str:
    """Take the other cases out of a program, original or rewritten."""
    for pattern in (_CASE, _REPORT):
        source = pattern.sub(lambda found: found[0] * (int(found[1]) in indices), source)
    return source


def case_at(source: str, line: int) -> int | None:
    """Find the case that holds a line."""
    before = "\n".join(source.split("\n")[:line])
    marks = re.findall(r"^(namespace|} //) case(\d+)", before, re.M)
    return int(marks[-1][1]) if marks and marks[-1][0] == "namespace" else None
