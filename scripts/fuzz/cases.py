# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""One test case: a cycle, and a function `enter` that calls it with a thread's seed."""

import random
import re
from dataclasses import dataclass, replace

import configurations
import dispatch
import lifetimes
import pragmas
from bodies import body, leaf_body, parameter_list, signature
from expressions import FullExpression
from features import Feature, Features, draw_features
from plain import PlainFunction
from scope import Budget, Chooser, Function, Place, Scope
from tree import Node, fill, join, optional, statement
from values import UNSIGNED

# Bounds the activations of a cycle for one call from outside.
_ACTIVATIONS = 1500

_SHAPES = {
    Feature.CONSTRUCTORS: lifetimes.constructor_cycle,
    Feature.DESTRUCTORS: lifetimes.destructor_cycle,
    Feature.DISPATCHERS: dispatch.dispatcher_cycle,
    Feature.INSTANCES: dispatch.instance_cycle,
}

_TEMPLATE = "template <class T>\n"
_KIND = "__device__ U kind() const { return 4u; }\n"
_OBJECTS = ["", "this->", "left->", "right->", "(*left).", "left->right->", "($ ? left : right)->"]


@dataclass(frozen=True)
class Case:
    seed: int
    features: Features
    text: Node

    @property
    def functions(self) -> int:
        """Count the recursive functions that it defines."""
        heads = r"^.*(?:\b(?:[fgh]|inner)\d*\(.*|~Node.*|: Base\(.*|operator\(.*|auto f = .*)\{$"
        return sum(
            "__device__" in h or "auto f" in h for h in re.findall(heads, str(self.text), re.M)
        )


def generate_case(seed: int, allowed: Features, forced: Features) -> Case:
    rng = random.Random(seed)
    features = draw_features(rng, allowed, forced)
    return Case(seed, features, _CaseWriter(Chooser(rng, features, str(seed))).write())


class _CaseWriter:
    def __init__(self, choose: Chooser) -> None:
        self.choose = choose
        self.suffix = choose.suffix
        self.is_deep = choose.has(Feature.DEEP_CHAINS)
        self.calls = 1 if self.is_deep else choose.pick([1, 2, 2, 3, 3, 4, 6, 9])
        self.is_template = choose.has(Feature.TEMPLATES)
        self.template = _TEMPLATE if self.is_template else ""
        self.arguments = "<T>" if self.is_template else ""
        self.qualifiers = "__device__"
        if choose.has(Feature.HOST_DEVICE):
            self.qualifiers = "__host__ __device__"
        if choose.has(Feature.CONSTEXPR):
            self.qualifiers = "__host__ __device__ constexpr"
        bias = Place(
            "bias",
            "bias" if self.qualifiers == "__device__" else "U(bias)",
            UNSIGNED,
            writable=False,
        )
        self.globals = [bias] if choose.has(Feature.SHADOWING, 0.6) else []
        self.inner: Function | None = None

    def write(self) -> Node:
        choose = self.choose
        on_device = self.qualifiers == "__device__"
        bias = "__device__ U bias = 11;\n" if on_device else "enum : U { bias = 11 };\n"
        inner = self._inner_cycle() if choose.has(Feature.NESTED_CYCLES) else ""
        if choose.has(Feature.PLAIN):
            function = PlainFunction(choose, f"f{self.suffix}")
            cycle, entry = function.definition(), function.entry()
        elif shape := next((make for f, make in _SHAPES.items() if f in choose.features), None):
            cycle, first = shape(choose, self._scope, self.calls)
            entry = self._first_call(first)
        elif choose.has(Feature.HANDLERS):
            cycle, entry = self._handler_cycle()
        elif choose.has(Feature.VIRTUAL):
            cycle, entry = self._virtual_cycle()
        elif choose.has(Feature.SELF_PASSING):
            cycle, entry = self._lambda_cycle()
        elif choose.has(Feature.MEMBERS):
            cycle, entry = self._member_cycle()
        else:
            cycle, entry = self._free_cycle()
        parts = [optional(bias)]
        if choose.has(Feature.CONFIGURATIONS):
            parts.append(configurations.definitions(choose))
        if choose.has(Feature.PRAGMAS):
            parts.append(pragmas.definitions(choose))
            entry = join([entry, statement("out = mix(out, $);", pragmas.state(choose))])
        return join([*parts, inner, cycle, self._enter(entry)])

    def _scope(self, function: Function, cycle: list[Function], *places: Place) -> Scope:
        visible = (*self.globals, *places)
        return Scope(function, Budget(0), visible, tuple(cycle), self.inner, is_deep=self.is_deep)

    def _head(self, function: Function, owner: str = "", *, defaults: bool = True) -> Node:
        result = function.result.name if function.result else "void"
        parameters = parameter_list(self.choose, function, defaults=defaults)
        return fill(f"{self.qualifiers} {result} {owner}{function.name}($)", parameters)

    def _free_function(self, name: str) -> Function:
        name += self.suffix
        callees = [f"{name}{self.arguments}("]
        if self.choose.has(Feature.MACROS):
            callees.append(f"CALL({name}{self.arguments}, ")
        return signature(self.choose, name, callees)

    def _inner_cycle(self) -> Node:
        function = self._free_function("inner")
        scope = replace(self._scope(function, [function]), is_deep=False)
        text = body(self.choose, scope, 2, function)
        self.inner = function
        return optional(fill(f"{self.template}$ $\n", self._head(function), text))

    def _free_cycle(self) -> tuple[Node, Node]:
        choose = self.choose
        names = ["f", "g", "h"][: choose.pick([2, 3]) if choose.has(Feature.MUTUAL) else 1]
        cycle = [self._free_function(name) for name in names]
        declared = len(cycle) > 1 or choose.chance(0.1)
        prefix = self.template + choose.pick(["", "", "static ", "inline "])
        parts = [fill(f"{prefix}$;\n", self._head(f)) for f in cycle if declared]
        for function, following in zip(cycle, cycle[1:] + cycle[:1], strict=True):
            text = body(choose, self._scope(function, cycle), self.calls, following)
            parts.append(fill(f"{prefix}$ $\n", self._head(function, defaults=not declared), text))
        return join(parts), self._first_call(cycle[0])

    def _member_cycle(self) -> tuple[Node, Node]:
        choose = self.choose
        name = f"f{self.suffix}"
        callees = [f"{target}{name}(" for target in _OBJECTS]
        if choose.has(Feature.TEMPORARIES):
            callees.append(f"Tree{{7u, right, left}}.{name}(")
        function = signature(choose, name, callees)
        const = " const" if choose.has(Feature.CONST, 0.5) else ""
        member = Place("value", "value", UNSIGNED, writable=not const, shared=True)
        text = body(choose, self._scope(function, [function], member), self.calls, function)
        start = f"{self.template}struct Tree {{\nU value;\nTree *left, *right;\n"
        if choose.chance(0.7):
            cycle = fill(f"{start}${const} $\n}};\n", self._head(function), text)
        else:
            outside = self._head(function, f"Tree{self.arguments}::", defaults=False)
            form = f"{start}${const};\n}};\n{self.template}${const} $\n"
            cycle = fill(form, self._head(function), outside, text)
        tree = f"Tree{self.arguments}"
        build = (
            f"{tree} t[3] = {{{{seed}}, {{2u}}, {{3u}}}};\n"
            "for (int i = 0; i < 3; ++i) t[i].left = &t[(i + 1) % 3], t[i].right = &t[i / 2];\n"
        )
        call = self._first_call(replace(function, callees=(f"t[0].{name}(",)))
        return cycle, fill(f"{build}$out = mix(out, t[0].value + t[1].value + t[2].value);\n", call)

    def _virtual_cycle(self) -> tuple[Node, Node]:
        choose, arguments = self.choose, self.arguments
        callees = ["this->f(", "this->left->f(", "this->right->f(", "this->left->right->f("]
        function = signature(choose, "f", callees)
        member = Place("this", "this->value", UNSIGNED, shared=True)
        parts = [
            fill(
                f"{self.template}struct Shape {{\nU value = 1;\nShape *left, *right;\n"
                "virtual $ = 0;\n};\n",
                self._head(function),
            )
        ]
        leaves = choose.pick(["", "", "B", "C", "BC", "BC"])
        for name, base in [("A", "Shape"), ("B", choose.pick(["Shape", "A"])), ("C", "Shape")]:
            own = replace(function, callees=(*callees, *[f"A{arguments}::f("] * 2 * (base == "A")))
            scope = self._scope(own, [own], member)
            # A class that makes one call is a wrapper, which lists treat apart.
            calls = choose.pick([1, self.calls])
            text = leaf_body(choose, scope) if name in leaves else body(choose, scope, calls, own)
            bases = "Padding, " * (base == "Shape" and choose.chance(0.3)) + base + arguments
            is_abstract = name == "C" and not self.is_template and choose.chance(0.4)
            pure = "virtual __device__ U kind() const = 0;\n" * is_abstract
            form = f"{self.template}struct {name} : {bases} {{\n{pure}$ override $\n}};\n"
            parts.append(fill(form, self._head(function), text))
        parts.append(fill(f"{self.template}struct D : C{arguments} {{\n{_KIND}}};\n"))
        build = (
            f"A{arguments} a;\nB{arguments} b;\nD{arguments} c;\n"
            "a.left = c.right = &b;\nb.left = a.right = &c;\nc.left = b.right = &a;\n"
        )
        build += "a.left = &a;\n" * ("B" in leaves)
        call = self._first_call(replace(function, callees=("a.left->f(",)))
        return join(parts), fill(f"{build}$out = mix(out, a.value + b.value + c.value);\n", call)

    def _handler_cycle(self) -> tuple[Node, Node]:
        choose = self.choose
        names = [name + self.suffix for name in "fgh"[: choose.pick([1, 2, 3, 3])]]
        # The tag keeps other cases' functions out of the cycle.
        pointers = ["handler(0)", "(*handler(1))", "handler($ ? 2 : 0)", "first", names[0]]
        function = signature(choose, "f", [f"{pointer}(Tag(), " for pointer in pointers])
        result = function.result.name if function.result else "void"
        parameters = parameter_list(choose, function, defaults=False)
        form = (
            f"struct Tag {{}};\nusing Handler = {result}(Tag, $);\n"
            f"__device__ Handler *handler(int index);\n__device__ {result} {names[0]}(Tag, $);\n"
            f"__device__ Handler *first = {names[0]};\n"
        )
        parts = [fill(form, parameters, parameters)]
        for name in names:
            scope = self._scope(function, [function])
            is_leaf = name != names[0] and choose.chance(0.3)
            text = (
                leaf_body(choose, scope) if is_leaf else body(choose, scope, self.calls, function)
            )
            parts.append(fill(f"__device__ {result} {name}(Tag, $) $\n", parameters, text))
        table = (
            f"__device__ Handler *table[] = {{{', '.join(names)}}};\n"
            f"__device__ Handler *handler(int i) {{ return table[(i + 1) % {len(names)}]; }}\n"
        )
        return join([*parts, fill(table)]), self._first_call(function)

    def _lambda_cycle(self) -> tuple[Node, Node]:
        function = signature(self.choose, "f", ["self(self, "])
        captured = Place("out", "out", UNSIGNED, shared=True)
        text = body(self.choose, self._scope(function, [function], captured), self.calls, function)
        result = function.result.name if function.result else "void"
        parameters = parameter_list(self.choose, function, defaults=True)
        call = self._first_call(replace(function, callees=("f(f, ",)))
        form = f"auto f = [&](auto &self, $) -> {result} $;\n$"
        return join([]), fill(form, parameters, text, call)

    def _first_call(self, function: Function) -> Node:
        calls, most = self.calls, _ACTIVATIONS
        if self.choose.has(Feature.CONSTRUCTORS) or self.choose.has(Feature.DESTRUCTORS):
            # Initialisers make calls too, and the device's heap is slow.
            calls, most = calls + 2, most // 10
        levels = max(d for d in range(1, 13) if calls**d <= most)
        depth = "kDeep" if self.is_deep else configurations.depth(self.choose, levels)
        places = (
            Place("seed", "seed", UNSIGNED, writable=False),
            Place("cell", "cell", UNSIGNED, shared=True),
        )
        scope = Scope(replace(function, name=""), Budget(0), places)
        call = FullExpression(self.choose, scope).call(function, 1, "n")
        start = f"const int n = small ? 1 : {depth} - int(seed % 3u);\n"
        if not self.choose.has(Feature.CONSTEXPR):
            start = start.replace("small ? 1 : ", "")
        if function.result is None:
            return fill(f"{start}$;\n", call)
        return fill(f"{start}U got = {function.result.to_unsigned};\nout += got;\n", call)

    def _enter(self, entry: Node) -> Node:
        is_constexpr = self.choose.has(Feature.CONSTEXPR)
        small = ", bool small = false" if is_constexpr else ""
        run = fill(
            f"{self.template}{self.qualifiers} U run(U seed{small}) {{\n"
            "U out = 0, cell = seed;\n$return mix(out, cell);\n}\n",
            entry,
        )
        instances = ["<U>", "<Wide>", "<Byte>"] if self.is_template else [""]
        if self.is_template and self.choose.has(Feature.PLAIN):
            instances.pop(self.choose.rng.randrange(3))
        calls = [statement(f"out = mix(out, run{each}(seed));") for each in instances]
        if is_constexpr:
            folded = f"constexpr U folded = run{instances[0]}(5u, true);"
            calls.append(statement(f"{folded}\nout += folded;"))
        return fill(
            "$struct Case {\nstatic __device__ U enter(U seed) {\n"
            "U out = 0;\n$return out;\n}\n};\n",
            run,
            join(calls),
        )
