# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Makes a failing case small, trying many smaller ones in each program."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from cases import Case
from tree import Edits, Node, apply_edits

Edit = tuple[int, int | None]
StillFails = Callable[[Sequence[Case]], list[bool]]


def shrink(case: Case, still_fails: StillFails, batch_size: int) -> Case:
    """Apply edits until no single one keeps the failure."""
    while True:
        smaller = _sweep(case, still_fails, batch_size)
        if smaller is case:
            return case
        case = smaller


def _sweep(case: Case, still_fails: StillFails, batch_size: int) -> Case:
    tried: set[Edit] = set()
    while batch := [e for e in _edits(case.text) if e not in tried][:batch_size]:
        tried.update(batch)
        verdicts = still_fails([_edited(case, dict([edit])) for edit in batch])
        good = [edit for edit, fails in zip(batch, verdicts, strict=True) if fails]
        if not good:
            continue
        # Edits that work alone mostly work together. The larger of two at one node wins.
        combined = [_edited(case, dict(reversed(good[: n + 1]))) for n in range(len(good))]
        verdicts = [True, *(still_fails(combined[1:]) if combined[1:] else [])]
        last = max(n for n, fails in enumerate(verdicts) if fails)
        case = combined[last]
        tried.difference_update(good[last + 2 :])
    return case


def _edited(case: Case, edits: Edits) -> Case:
    return replace(case, text=apply_edits(case.text, edits))


def _edits(root: Node) -> list[Edit]:
    """List the edits that shorten the text, the best first."""
    savings: dict[Edit, int] = {}
    for node in root.descendants():
        size = len(str(node))
        if node.simplest is not None:
            savings[node.identity, None] = size - len(node.simplest)
        if node.kind:
            for child in _nearest(node, node.kind):
                savings[node.identity, child.identity] = size - len(str(child))
    return sorted((e for e in savings if savings[e] > 0), key=lambda e: -savings[e])


def _nearest(node: Node, kind: str) -> Iterator[Node]:
    for part in node.parts:
        if isinstance(part, Node):
            yield from [part] if part.kind == kind else _nearest(part, kind)
