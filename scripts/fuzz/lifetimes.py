# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Cycles through constructors and destructors. A call makes an object and deletes it."""

from dataclasses import replace

from bodies import body, for_each_parameter, parameter_list, parameter_places, signature
from expressions import FullExpression
from scope import Budget, Chooser, Function, Place, Role, Scope, ScopeMaker
from tree import Node, fill, join, optional
from values import BOOL, PAIR, UNSIGNED

_BASE = """struct Base {
__device__ Base() { note(kind()); }
__device__ virtual U kind() const { return 1u; }
__device__ virtual ~Base() { note(kind() + 10u); }
};
"""
_PLAIN = (BOOL, PAIR, UNSIGNED)
_KIND = "__device__ U kind() const override { return 2u; }\n"
_LINK = """struct Member {
U value;
__device__ ~Member() { note(value); }
};
template <class T> struct Link {
__device__ ~Link() { note(20u); delete held; }
T *held = nullptr;
};
"""


def _function(choose: Chooser, callees: list[str]) -> Function:
    return replace(signature(choose, "Node", callees), result=None)


def _initialiser(choose: Chooser, scope: Scope, name: str) -> Node:
    scope = replace(scope, budget=Budget(choose.pick([0, 1, 1])))
    value = FullExpression(choose, scope.declaring(parameter_places(choose, scope.function)))
    return optional(fill(f", {name}(n > 0 ? $ : 1u)", value.of(UNSIGNED)))


def constructor_cycle(choose: Chooser, make_scope: ScopeMaker, calls: int) -> tuple[Node, Function]:
    name = f"Node{choose.suffix}"
    function = _function(choose, [f"delete new {name}("])
    first, second = (Place(each, each, UNSIGNED) for each in ("first", "second"))
    initialisers = join([
        _initialiser(choose, make_scope(function, [function]), "first"),
        _initialiser(choose, make_scope(function, [function], first), "second"),
    ])  # fmt: skip
    scope = make_scope(function, [function], *(replace(p, shared=True) for p in (first, second)))
    text = fill("{ note(kind()); $ }", body(choose, scope, calls, function))
    head = fill(f"{name}($)", parameter_list(choose, function, defaults=False))
    start = (
        f"{_BASE}struct {name} : Base {{\n{_KIND}Object object{{5u}};\nU first = 0, second = 0;\n"
    )
    if choose.chance(0.5):
        form = f"{start}__device__ $ : Base()$ $\n}};\n"
        return fill(form, head, initialisers, text), function
    form = f"{start}__device__ $;\n}};\n__device__ {name}::$ : Base()$ $\n"
    return fill(form, head, head, initialisers, text), function


def destructor_cycle(choose: Chooser, make_scope: ScopeMaker, calls: int) -> tuple[Node, Function]:
    name = f"Node{choose.suffix}"
    is_virtual, has_subclass = choose.chance(0.5), choose.chance(0.3)
    made = f"new {'Subclass' if has_subclass else name}("
    function = _function(choose, [f"delete {'(Base *)' * is_virtual}{made}"])
    # A member cannot refer to its constructor's argument, or be built from one that only moves.
    kept = [p for p in function.parameters if p.role != Role.CONST_REFERENCE and p.type in _PLAIN]
    entry = function = replace(function, parameters=tuple(kept))
    # An object that outlives the statement must refer to nothing.
    owns = all(p.role in (Role.VALUE, Role.INVARIANT, Role.COUNTER) for p in function.parameters)
    if owns:
        function = replace(function, callees=(*function.callees, "this->adopt("))
    held = "Base" if is_virtual else "Subclass" if has_subclass else name
    parameters = parameter_list(choose, function, defaults=False)
    arguments = for_each_parameter(function, ", {name}")
    kind = _KIND * is_virtual
    text = fill(
        f"{_BASE}{_LINK}struct Subclass;\nstruct {name}{' : Base' * is_virtual} {{\n{kind}"
        f"Member member{{5u}};\nLink<{held}> link;\nint n;\n$__device__ {name}($) : n(n)$ {{}}\n"
        f"__device__ void adopt($);\n__device__ ~{name}();\n}};\n"
        f"struct Subclass : {name} {{\n__device__ Subclass($) : {name}(n$) {{}}\n"
        f"{kind.replace('2u', '3u')}Member own{{6u}};\n}};\n"
        f"__device__ void {name}::adopt($) {{\n"
        f"{held} *old = link.held;\nlink.held = {made}n$);\ndelete old;\n}}\n"
        f"__device__ {name}::~{name}() {{\n{'note(kind());' * is_virtual}\n"
        "int n = this->n;\n$$\n}\n",
        for_each_parameter(function, "{declared};\n"),
        parameters,
        for_each_parameter(function, ", {name}({name})"),
        parameters,
        parameters,
        arguments,
        parameters,
        arguments,
        for_each_parameter(function, "{declared} = this->{name};\n"),
        body(choose, make_scope(function, [function]), calls, function),
    )
    return text, entry
