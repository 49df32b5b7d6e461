# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Cycles through dispatchers, and through different instantiations of a template."""

from dataclasses import replace

from bodies import body, for_each_parameter, leaf_body, parameter_list, signature
from scope import Chooser, Function, Place, ScopeMaker
from tree import Node, fill, join
from values import UNSIGNED

_DISPATCHER = """template <int kValue> struct Tag { static constexpr U value = kValue; };
template <class F> __device__ decltype(auto) choose(U tag, F &&f) {
if (tag % 3u == 0u) return f(Tag<0>());
return tag % 3u == 1u ? f(Tag<1>()) : f(Tag<2>());
}
template <class F> __device__ decltype(auto) visit(U tag, F f) { return choose(tag + 1u, f); }
template <class F, class... Ts> __device__ decltype(auto) byTag(U tag, F f, Ts &&...all) {
switch (tag % 3u) {
case 0: return f.template operator()<Tag<0>>(static_cast<Ts &&>(all)...);
case 1: return f.template operator()<Tag<1>>(static_cast<Ts &&>(all)...);
default: return f.template operator()<Tag<2>>(static_cast<Ts &&>(all)...);
}
}
template <class... Fs> struct Overloaded : Fs... { using Fs::operator()...; };
template <class... Fs> Overloaded(Fs...) -> Overloaded<Fs...>;
"""


def _result(function: Function) -> str:
    return function.result.name if function.result else "void"


def _overloads(choose: Chooser, make_scope: ScopeMaker, calls: int) -> tuple[Node, Function]:
    """Make a generic lambda that calls one of three functions."""
    name = f"f{choose.suffix}"
    function = signature(choose, name, [f"{name}("])
    head, parameters = (
        f"__device__ {_result(function)}",
        parameter_list(choose, function, defaults=False),
    )
    parts = [fill(f"{head} {name}($);\n", parameters)]
    for tag in range(3):
        scope = make_scope(function, [function])
        is_leaf = tag != 0 and choose.chance(0.4)
        text = leaf_body(choose, scope) if is_leaf else body(choose, scope, calls, function)
        parts.append(fill(f"{head} g{choose.suffix}(Tag<{tag}>, $) $\n", parameters, text))
    count = choose.pick(["n", "n + 0"])
    closure = fill(
        f"[&](auto tag) {{ return g{choose.suffix}(tag, {count}$); }}",
        for_each_parameter(function, ", {name}"),
    )
    form = choose.pick(["return visit(U(n), $);", "auto call = $;\nreturn choose(U(n), call);"])
    return join([*parts, fill(f"{head} {name}($) {{\n{form}\n}}\n", parameters, closure)]), function


def _functor(choose: Chooser, make_scope: ScopeMaker, calls: int) -> tuple[Node, Function]:
    name = f"Visitor{choose.suffix}"
    objects = ["*this", f"{name}{{this->state + 1u}}"]
    function = signature(choose, "operator()", [f"byTag($, {each}, " for each in objects])
    const = choose.pick(["", " const"])
    state = Place("state", "state", UNSIGNED, writable=not const, shared=True)
    tag = Place("chosen", "U(K::value)", UNSIGNED, writable=False)
    text = fill(
        f"struct {name} {{\nU state;\ntemplate <class K>\n"
        f"__device__ {_result(function)} operator()($){const} $\n}};\n",
        parameter_list(choose, function, defaults=False),
        body(choose, make_scope(function, [function], state, tag), calls, function),
    )
    return text, replace(function, callees=(f"byTag(seed, {name}{{seed}}, ",))


def _lambdas(choose: Chooser, make_scope: ScopeMaker, calls: int) -> tuple[Node, Function]:
    name = f"f{choose.suffix}"
    function = signature(choose, name, [f"{name}("])
    lambdas = []
    for tag in range(3):
        scope = make_scope(function, [function])
        is_leaf = tag != 0 and choose.chance(0.4)
        text = leaf_body(choose, scope) if is_leaf else body(choose, scope, calls, function)
        lambdas.append(fill(f"[&](Tag<{tag}> tag) -> {_result(function)} $", text))
    head = f"__device__ {_result(function)} {name}($)"
    form = head + " {\nreturn visit(U(n), Overloaded{$,\n$,\n$});\n}\n"
    return fill(form, parameter_list(choose, function, defaults=False), *lambdas), function


def dispatcher_cycle(choose: Chooser, make_scope: ScopeMaker, calls: int) -> tuple[Node, Function]:
    text, function = choose.pick([_overloads, _functor, _lambdas])(choose, make_scope, calls)
    return join([_DISPATCHER, text]), function


def instance_cycle(choose: Chooser, make_scope: ScopeMaker, calls: int) -> tuple[Node, Function]:
    f, g = (name + choose.suffix for name in "fg")
    callees = [f"{f}<Byte, 2>(", f"{f}<Wide, 1>(", f"{g}("]
    function = signature(choose, f, callees)
    own = replace(function, callees=(*callees, f"{f}<K, 3 - kSide>(", f"{f}<K, kSide>("))
    size = Place("chosen", "U(sizeof(K) + kSide)", UNSIGNED, writable=False)
    head, parameters = (
        f"__device__ {_result(function)}",
        parameter_list(choose, function, defaults=False),
    )
    text = fill(
        f"{head} {g}($);\ntemplate <class K, int kSide>\n{head} {f}($) $\n{head} {g}($) $\n",
        parameters,
        parameters,
        body(choose, make_scope(own, [own], size), calls, own),
        parameters,
        body(choose, make_scope(function, [function]), calls, function),
    )
    return text, function
