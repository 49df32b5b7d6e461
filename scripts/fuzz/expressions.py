# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Random expressions with one defined result.

Compilers agree on the order of calls, but not on when a plain variable operand is read.
So a full expression first picks the variables that it may change, and reads those, like
all that a callee can reach, only through the function `peek`.
"""

from __future__ import annotations

import copy
from dataclasses import replace

import configurations
import implicit
import pragmas
import promotions
from features import Feature
from scope import Chooser, Function, Parameter, Place, Role, Scope
from tree import Node, Text, fill, join, optional
from values import BOOL, BYTE, FIELDS, NARROW, OBJECT, PAIR, UNSIGNED, Type

ARRAY_LENGTH = 3


class FullExpression:
    def __init__(self, choose: Chooser, scope: Scope, *, pure: bool = False) -> None:
        self.choose = choose
        self.scope = scope.without_calls() if pure else scope
        self.pure = pure
        own = [p for p in scope.places if p.writable and not p.shared and not pure]
        self.changing = {p.root for p in own if choose.chance(0.3)}
        # At most one variable is assigned by an operator, and only there is it named.
        self.assignable: list[Place] = []
        plain = [p for p in own if p.type == UNSIGNED]
        if plain and not scope.lambdas and choose.has(Feature.ASSIGNMENTS, 0.3):
            self.assignable = [choose.pick(plain)]
            others = tuple(p for p in scope.places if p.root != self.assignable[0].root)
            self.scope = replace(self.scope, places=others)

    def of(self, type_: Type, depth: int = 2) -> Node:
        if depth <= 0:
            return self._leaf(type_)
        choose, below = self.choose, depth - 1
        lazy = choose.has(Feature.SHORT_CIRCUIT)
        callees = self._callees(type_)
        return choose.weighted(
            (2, lambda: self._leaf(type_)),
            (6 * bool(callees), lambda: self.call(choose.pick(callees), below)),
            (4 * bool(type_.operators), lambda: self._arithmetic(type_, below)),
            (0.7 * lazy, lambda: self._conditional(type_, below)),
            (0.4 * lazy, lambda: type_.expression("($, $)", self.effect(below), self.of(type_, 1))),
            (0.8 * choose.has(Feature.MACROS), lambda: self._in_macro(type_, below)),
            (5, lambda: self._specific(type_, depth)),
        )

    def converted(self, type_: Type, depth: int = 2) -> Node:
        """Make an initialiser for the type, which may need an implicit conversion."""
        if type_.is_integer and self.choose.has(Feature.WIDTHS, 0.3):
            type_ = self.choose.pick([t for t in self.choose.types if t.is_integer])
        return self.of(type_, depth)

    def effect(self, depth: int = 1) -> Node:
        """Make an expression of type void."""
        if self.scope.can_call() and self.choose.chance(0.6):
            callee = self.choose.pick(self.scope.cycle)
            return fill("(void)$" if callee.result else "$", self.call(callee, depth))
        traced = not self.pure and self.choose.has(Feature.EFFECTS)
        return fill("(void)note($)" if traced else "(void)$", self.of(UNSIGNED, depth))

    def call(self, callee: Function, depth: int = 1, count: Text | None = None) -> Node:
        choose = self.choose
        if count is None:
            self.scope.budget.left -= self.scope.repeats
            self.scope.budget.called.add(callee.name)
            steps = ["n - 1"] if self.scope.is_deep else ["n - 1"] * 5 + ["n - 2", "n / 2"]
            count = choose.pick(steps)
        start = choose.pick(callee.callees)
        head = fill(start, self.of(BOOL, depth)) if "$" in start else start
        arguments = [
            optional(fill(", $", self._argument(p, callee, depth)), p.identity)
            for p in callee.parameters
            if not (p.has_default and choose.chance(0.5))
        ]
        call = join([head, count, *arguments, ")"])
        return callee.result.expression("$", call) if callee.result else call

    def _callees(self, type_: Type) -> list[Function]:
        return [f for f in self.scope.cycle if f.result == type_ and self.scope.can_call()]

    def _argument(self, parameter: Parameter, callee: Function, depth: int) -> Text:
        choose, role = self.choose, parameter.role
        own = [p for p in self.scope.places if p.name == parameter.name]
        if callee.name == self.scope.function.name and own and own[0].type == parameter.type:
            if role == Role.INVARIANT and self._is_steady(own[0]):
                return own[0].text
            if role == Role.COUNTER and self._is_steady(own[0]):
                return own[0].text + choose.pick([" + 1u"] * 4 + [" + 3u", " - 1u", " * 2u"])
        if role in (Role.REFERENCE, Role.POINTER):
            targets = self._changeable()
            target = choose.pick(targets).text if targets else "lvalue(2u)"
            if role == Role.REFERENCE:
                return target
            return target[2:-1] if target.startswith("(*") else f"&{target}"
        if role == Role.CONST_REFERENCE and choose.chance(0.5):
            # Even one that changes: the callee must see that happen.
            aliases = [p for p in self.scope.places if p.type == parameter.type]
            if aliases:
                return choose.pick(aliases).text
        return self.converted(parameter.type, depth)

    def _is_steady(self, place: Place) -> bool:
        return self.pure or not (place.shared or place.root in self.changing)

    def _changeable(self) -> list[Place]:
        places = self.scope.places
        return [p for p in places if p.type == UNSIGNED and p.writable and not self._is_steady(p)]

    def _read(self, place: Place) -> Node:
        form = "$" if self._is_steady(place) else "peek($)"
        return place.type.expression(form, place.text)

    def _leaf(self, type_: Type) -> Node:
        choose = self.choose
        places = [p for p in self.scope.places if p.type == type_]
        if places and choose.chance(0.75):
            return self._read(choose.pick(places))
        if type_ != UNSIGNED:
            return type_.expression(type_.from_unsigned, self._leaf(UNSIGNED))
        if self.scope.places and choose.chance(0.6):
            place = choose.pick(self.scope.places)
            return UNSIGNED.expression(place.type.to_unsigned, self._read(place))
        return UNSIGNED.expression(choose.pick(["U(n)", f"{choose.rng.randrange(40)}u"]))

    def _arithmetic(self, type_: Type, depth: int) -> Node:
        operators = self.choose.rng.choices(type_.operators, k=self.choose.pick([1, 1, 2]))
        operands = [self.of(type_, depth) for _ in range(len(operators) + 1)]
        return type_.expression("($" + "".join(f" {op} $" for op in operators) + ")", *operands)

    def _conditional(self, type_: Type, depth: int) -> Node:
        condition = self.of(BOOL, depth)
        return type_.expression(
            "($ ? $ : $)", condition, self.of(type_, depth), self.of(type_, depth)
        )

    def _in_macro(self, type_: Type, depth: int) -> Node:
        if self.choose.chance(0.5):
            return type_.expression("SAME($)", self.of(type_, depth))
        twice = copy.copy(self)
        twice.scope = self.scope.repeated(2)
        return type_.expression("TWICE($)", twice.of(type_, depth))

    def _specific(self, type_: Type, depth: int) -> Node:
        if type_ == UNSIGNED:
            return self._unsigned(depth)
        if type_ == BOOL and self.choose.chance(0.7):
            return self._condition(depth - 1)
        if type_ in (PAIR, OBJECT) and self.choose.chance(0.5):
            operands = self.of(type_, depth - 1), self.of(type_, depth - 1)
            return type_.expression("($ + $)", *operands)
        if type_ == PAIR and self.choose.chance(0.5):
            operands = self.of(UNSIGNED, depth - 1), self.of(UNSIGNED, depth - 1)
            return PAIR.expression("(Pair{$, Byte($)})", *operands)
        return type_.expression(type_.from_unsigned, self.of(UNSIGNED, depth - 1))

    def _condition(self, depth: int) -> Node:
        choose = self.choose
        if choose.has(Feature.SHORT_CIRCUIT, 0.6):
            form = choose.pick(["($ && $)", "($ || $)", "(!$ || $)", "($ && !$)"])
            return BOOL.expression(form, self.of(BOOL, depth + 1), self.of(BOOL, depth))
        form = choose.pick(["($ < $)", "($ >= $)", "($ % 2u == $ % 2u)"])
        return BOOL.expression(form, self.of(UNSIGNED, depth), self.of(UNSIGNED, depth))

    def _unsigned(self, depth: int) -> Node:
        choose, scope = self.choose, self.scope

        def around(*forms: str) -> Node:
            form = choose.pick(forms)
            operands = [self.of(UNSIGNED, depth - 1) for _ in range(form.count("$"))]
            return UNSIGNED.expression(form, *operands)

        def convert(type_: Type) -> Node:
            return UNSIGNED.expression(type_.to_unsigned, self.of(type_, depth - 1))

        def call(callee: Function, count: str | None = None) -> Node:
            called = self.call(callee, depth - 1, count)
            if callee.result is None:
                return UNSIGNED.expression("($, $)", called, self._leaf(UNSIGNED))
            return UNSIGNED.expression(callee.result.to_unsigned, called)

        def promoted(operand: Node) -> Node:
            other = self.of(UNSIGNED, depth - 1)
            return UNSIGNED.expression("U($)", promotions.signed(choose, operand, other))

        def impure(feature: Feature) -> bool:
            return not self.pure and choose.has(feature)

        # These read their first argument only after the second has run.
        extremum = choose.pick(["std::min<U>", "std::max<U>"])
        aliased = [p.text for p in scope.places if p.type == UNSIGNED] * choose.has(Feature.ALIASES)
        inner = [scope.inner] if scope.inner else []
        changeable = self._changeable()
        arrays = [p for p in scope.places if p.is_element and self._is_steady(p)]
        return choose.weighted(
            (2, lambda: around("mix($, $)", "(~$)", "($ >> 3)", "($ << ($ & 7u))", "($ % 7u)")),
            (2, lambda: convert(choose.type())),
            (3 * impure(Feature.EFFECTS), lambda: around("note($)")),
            (5 * scope.can_call(), lambda: call(choose.pick(scope.cycle))),
            (3 * len(inner), lambda: call(inner[0], choose.pick(["1", "2", "n % 3"]))),
            (2 * bool(changeable), lambda: around(f"bump({choose.pick(changeable).text}, $)")),
            (2 * bool(arrays), lambda: around(f"{choose.pick(arrays).name}[$ % {ARRAY_LENGTH}]")),
            (3 * bool(scope.lambdas), lambda: around(f"{choose.pick(scope.lambdas)}($)")),
            (choose.has(Feature.MACROS), lambda: around("PLUS_N($)")),
            (4 * choose.has(Feature.BIT_FIELDS), lambda: promoted(self._bit_field(depth - 1))),
            (3 * choose.has(Feature.NARROW_INTEGERS), lambda: promoted(self._narrow(depth - 1))),
            (3 * impure(Feature.IMPLICIT_CODE), lambda: around(*implicit.VALUES)),
            (3 * impure(Feature.CONFIGURATIONS), lambda: around(configurations.call(choose))),
            (choose.has(Feature.PRAGMAS), lambda: around(f"($ + {pragmas.value(choose)})")),
            (2 * bool(aliased), lambda: around(f"peek({extremum}({choose.pick(aliased)}, $))")),
            (9 * bool(self.assignable), lambda: self._assignment(depth - 1)),
        )

    def _bit_field(self, depth: int) -> Node:
        choose = self.choose
        if choose.chance(0.6):
            return fill(f"$.{choose.pick(promotions.FIELDS)}", self.of(FIELDS, depth))
        owner = "BitFields<T>" if choose.has(Feature.TEMPLATES) else "Fields"
        field = f"named({owner}{{3u, 9u}}).{choose.pick(promotions.FIELDS)}"
        return promotions.changed(choose, field, lambda: self.of(UNSIGNED, depth))

    def _narrow(self, depth: int) -> Node:
        type_ = self.choose.pick([BYTE, *NARROW])
        if self.choose.chance(0.7):
            return self.of(type_, depth)
        variable = f"named({type_.name}({promotions.START}))"
        return promotions.changed(self.choose, variable, lambda: self.of(UNSIGNED, depth))

    def _assignment(self, depth: int) -> Node:
        target = self.assignable.pop().text
        form = self.choose.pick(
            [
                "(@++ + $)",
                "($ ^ --@)",
                "U(@ = $)",
                "U(@ += $)",
                "(@ ^= $, mix(@, $))",
                "(@-- ? $ : @)",
            ]
        ).replace("@", target)
        # The unary plus copies the value, so that no reference binds to the variable.
        operands = [self.of(UNSIGNED, depth) for _ in range(form.count("$"))]
        return UNSIGNED.expression(f"(+{form})", *operands)
