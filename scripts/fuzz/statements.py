# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Random statements. Every loop has a counter that its body cannot change."""

from dataclasses import replace

import configurations
import pragmas
from declarations import declaration, new_name
from expressions import ARRAY_LENGTH, FullExpression
from features import Feature
from scope import Chooser, Function, Place, Scope, places_of
from tree import Node, Text, fill, join, optional, statement
from values import BOOL, OBJECT, UNSIGNED, Type


class Statements:
    def __init__(self, choose: Chooser) -> None:
        self.choose = choose

    def sequence(self, scope: Scope, depth: int, count: int) -> tuple[Node, Scope]:
        nodes = []
        for _ in range(count):
            if self.choose.chance(0.35):
                node, scope = declaration(self.choose, scope)
            else:
                node = self._statement(scope, depth)
            nodes.append(node)
        return join(nodes), scope

    def result(self, scope: Scope) -> Node:
        """Make a return statement that cannot be removed."""
        choose, type_ = self.choose, scope.function.result
        value = FullExpression(choose, scope)
        same = [f for f in scope.cycle if f.result == type_]
        if same and scope.can_call() and choose.has(Feature.TAIL_CALLS, 0.5):
            return fill("return $;\n", value.call(choose.pick(same)))
        if type_ is None:
            return fill("return;\n")
        if type_ == OBJECT:
            # Whether returning a variable copies it is up to the compiler.
            return fill("return Object($);\n", value.of(UNSIGNED))
        return fill("return $;\n", value.converted(type_))

    def certain_call(self, scope: Scope, callee: Function) -> tuple[Node, Scope]:
        """Make a call that no condition guards, so that the recursion does go deep."""
        value = FullExpression(self.choose, scope)
        call = value.call(callee)
        if callee.result is None:
            return statement("$;", call), scope
        name = self.choose.fresh("v")
        result = UNSIGNED.expression(callee.result.to_unsigned, call)
        text = statement(f"U {name} = $ - $;", value.of(UNSIGNED, 1), result)
        return text, scope.declaring([Place(name, name, UNSIGNED)])

    def observe(self, scope: Scope) -> Node:
        """Trace some variables, so that one restored wrongly shows."""
        if not self.choose.has(Feature.EFFECTS):
            return join([])
        places = [p for p in scope.places if self.choose.chance(0.25)]
        return join(statement(f"note({p.type.to_unsigned});", p.text) for p in places[-3:])

    def _value(self, scope: Scope, type_: Type = UNSIGNED, depth: int = 2) -> Node:
        return FullExpression(self.choose, scope, pure=self.choose.chance(0.2)).of(type_, depth)

    def _block(self, scope: Scope, depth: int, *declared: Place) -> Node:
        """Make a block that cannot redeclare what its statement's header declares."""
        scope = scope.nested().declaring(declared)
        body, scope = self.sequence(scope, depth - 1, self.choose.pick([1, 1, 2, 2, 3]))
        return fill("{\n$$}", body, self.observe(scope))

    def _branch(self, scope: Scope, depth: int, *declared: Place) -> Node:
        if self.choose.chance(0.75):
            return self._block(scope, depth, *declared)
        return fill("$;", self._action(scope.declaring(declared)))

    def _statement(self, scope: Scope, depth: int) -> Node:
        has, deeper = self.choose.has, depth > 0
        return self.choose.weighted(
            (7, lambda: statement("$;", self._action(scope))),
            (0.2 * bool(scope.cycle), lambda: statement("--n;")),
            (1.5 * has(Feature.EARLY_RETURNS), lambda: self._early_return(scope)),
            (3 * bool(scope.jumps), lambda: self._jump(scope)),
            (3 * deeper, lambda: self._if(scope, depth)),
            (0.5 * deeper, lambda: statement("$", self._block(scope, depth))),
            (0.5 * deeper * has(Feature.SHADOWING), lambda: self._shadow_count(scope, depth)),
            (3 * deeper * has(Feature.LOOPS), lambda: self._loop(scope, depth)),
            (3 * deeper * has(Feature.RANGE_FOR), lambda: self._range_for(scope, depth)),
            (2 * deeper * has(Feature.SWITCH), lambda: self._switch(scope, depth)),
            (2 * deeper * has(Feature.GOTO), lambda: self._labelled(scope, depth)),
            (3 * deeper * has(Feature.INITIALISERS), lambda: self._initialised(scope, depth)),
            (3 * deeper * has(Feature.IF_CONSTEXPR), lambda: self._if_constexpr(scope, depth)),
            (3 * deeper * has(Feature.CONDITIONALS), lambda: self._conditional(scope, depth)),
            (
                5 * deeper * scope.can_call() * has(Feature.LAMBDAS),
                lambda: self._lambda(scope, depth),
            ),
            (2 * deeper * has(Feature.MACROS), lambda: self._macro(scope, depth)),
        )

    def _action(self, scope: Scope) -> Node:
        choose = self.choose
        value = FullExpression(choose, scope)
        targets = [p for p in value.scope.places if p.writable]
        if not targets or choose.chance(0.4):
            return value.effect(2)
        target = choose.pick(targets)
        operator = choose.pick(["", *target.type.operators])
        if target.is_element and choose.chance(0.4):
            # The right side of an assignment runs first.
            form = f"{target.name}[$ % {ARRAY_LENGTH}] {operator}= $"
            return fill(form, value.of(UNSIGNED, 1), value.of(UNSIGNED))
        return fill(f"{target.text} {operator}= $", value.of(target.type))

    def _early_return(self, scope: Scope) -> Node:
        return statement("if ($) {\n$}", self._rarely(scope), self.result(scope))

    def _jump(self, scope: Scope) -> Node:
        return statement(f"if ($) {self.choose.pick(scope.jumps)};", self._rarely(scope))

    def _rarely(self, scope: Scope) -> Node:
        if scope.is_deep:
            return BOOL.expression("n % 1021 == 7")
        return BOOL.expression("($ % 4u == 1u)", self._value(scope, depth=1))

    def _if(self, scope: Scope, depth: int) -> Node:
        condition = self._value(scope, BOOL)
        if self.choose.chance(0.5):
            return statement("if ($) $", condition, self._branch(scope, depth))
        if self.choose.chance(0.8):
            branches = self._branch(scope, depth), self._branch(scope, depth)
            return statement("if ($) $$", condition, branches[0], _else(branches[1]))
        name = new_name(self.choose, scope.nested())
        place = Place(name, name, UNSIGNED)
        value = self._value(scope.hiding(name))
        branches = self._block(scope, depth, place), self._block(scope, depth, place)
        return statement(f"if (U {name} = $ % 3u) $$", value, branches[0], _else(branches[1]))

    def _shadow_count(self, scope: Scope, depth: int) -> Node:
        copy = self.choose.fresh("v")
        form = f"{{\nconst int {copy} = n;\n{{\nint n = {copy};\n$\n}}\n}}"
        return statement(form, self._block(scope, depth))

    def _loop(self, scope: Scope, depth: int) -> Node:
        choose = self.choose
        name = new_name(choose, scope.nested())
        counter = Place(name, name, UNSIGNED, writable=False)
        trips = choose.pick([1, 2, 2, 3])
        outside = scope.hiding(name)
        header = outside.declaring([counter]).repeated(trips + 1)
        # The counter changes in these conditions, so nothing else there reads it.
        blind = outside.repeated(trips + 1)

        def also(where: Scope) -> Node:
            if choose.chance(0.7):
                return join([])
            return optional(fill(" && $", self._value(where, BOOL, 1)))

        def body() -> Node:
            inside = outside.repeated(trips).with_jumps("break", "continue")
            return self._branch(inside, depth, counter)

        def for_loop() -> Node:
            start = fill("$ % 2u", self._value(outside)) if choose.chance(0.3) else "0"
            step = join([])
            if choose.chance(0.25):
                step = optional(fill(", $", FullExpression(choose, header).effect()))
            form = f"for (U {name} = $; {name} < {trips}$; ++{name}$) $"
            return statement(pragmas.loop_hint(choose) + form, start, also(header), step, body())

        start = f"{{\nU {name} = 0;\n"
        while_loop = start + f"while ({name}++ < {trips}$) $\n}}"
        do_loop = start + f"do $ while (++{name} < {trips}$);\n}}"
        endless = start + f"for (;;) {{\nif (++{name} > {trips}) break;\n$\n}}\n}}"
        return choose.weighted(
            (4, for_loop),
            (1, lambda: statement(while_loop, also(blind), body())),
            (1, lambda: statement(do_loop, body(), also(blind))),
            (0.5, lambda: statement(endless, body())),
        )

    def _range_for(self, scope: Scope, depth: int) -> Node:
        choose = self.choose
        name = choose.fresh("v")
        inside = scope.repeated(ARRAY_LENGTH).with_jumps("break", "continue")
        arrays = [p for p in scope.places if p.is_element]
        if arrays and choose.chance(0.7):
            array = choose.pick(arrays)
            element = replace(array, name=name, text=name, is_element=False)
            body = self._block(inside, depth, element)
            return statement(f"for (U &{name} : {array.name}) $", body)
        values = self._value(scope)
        body = self._block(inside, depth, Place(name, name, UNSIGNED))
        return statement(f"for (U {name} : tripleOf($)) $", values, body)

    def _switch(self, scope: Scope, depth: int, initialiser: Node | str = "") -> Node:
        choose = self.choose
        selector = self._value(scope)
        inside = scope.with_jumps("break")
        labels = choose.rng.sample(
            ["case 0", "case 1", "case 2", "default"], choose.pick([2, 3, 4])
        )
        cases = []
        for label in labels:
            body = statement("$", self._branch(inside, depth))
            end = statement("break;") if choose.chance(0.6) else ""
            cases.append(optional(fill(f"{label}:\n$$", body, end)))
        return statement("switch ($$ % 4u) {\n$;\n}", initialiser, selector, join(cases))

    def _labelled(self, scope: Scope, depth: int) -> Node:
        choose = self.choose
        label, counter = choose.fresh("label"), choose.fresh("v")
        twice = scope.repeated(2)

        def forward() -> Node:
            inside = scope.with_jumps(f"goto {label}", f"goto {label}")
            return statement(f"$\n{label}:;", self._block(inside, depth + 1))

        def backward() -> Node:
            form = f"{{\nU {counter} = 0;\n{label}:\n$\nif (++{counter} < 2) goto {label};\n}}"
            return statement(form, self._block(twice, depth))

        def into_loop() -> Node:
            inside = twice.with_jumps("break", "continue")
            form = (
                f"{{\nU {counter} = 0;\nif ($) goto {label};\n"
                f"for (; {counter} < 2; ++{counter}) {{\n$\n{label}:\n$\n}}\n}}"
            )
            condition = self._value(scope, BOOL, 1)
            return statement(
                form, condition, self._block(inside, depth), self._block(inside, depth)
            )

        return choose.weighted((2, forward), (1, backward), (1, into_loop))

    def _initialised(self, scope: Scope, depth: int) -> Node:
        name, type_ = self.choose.fresh("v"), self.choose.type()
        place = Place(name, name, type_)
        initialiser = fill(f"{type_.name} {name} = $; ", self._value(scope, type_))
        inside = scope.declaring([place])
        if self.choose.chance(0.4):
            return self._switch(inside, depth, initialiser)
        condition = self._value(inside, BOOL)
        branches = self._block(scope, depth, place), self._block(scope, depth, place)
        return statement("if ($$) $$", initialiser, condition, branches[0], _else(branches[1]))

    def _if_constexpr(self, scope: Scope, depth: int) -> Node:
        subject = "T" if self.choose.has(Feature.TEMPLATES) else self.choose.pick(["U", "Wide"])
        branches = self._block(scope, depth), self._block(scope, depth)
        return statement(
            f"if constexpr (sizeof({subject}) == 4) $$", branches[0], _else(branches[1])
        )

    def _conditional(self, scope: Scope, depth: int) -> Node:
        test = self.choose.pick(["#if 1", "#ifdef __CUDA_ARCH__", *configurations.TESTS])
        branches = [statement("$", self._block(scope, depth)) for _ in range(2)]
        return statement(f"{test}\n$#else\n$#endif", *branches)

    def _lambda(self, scope: Scope, depth: int) -> Node:
        """Make a lambda that may call the function around it, and call it."""
        choose = self.choose
        # The order in which a closure copies objects is up to the compiler.
        has_objects = choose.has(Feature.OBJECTS) or choose.has(Feature.ODD_OBJECTS)
        copies = not has_objects and not choose.has(Feature.SELF_PASSING) and choose.chance(0.3)
        calls = choose.pick([1, 2])
        result = choose.pick([None, UNSIGNED, choose.type()])
        inside = replace(
            scope.repeated(calls).nested(),
            function=replace(scope.function, result=result),
            # C++17 cannot capture a structured binding.
            places=tuple(p for p in scope.places if not p.is_binding),
            jumps=(),
        )
        name, type_ = new_name(choose, inside), choose.type()
        inside = inside.declaring(places_of(name, type_, writable=True))
        body, inside = self.sequence(inside, depth - 1, choose.pick([0, 1, 2]))
        head = "[=]($) mutable" if copies else "[&]($)"
        form = f"{head} -> {result.name if result else 'void'} {{\n$$}}"
        text = fill(form, f"{type_.name} {name}", body, self.result(inside))

        # A call may change any variable.
        shared = replace(scope, places=tuple(replace(p, shared=True) for p in scope.places))

        def call(callee: Text) -> Node:
            value = FullExpression(choose, shared)
            before, made = value.of(UNSIGNED, 1), fill("$($)", callee, value.of(type_, 1))
            if result is None:
                return statement("$;", made)
            use = "note(mix($, $));" if choose.has(Feature.EFFECTS) else "(void)($ + $);"
            return statement(use, before, fill(result.to_unsigned, made))

        if calls == 1 and choose.chance(0.5):
            return call(text)
        closure = choose.fresh("closure")
        uses = join(join([call(closure), self._statement(scope, 0)]) for _ in range(calls))
        return statement(f"{{\nauto {closure} = $;\n$}}", text, uses)

    def _macro(self, scope: Scope, depth: int) -> Node:
        type_ = scope.function.result
        if type_ and type_ != OBJECT and self.choose.chance(0.5):
            return statement("RETURN_IF($, $);", self._rarely(scope), self._value(scope, type_))
        name = self.choose.fresh("v")
        inside = scope.repeated(2).with_jumps("break", "continue")
        body = self._block(inside, depth, Place(name, name, UNSIGNED, writable=False))
        return statement(f"REPEAT({name}, 2) $", body)


def _else(branch: Node) -> Node:
    return optional(fill(" else $", branch))
