# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Random local declarations. Each returns its text and the scope after it."""

from dataclasses import replace

import implicit
import pragmas
import promotions
from expressions import ARRAY_LENGTH, FullExpression
from features import Feature
from scope import Chooser, Place, Scope, places_of
from tree import Node, statement
from values import BYTE, OBJECT, PAIR, UNSIGNED

Declared = tuple[Node, Scope]

# Names that a rewriter might like for its own variables.
_TEMPTING = ["stack", "frame", "result", "state", "step", "depth", "resume", "top", "self_"]


def new_name(choose: Chooser, scope: Scope) -> str:
    if choose.has(Feature.SHADOWING, 0.6):
        visible = [p.name for p in scope.places if p.name != "this"]
        names = [n for n in visible * 2 + _TEMPTING if n not in scope.taken]
        if names:
            return choose.pick(names)
    return choose.fresh("v")


def declaration(choose: Chooser, scope: Scope) -> Declared:
    name = new_name(choose, scope)
    # A name is in scope in its own initialiser, which must not read it.
    scope = scope.hiding(name)
    has = choose.has
    return choose.weighted(
        (5, lambda: _variable(choose, scope, name)),
        (1, lambda: _two_variables(choose, scope, name)),
        (2 * has(Feature.ARRAYS), lambda: _array(choose, scope, name)),
        (2 * has(Feature.TEMPORARIES), lambda: _temporary(choose, scope, name)),
        (has(Feature.REFERENCES), lambda: _alias(choose, scope, name, "U &$ = $;", name)),
        (has(Feature.POINTERS), lambda: _alias(choose, scope, name, "U *$ = &$;", f"*{name}")),
        (3 * has(Feature.BINDINGS), lambda: _binding(choose, scope, name)),
        (3 * has(Feature.STATICS), lambda: _static(scope, name)),
        (3 * has(Feature.LOCAL_TYPES), lambda: _local_type(choose, scope, name)),
        (4 * has(Feature.ODD_OBJECTS), lambda: _odd_object(choose, scope, name)),
        (2 * has(Feature.ALIASES), lambda: _constant_alias(choose, scope, name)),
        (3 * has(Feature.BIT_FIELDS), lambda: _bit_fields(choose, scope, name)),
        (3 * has(Feature.IMPLICIT_CODE), lambda: _implicit(choose, scope)),
        (4 * has(Feature.PRAGMAS), lambda: _under_pragma(choose, scope, name)),
        (2 * has(Feature.LAMBDAS), lambda: _lambda(choose, scope)),
    )


def _variable(choose: Chooser, scope: Scope, name: str) -> Declared:
    type_ = choose.type()
    is_const = choose.has(Feature.CONST, 0.4)
    value = FullExpression(choose, scope)
    prefix = "const " if is_const else ""
    late = not is_const and type_ != OBJECT and not choose.has(Feature.CONSTEXPR)
    text = choose.weighted(
        (5, lambda: statement(f"{prefix}{type_.name} {name} = $;", value.converted(type_))),
        (1, lambda: statement(f"{prefix}auto {name} = {type_.name}($);", value.of(type_))),
        (1, lambda: statement(f"{prefix}{type_.name} {name}{{$}};", value.of(type_))),
        (late, lambda: statement(f"{type_.name} {name};\n{name} = $;", value.of(type_))),
        (0.3 * late * type_.is_integer, lambda: statement(f"{type_.name} {name};\n{name} = {{}};")),
    )
    return text, scope.declaring(places_of(name, type_, writable=not is_const))


def _two_variables(choose: Chooser, scope: Scope, name: str) -> Declared:
    first = FullExpression(choose, scope).of(UNSIGNED)
    scope = scope.declaring([Place(name, name, UNSIGNED)])
    other = choose.fresh("v")
    second = FullExpression(choose, scope).of(UNSIGNED)
    text = statement(f"U {name} = $, {other} = $;", first, second)
    return text, scope.declaring([Place(other, other, UNSIGNED)])


def _array(choose: Chooser, scope: Scope, name: str) -> Declared:
    value = FullExpression(choose, scope)
    items = [value.of(UNSIGNED, 1) for _ in range(choose.rng.randint(0, ARRAY_LENGTH))]
    text = statement(f"U {name}[{ARRAY_LENGTH}] = {{{', '.join('$' * len(items))}}};", *items)
    first = Place(name, f"{name}[0]", UNSIGNED, is_element=True)
    elements = [replace(first, text=f"{name}[{i}]") for i in range(ARRAY_LENGTH)]
    return text, scope.declaring(elements)


def _temporary(choose: Chooser, scope: Scope, name: str) -> Declared:
    type_ = choose.type()
    is_const = choose.chance(0.7)
    declarator = f"const {type_.name} &{name}" if is_const else f"{type_.name} &&{name}"
    text = statement(f"{declarator} = {type_.name}($);", FullExpression(choose, scope).of(type_))
    return text, scope.declaring(places_of(name, type_, writable=not is_const))


def _alias(choose: Chooser, scope: Scope, name: str, form: str, use: str) -> Declared:
    targets = [p for p in scope.places if p.type == UNSIGNED and p.writable]
    if not targets:
        return _variable(choose, scope, name)
    target = choose.pick(targets)
    text = use if use == name else f"({use})"
    alias = replace(target, name=name, text=text, is_element=False, is_binding=False)
    return statement(form, name, target.text), scope.declaring([alias])


def _constant_alias(choose: Chooser, scope: Scope, name: str) -> Declared:
    targets = [p for p in scope.places if p.writable]
    if not targets:
        return _variable(choose, scope, name)
    target = choose.pick(targets)
    # Reads go through `peek`, as it changes with its target.
    alias = Place(name, name, target.type, writable=False, shared=True, root=target.root)
    text = statement(f"const {target.type.name} &{name} = {target.text};")
    return text, scope.declaring([alias])


def _bit_fields(choose: Chooser, scope: Scope, name: str) -> Declared:
    """Change a bit-field beside an operand that cannot see it."""
    owner, field = choose.fresh("v"), choose.pick(promotions.FIELDS)
    type_ = "BitFields<T>" if choose.has(Feature.TEMPLATES) else "Fields"
    value = FullExpression(choose, scope)
    changed = promotions.changed(choose, f"{owner}.{field}", lambda: value.of(UNSIGNED, 1))
    used = promotions.signed(choose, changed, value.of(UNSIGNED))
    text = statement(f"{type_} {owner} = {{U(n) % 32u, 77u, -3}};\nU {name} = $;", used)
    whole = Place(owner, f"{owner}.all()", UNSIGNED, writable=False)
    return text, scope.declaring([whole, Place(name, name, UNSIGNED)])


def _around(choose: Chooser, scope: Scope, form: str) -> Declared:
    operands = [FullExpression(choose, scope).of(UNSIGNED) for _ in range(form.count("$"))]
    return statement(form, *operands), scope


def _implicit(choose: Chooser, scope: Scope) -> Declared:
    return _around(choose, scope, implicit.named(choose, choose.pick(implicit.STATEMENTS)))


def _under_pragma(choose: Chooser, scope: Scope, name: str) -> Declared:
    text, scope = _around(choose, scope, pragmas.declaration(choose, name))
    return text, scope.declaring([Place(name, name, UNSIGNED)])


def _binding(choose: Chooser, scope: Scope, name: str) -> Declared:
    other = choose.fresh("v")
    value = FullExpression(choose, scope).of(PAIR)
    specifier = choose.pick(["auto ", "auto &&"])
    text = statement(f"{specifier}[{name}, {other}] = Pair($);", value)
    bound = [Place(name, name, UNSIGNED), Place(other, other, BYTE)]
    return text, scope.declaring([replace(p, is_binding=True) for p in bound])


def _static(scope: Scope, name: str) -> Declared:
    place = Place(name, f"{name}[thread()]", UNSIGNED, shared=True)
    return statement(f"static U {name}[kThreads];\n++{place.text};"), scope.declaring([place])


def _local_type(choose: Chooser, scope: Scope, name: str) -> Declared:
    local = choose.fresh("Local")
    if choose.chance(0.3):
        return _reused_names(choose, scope, name)
    form, use = choose.pick(
        [
            (f"struct {local} {{ U field; }};\n{local} {name} = {{$}};", f"{name}.field"),
            (f"using {local} = U;\n{local} {name} = $;", name),
            (f"enum {{ {local} = 5 }};\nU {name} = {local} + $;", name),
            (f"union {{ U field; Byte low; }} {name} = {{$}};", f"{name}.field"),
            (f"union {{ U {name} = 0; Byte low{local}; }};\n{name} = $;", name),
        ]
    )
    text = statement(form, FullExpression(choose, scope).of(UNSIGNED))
    # No lambda can capture a member of an anonymous union.
    return text, scope.declaring([Place(name, use, UNSIGNED, is_binding="};\n" in form)])


def _reused_names(choose: Chooser, scope: Scope, name: str) -> Declared:
    """Declare an alias and a constant whose names other blocks use too."""
    type_, size = choose.pick(["U", "Byte", "Wide"]), choose.rng.randint(1, 3)
    form = (
        f"U {name} = 0;\n{{\nusing Cell = {type_};\nconstexpr U kCells = {size};\n"
        f"Cell cells[kCells] = {{Cell(n * 77)}};\nU {name}Value = $;\n"
        f"{name} = {name}Value + U(cells[0] + sizeof cells);\n}}"
    )
    text = statement(form, FullExpression(choose, scope).of(UNSIGNED))
    return text, scope.declaring([Place(name, name, UNSIGNED)])


def _odd_object(choose: Chooser, scope: Scope, name: str) -> Declared:
    other = choose.fresh("v")
    form, use = choose.pick(
        [
            (f"Owner {other}(($));\nOwner {name}(static_cast<Owner &&>({other}));", ".held.get()"),
            (f"Aligned {name} = {{$}};", ".get()"),
        ]
    )
    text = statement(form, FullExpression(choose, scope).of(UNSIGNED))
    return text, scope.declaring([Place(name, f"U({name}{use})", UNSIGNED, writable=False)])


def _lambda(choose: Chooser, scope: Scope) -> Declared:
    name, argument = choose.fresh("closure"), choose.fresh("v")
    # C++17 cannot capture a structured binding.
    captured = tuple(p for p in scope.places if not p.is_binding)
    inside = replace(scope, places=captured).declaring([Place(argument, argument, UNSIGNED)])
    body = FullExpression(choose, inside, pure=True).of(UNSIGNED)
    capture = choose.pick(["&", "&" if choose.has(Feature.ODD_OBJECTS) else "="])
    text = statement(f"auto {name} = [{capture}](U {argument}) -> U {{ return $; }};", body)
    return text, replace(scope, lambdas=(*scope.lambdas, name))
