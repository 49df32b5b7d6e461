# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Small functions of plain arithmetic, which the optimising passes can see through.

They have the shapes that those passes look for, and near misses: mixed widths, arguments that
read what a call writes, and names that mean two things. Many have no traced effect at all.
Memory is read only where no call can change it in the same expression.
"""

from descents import INTEGERS, NARROW, WIDE_SIGNED, WRAPPING, Extra, descent
from features import Feature
from scope import Chooser
from tree import Node, Text, fill, join, optional, statement

_ACTIVATIONS = 800


class PlainFunction:
    def __init__(self, choose: Chooser, name: str) -> None:
        pick = choose.pick
        self.choose = choose
        self.name = name
        self.calls = pick([1, 2, 2, 2, 3, 4])
        levels = max(d for d in range(1, 12) if self.calls**d <= _ACTIVATIONS)
        self.descent = descent(choose, levels)
        self.result = pick(["void"] * 6 + ["bool"] * 3 + ["int", "U"] * 2 + INTEGERS + ["U &"])
        self.writes = self.result in ("void", "U &") or choose.chance(0.35)
        self.traces = choose.has(Feature.EFFECTS, 0.4)
        # Other lanes can take the calls of a function that follows no pointer.
        self.takes_memory = self.writes or choose.chance(0.5)
        self.has_pack = choose.has(Feature.PACKS)
        types = [*INTEGERS, "int", "U", "bool", "bool", "float"]
        self.extras = [Extra(pick(types), name) for name in "abc"[: pick([0, 1, 1, 2, 3])]]
        self.operator = pick(["+"] * 5 + ["*", "&", "|", "^", "-", "min", "max", "least", "?"])
        if self.result == "bool":
            self.operator = pick(["&&", "&&", "||", "||", "|", "&", "^", "+"])
        # Each is of type U, and visible in the text being made.
        self.numbers = [f"U({self.descent.name})", *(e.unsigned for e in self.extras), "U(bias)"]
        self.numbers += ["(1u + ... + U(rest))"] * self.has_pack

    def definition(self) -> Node:
        const = "" if self.writes else self.choose.pick(["const ", ""])
        declared = [self.descent.parameters, *(f"{e.type} {e.name}" for e in self.extras)]
        declared += [f"{const}U *memory"] * self.takes_memory + ["Rest... rest"] * self.has_pack
        table = "__device__ U memory[4] = {5u, 9u, 7u, 1u};\n" * (not self.takes_memory)
        template = "template <class... Rest>\n" * self.has_pack
        head = f"{template}__device__ {self.result} {self.name}({', '.join(declared)})"
        return fill(f"{table}{head} {{\n$}}\n", self._body())

    def entry(self) -> Node:
        calls = []
        for _ in range(self.choose.pick([1, 1, 2])):
            arguments = [self.choose.pick(self.descent.starts)]
            arguments += [e.start(self.choose) for e in self.extras]
            arguments += ["memory"] * self.takes_memory + ["seed", "Byte(3)"] * self.has_pack
            call = f"{self.name}({', '.join(arguments)})"
            use = "$;" if self.result == "void" else "out = mix(out, fold($));"
            calls.append(statement(use, call))
        start = "U memory[4] = {seed, seed >> 3, 7u, 1u};\n"
        return fill(f"{start}$for (U word : memory) out = mix(out, word);\n", join(calls))

    def _body(self) -> Node:
        choose, is_done = self.choose, self.descent.is_done
        before, base = self._effect(0.15), self._base()
        second: Node | str = ""
        if choose.chance(0.2):
            second = statement("if ($) {\n$}", self._condition(), self._base())
        rest = join([second, self.descent.prelude, self._shadow(), self._recursion()])
        if self.result == "void" and choose.chance(0.25):
            return fill(f"$if (!({is_done})) {{\n$}}\n$", before, rest, self._effect(0.3))
        return fill(
            choose.pick(
                [f"$if ({is_done}) {{\n$}}\n$"] * 3 + [f"$if ({is_done}) {{\n$}} else {{\n$}}\n"]
            ),
            before,
            base,
            rest,
        )

    def _base(self) -> Node:
        if self.result == "void":
            return fill("$return;\n", self._effect(0.5))
        if self.result == "U &":
            return fill("return memory[$ & 3u];\n", self._number())
        return fill("$return $;\n", self._effect(0.15), self._term(reads=True))

    def _shadow(self) -> Text:
        """Hide the global that the base case may have read."""
        if not self.choose.has(Feature.SHADOWING):
            return ""
        return statement(f"U bias = {self.numbers[0]} + 2u;")

    def _number(self, *, reads: bool = False) -> Node:
        pick = self.choose.pick
        numbers = self.numbers + ["memory[0]", "memory[3]"] * (reads or not self.writes)
        form = pick(["{}", "{}", "({} + {})", "({} ^ {})", "({} * 3u + 1u)", "({} >> 1)", "5u"])
        return Node((form.format(pick(numbers), pick(numbers)),), "number", "1u")

    def _condition(self) -> Node:
        flags = [e.name for e in self.extras if e.type == "bool"]
        if flags and self.choose.chance(0.3):
            return fill(self.choose.pick(flags))
        form = self.choose.pick(["$ % 5u == 1u", "($ & 3u) == 2u"])
        return fill(form, self._number(reads=True))

    def _term(self, *, reads: bool = False) -> Node:
        """Make an operand to combine with results, not always of their type."""
        choose, number = self.choose, self._number(reads=reads)
        if self.traces and choose.chance(0.3):
            number = fill("note($)", number)
        if self.result == "bool":
            return fill(choose.pick(["($ % 7u == 1u)", "($ % 7u != 1u)"]), number)
        if self.operator == "*" and self.result not in WRAPPING:
            return fill("(int($ & 2u) - 1)" if self.result in WIDE_SIGNED else "($ | 1u)", number)
        forms = ["1", "(int($ % 200u) - 100)", "($ % 9u)", "Byte($)"]
        forms += ["(short($ % 99u) - 9LL)"] * (self.operator != "*")
        forms += ["$", "widen($)"] * (self.result not in WIDE_SIGNED)
        form = choose.pick(forms)
        return fill(form, number) if "$" in form else fill(form)

    def _effect(self, chance: float) -> Text:
        forms = ["note($);"] * self.traces
        forms += [f"memory[{i}] = memory[{i}] * 3u + $;" for i in range(4)] * self.writes
        if not forms or not self.choose.chance(chance):
            return ""
        return statement(self.choose.pick(forms), self._number(reads=True))

    def _call(self) -> Node:
        choose = self.choose
        pack = choose.pick(["rest...", "Rest(rest * 3u + 1u)..."]) if self.has_pack else ""
        arguments = [choose.pick(self.descent.children)]
        arguments += [e.next(choose, self.extras) for e in self.extras]
        arguments += ["memory"] * self.takes_memory + [pack] * self.has_pack
        return fill(f"{self.name}({', '.join(arguments)})")

    def _combine(self, left: Text, right: Text) -> Node:
        operator, result = self.operator, self.result
        if operator != "*" and result != "bool" and self.choose.chance(0.1):
            operator = self.choose.pick(["+", "^", "-", "|"])
        if operator in ("min", "max"):
            type_ = "int" if result in NARROW else result
            return fill(f"{operator}(({type_})($), ({type_})($))", left, right)
        if operator in ("least", "?"):
            return fill(f"{self.choose.pick(['least', 'most'])}<{result}>($, $)", left, right)
        if operator == "*" and result in NARROW:
            return fill("(1u * $ * $)", left, right)
        return fill(f"($ {operator} $)", left, right)

    def _recursion(self) -> Node:
        if self.result == "void":
            return self.choose.weighted((3, self._void_calls), (1, self._loop))
        if self.result == "U &":
            return self._references()
        return self.choose.weighted((4, self._expression), (2, self._locals), (4, self._loop))

    def _void_calls(self) -> Node:
        choose = self.choose
        parts = [self._effect(0.8)]
        for index in range(self.calls):
            call = self._call()
            if choose.chance(0.3):
                call = fill("if ($) $", self._condition(), call)
            parts += [statement("$;", call), self._effect(0.1 if index == 0 else 0.2)]
        return join(parts)

    def _references(self) -> Node:
        updates = [
            statement("$ += $;", self._call(), self._number()) for _ in range(self.calls - 1)
        ]
        last = self.choose.pick(["return $;\n", "U &found = $;\nreturn ++found;\n"])
        return join([*updates, fill(last, self._call())])

    def _expression(self) -> Node:
        operands: list[Text] = [self._call() for _ in range(self.calls)]
        operands += [self._term() for _ in range(self.choose.pick([0, 1, 1, 2]))]
        self.choose.rng.shuffle(operands)
        text = operands[0]
        for operand in operands[1:]:
            pair = (text, operand) if self.choose.chance(0.8) else (operand, text)
            text = self._combine(*pair)
        return fill("$return $;\n", self._effect(0.4), text)

    def _accumulator_type(self) -> str:
        if self.choose.chance(0.75) or self.operator == "*":
            return self.result
        # A value of another wide type may be too large to add to a signed one.
        return self.choose.pick([*NARROW, "bool", *WRAPPING * (self.result not in WIDE_SIGNED)])

    def _locals(self) -> Node:
        """Keep results, and small values, across the calls."""
        choose = self.choose
        parts: list[Text] = []
        for name in ["x", "y", "z"][: choose.pick([0, 0, 1, 3])]:
            type_ = choose.pick(["bool", "bool", *NARROW, "U"])
            parts.append(f"{type_} {name} = ({type_})({self._number(reads=True)} % 300u);\n")
            self.numbers.append(f"U({name})")
        text: Text = self._term()
        for index in range(self.calls):
            declared = f"{self._accumulator_type()} r{index} = $;\n"
            parts += [fill(declared, self._call()), self._effect(0.2)]
            text = self._combine(text, f"r{index}") if index or choose.chance(0.5) else "r0"
        return join([*parts, fill("return $;\n", text)])

    def _update(self) -> Node:
        choose, operator, call = self.choose, self.operator, self._call()
        if self.result == "void":
            return statement("$;", call)
        if operator in ("&&", "||") and choose.chance(0.6):
            test, found = ("$", "true") if operator == "||" else ("!$", "false")
            return statement(f"if ({test}) return {found};", call)
        if operator == "?":
            test = choose.pick(["value > total", "value < total", "total <= value"])
            return fill(f"{self.result} value = $;\nif ({test}) total = value;\n", call)
        if choose.chance(0.15):
            call = self._combine(self._term(), call)
        if operator in "+-&|^" or (operator == "*" and self.result not in NARROW):
            return statement(f"total {operator}= $;", call)
        return statement("total = $;", self._combine("total", call))

    def _loop(self) -> Node:
        choose, is_void = self.choose, self.result == "void"
        start = "" if is_void else fill(f"{self._accumulator_type()} total = $;\n", self._term())
        end = (
            ""
            if is_void
            else choose.pick([fill("total")] * 3 + [self._combine("total", self._term())])
        )
        after = self._effect(0.1)
        head, first = choose.pick(
            [
                (f"for (int i = 0; i < {self.calls}; ++i)", ""),
                (f"for (int i = {self.calls}; i > 0; i--)", ""),
                (f"for (Byte i = 1; i <= 1 + {self.numbers[0]} % {self.calls}u; i++)", ""),
                (f"for (U i = 0; i < {self.calls}u - (memory[1] & 1u); ++i)", ""),
                (
                    f"U left = {2**self.calls - 1}u;\nwhile (left)",
                    "U i = left & -left;\nleft ^= i;\n",
                ),
            ]
        )
        self.numbers.append("U(i)")
        body: list[Text] = [first, self._effect(0.2)]
        if choose.chance(0.3):
            body.append(statement("if ($) continue;", self._condition()))
        hidden = [e for e in self.extras if choose.has(Feature.SHADOWING, 0.5)]
        body += [optional(f"{e.type} {e.name} = ({e.type})(i);\n") for e in hidden]
        body += [self._update(), self._effect(0.15)]
        if not is_void and choose.chance(0.15):
            body.append(statement(choose.pick(["if (total % 4 == 1) break;", "total ^= 1;"])))
        self.numbers.pop()
        return fill(f"${head} {{\n$}}\n$return $;\n", start, join(body), after, end)
