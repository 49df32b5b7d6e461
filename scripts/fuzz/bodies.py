# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Signatures and bodies of recursive functions."""

from dataclasses import replace

from features import Feature
from reductions import COMBINATIONS, Reduction
from scope import Budget, Chooser, Function, Parameter, Place, Role, Scope, places_of
from statements import Statements
from tree import Node, Text, fill, join, optional
from values import UNSIGNED, Type


def signature(choose: Chooser, name: str, callees: list[str]) -> Function:
    has = choose.has
    roles = [Role.VALUE] * 3
    roles += [Role.INVARIANT] * 2 * has(Feature.INVARIANTS)
    roles += [Role.COUNTER] * has(Feature.COUNTERS)
    roles += [Role.REFERENCE] * 2 * has(Feature.REFERENCES)
    roles += [Role.CONST_REFERENCE] * 2 * has(Feature.TEMPORARIES)
    roles += [Role.REFERENCE, Role.CONST_REFERENCE, Role.CONST_REFERENCE] * has(Feature.ALIASES)
    roles += [Role.POINTER] * 2 * has(Feature.POINTERS)
    parameters = []
    for index in range(choose.pick([0, 1, 1, 2, 2, 3, 4])):
        role = choose.pick(roles)
        any_type = role in (Role.VALUE, Role.INVARIANT, Role.CONST_REFERENCE)
        any_type &= role != Role.CONST_REFERENCE or not has(Feature.ALIASES, 0.7)
        type_ = choose.type() if any_type else UNSIGNED
        parameters.append(Parameter(f"p{index}", type_, role, has(Feature.CONST, 0.3)))
    if has(Feature.DEFAULT_ARGUMENTS):
        parameters.append(Parameter("extra", UNSIGNED, Role.VALUE, has_default=True))
    result: Type | None = None if choose.chance(0.2) else choose.type()
    if has(Feature.REDUCTIONS):
        result = choose.pick([t for t in choose.types if t in COMBINATIONS])
    return Function(name, result, tuple(parameters), tuple(callees))


def _declaration(p: Parameter) -> str:
    const = "const " if p.is_const else ""
    return {
        Role.REFERENCE: f"U &{p.name}",
        Role.POINTER: f"U *{const}{p.name}",
        Role.CONST_REFERENCE: f"const {p.type.name} &{p.name}",
    }.get(p.role, f"{const}{p.type.name} {p.name}")


def parameter_list(choose: Chooser, function: Function, *, defaults: bool) -> Node:
    declared: list[Text] = ["int n"]
    for p in function.parameters:
        text = _declaration(p)
        if p.has_default and defaults:
            text += " = note(9u)" if choose.has(Feature.EFFECTS) else " = bias"
        declared.append(optional(f", {text}", p.identity))
    return join(declared)


def for_each_parameter(function: Function, form: str) -> Node:
    """Repeat a form for the parameters after `n`. It may use `name` and `declared`."""
    parts = []
    for p in function.parameters:
        parts.append(optional(form.format(name=p.name, declared=_declaration(p)), p.identity))
    return join(parts)


def parameter_places(choose: Chooser, function: Function) -> list[Place]:
    places = []
    for p in function.parameters:
        if p.role == Role.POINTER:
            places.append(Place(p.name, f"(*{p.name})", UNSIGNED, shared=True))
        elif p.role in (Role.REFERENCE, Role.CONST_REFERENCE):
            places += places_of(p.name, p.type, writable=p.role == Role.REFERENCE, shared=True)
        else:
            # Now and then a parameter only looks invariant.
            changes = not p.is_const and (p.role == Role.VALUE or choose.chance(0.15))
            places += places_of(p.name, p.type, writable=changes)
    return places


def body(choose: Chooser, outer: Scope, calls: int, must_call: Function) -> Node:
    """Make a body that makes at most so many recursive calls each time it runs."""
    while True:
        scope = replace(outer, budget=Budget(calls)).nested()
        scope = scope.declaring(parameter_places(choose, scope.function))
        reduces = choose.has(Feature.REDUCTIONS) and scope.function.result == must_call.result
        text = (
            Reduction(choose, scope, must_call).body()
            if reduces
            else _general(choose, scope, must_call)
        )
        if must_call.name in scope.budget.called:
            return fill("{\n$}", text)


def leaf_body(choose: Chooser, outer: Scope) -> Node:
    """Make a body that calls no function of a cycle."""
    scope = outer.without_calls().nested()
    scope = scope.declaring(parameter_places(choose, scope.function))
    make = Statements(choose)
    statements, end = make.sequence(scope, 1, choose.rng.randint(0, 2))
    return fill("{ // Not recursive.\n$$$}", statements, make.observe(end), make.result(end))


def _general(choose: Chooser, scope: Scope, callee: Function) -> Node:
    make = Statements(choose)
    before, after = make.sequence(scope.without_calls(), 1, choose.pick([0, 0, 0, 1, 2]))
    scope = replace(after, cycle=scope.cycle, inner=scope.inner)
    base = make.result(scope.without_calls())
    guarded = choose.chance(0.25)
    end = scope.nested() if guarded else scope
    if choose.chance(0.8 if scope.is_deep else 0.3):
        scope.budget.left -= 1
        first, end = make.sequence(end, 2, choose.rng.randint(0, 2))
        scope.budget.left += 1
        call, end = make.certain_call(end, callee)
        rest, end = make.sequence(end, 2, choose.rng.randint(0, 3))
        main = join([first, call, rest])
    else:
        main, end = make.sequence(end, 2, choose.rng.randint(1, 5))
    traced = make.observe(end)
    falls_off = scope.function.result is None and choose.chance(0.6)
    if guarded:
        last = make.result(end) if choose.chance(0.5) else ""
        return fill("$if (n > 0) {\n$$$}\n$", before, main, traced, last, "" if falls_off else base)
    last = "" if falls_off else make.result(end)
    return fill("$if (n <= 0) {\n$}\n$$$", before, base, main, traced, last)
