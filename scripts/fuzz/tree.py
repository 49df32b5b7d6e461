# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Program text as a tree that knows how to get smaller."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

_identities = itertools.count()


def new_identity() -> int:
    return next(_identities)


@dataclass(frozen=True)
class Node:
    parts: tuple[Text, ...]
    # A node may be replaced by a descendant of the same non-empty kind,
    kind: str = ""
    # or by this text.
    simplest: str | None = None
    # Nodes that share it are simplified together: a parameter and its arguments.
    identity: int = field(default_factory=new_identity)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    def descendants(self) -> Iterator[Node]:
        for part in self.parts:
            if isinstance(part, Node):
                yield part
                yield from part.descendants()


Text = Node | str

# By a node's identity: the descendant to put in its place, or None for its simplest.
Edits = Mapping[int, int | None]


def fill(template: str, *children: Text) -> Node:
    """Put the children in place of the template's dollar signs."""
    first, *rest = template.split("$")
    pairs = zip(children, rest, strict=True)
    return Node((first, *itertools.chain.from_iterable(pairs)))


def join(children: Iterable[Text]) -> Node:
    return Node(tuple(children))


def statement(template: str, *children: Text) -> Node:
    return Node(fill(template + "\n", *children).parts, "statement", "")


def optional(child: Text, identity: int | None = None) -> Node:
    return Node((child,), "", "", new_identity() if identity is None else identity)


def apply_edits(node: Node, edits: Edits) -> Node:
    if node.identity in edits:
        kept = edits[node.identity]
        if kept is None:
            return Node((node.simplest or "",))
        return apply_edits(next(d for d in node.descendants() if d.identity == kept), edits)
    parts = (apply_edits(p, edits) if isinstance(p, Node) else p for p in node.parts)
    return replace(node, parts=tuple(parts))


def indent(text: str) -> str:
    lines = []
    level = 0
    for line in text.splitlines():
        outdented = line.startswith(("}", "case ", "default:"))
        margin = 0 if line.startswith("#") or not line else level - outdented
        lines.append("  " * margin + line)
        level += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"
