# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What the generator knows at one point of a function's body."""

from __future__ import annotations

import enum
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

from features import Feature, Features
from tree import new_identity
from values import PAIR, UNSIGNED, Type, types_for

T = TypeVar("T")


@dataclass(frozen=True)
class Place:
    """An lvalue that can be read, such as `v1`, `*p0` or `v2.a`."""

    name: str
    text: str
    type: Type
    writable: bool = True
    # Any recursive call may change it.
    shared: bool = False
    # Places that may overlap have the same root.
    root: int = field(default_factory=new_identity)
    is_element: bool = False
    is_binding: bool = False


def places_of(name: str, type_: Type, *, writable: bool, shared: bool = False) -> list[Place]:
    whole = Place(name, name, type_, writable, shared)
    if type_ != PAIR:
        return [whole]
    return [whole, replace(whole, text=f"{name}.a", type=UNSIGNED)]


class Role(enum.Enum):
    VALUE = enum.auto()
    INVARIANT = enum.auto()
    COUNTER = enum.auto()
    REFERENCE = enum.auto()
    CONST_REFERENCE = enum.auto()
    POINTER = enum.auto()


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    role: Role
    is_const: bool = False
    has_default: bool = False
    identity: int = field(default_factory=new_identity)


@dataclass(frozen=True)
class Function:
    """Its first parameter is `int n`, which shrinks with each call and ends the recursion."""

    name: str
    result: Type | None
    parameters: tuple[Parameter, ...]
    # Ways to start a call, up to the first argument; `$` stands for a condition.
    callees: tuple[str, ...]


@dataclass
class Budget:
    """Bounds the calls that one activation makes, and so the running time."""

    left: int
    called: set[str] = field(default_factory=set)


class Chooser:
    """The random choices of one case."""

    def __init__(self, rng: random.Random, features: Features, suffix: str) -> None:
        self.rng = rng
        # Ends names that must be the case's own. Macros know no namespace, and a name in one
        # case's skipped #if branch must not count against other cases' functions.
        self.suffix = suffix
        self.features = features
        self.types = types_for(features)
        self._names = 0

    def has(self, feature: Feature, chance: float = 1.0) -> bool:
        return feature in self.features and self.chance(chance)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return self.rng.choice(options)

    def type(self) -> Type:
        return self.pick(self.types)

    def weighted(self, *options: tuple[float, Callable[[], T]]) -> T:
        """Run one of the options, with the chance that its weight gives it."""
        return self.rng.choices([o[1] for o in options], [o[0] for o in options])[0]()

    def fresh(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"


@dataclass(frozen=True)
class Scope:
    function: Function
    budget: Budget
    places: tuple[Place, ...] = ()
    # The functions of its own cycle; empty where a call would not terminate.
    cycle: tuple[Function, ...] = ()
    # Another cycle, which is called with a small depth.
    inner: Function | None = None
    # How often this point may run in one activation.
    repeats: int = 1
    # Names that the innermost block cannot declare again.
    taken: frozenset[str] = frozenset()
    lambdas: tuple[str, ...] = ()
    jumps: tuple[str, ...] = ()
    is_deep: bool = False

    def hiding(self, name: str) -> Scope:
        return replace(self, places=tuple(p for p in self.places if p.name != name))

    def declaring(self, places: Sequence[Place]) -> Scope:
        scope = self
        for place in places:
            scope = scope.hiding(place.name)
        taken = self.taken | {place.name for place in places}
        return replace(scope, places=(*scope.places, *places), taken=taken)

    def nested(self) -> Scope:
        return replace(self, taken=frozenset())

    def repeated(self, times: int) -> Scope:
        return replace(self, repeats=self.repeats * times)

    def with_jumps(self, *jumps: str) -> Scope:
        return replace(self, jumps=(*self.jumps, *jumps))

    def without_calls(self) -> Scope:
        return replace(self, cycle=(), inner=None)

    def can_call(self) -> bool:
        return bool(self.cycle) and self.budget.left >= self.repeats


class ScopeMaker(Protocol):
    """Gives the scope at the start of a function of a cycle, which also sees these places."""

    def __call__(self, function: Function, cycle: list[Function], *places: Place) -> Scope: ...
