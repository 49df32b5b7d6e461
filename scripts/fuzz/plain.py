# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Small functions of plain arithmetic, which the optimising passes can see through.

They have the shapes that those passes look for, and near misses: mixed widths, arguments that
read what a call writes, and names that mean two things. Many have no traced effect at all.
"""

import pragmas
import promotions
from descents import NARROW, OF_128_BITS, WIDE_SIGNED, WRAPPING, Extra, descent, integers
from features import Feature
from operands import Operands
from scope import Chooser
from tree import Node, Text, fill, join, optional, statement

_ACTIVATIONS = 800
# They read their operands only once both have been evaluated.
_BY_REFERENCE = ["std::min<U>", "std::max<U>"]


class PlainFunction:
    def __init__(self, choose: Chooser, name: str) -> None:
        pick = choose.pick
        self.choose = choose
        self.is_template = choose.has(Feature.TEMPLATES)
        self.names = [name, "g" + name[1:]] if choose.has(Feature.MUTUAL) else [name]
        # The second function may take the same parameters in reverse.
        self.reversed = self.names[1:] * choose.chance(0.5) if len(self.names) > 1 else []
        # What the next calls must go to, so that the functions form one cycle.
        self.due: list[str] = []
        self.calls = pick([1, 2, 2, 2, 3, 4])
        levels = max(d for d in range(1, 12) if self.calls**d <= _ACTIVATIONS)
        self.descent = descent(choose, levels)
        self.integers = integers(choose)
        self.result = pick(["void"] * 6 + ["bool"] * 3 + ["int", "U"] * 2 + self.integers + ["U &"])
        self.operator = pick(["+"] * 5 + ["*", "&", "|", "^", "-", "min", "max", "least", "?"])
        if self.result == "bool":
            self.operator = pick(["&&", "&&", "||", "||", "|", "&", "^", "+"])
        writes = self.result in ("void", "U &") or choose.chance(0.35)
        if choose.has(Feature.IMPLICIT_CODE, 0.6):
            self.result, self.operator, writes = pick(["U", "Wide"]), pick([*"++^-"]), False
        if choose.has(Feature.ALIASES, 0.25):
            self.result, self.operator, writes = "U", pick(_BY_REFERENCE), True
        self.has_pack = choose.has(Feature.PACKS) and len(self.names) == 1
        types = [*self.integers, "int", "U", "bool", "bool", "float", *"TTT" * self.is_template]
        self.extras = [Extra(pick(types), name) for name in "abc"[: pick([0, 1, 1, 2, 3])]]
        self.operands = Operands(choose, self.descent.name, self.extras, writes=writes)
        self.numbers = self.operands.numbers
        self.numbers += ["(1u + ... + U(rest))"] * self.has_pack

    def definition(self) -> Node:
        declared = [self.descent.parameters, *(f"{e.type} {e.name}" for e in self.extras)]
        declared += [p.declared for p in self.operands.passed] + ["Rest... rest"] * self.has_pack
        table = "__device__ U memory[4] = {5u, 9u, 7u, 1u};\n" * (not self.operands.takes_memory)
        generic = ["class T"] * self.is_template + ["class... Rest"] * self.has_pack
        template = f"template <{', '.join(generic)}>\n" * bool(generic)
        heads = [
            f"{template}__device__ {self.result} {name}({self._list(name, declared)})"
            for name in self.names
        ]
        parts: list[Text] = [table, *(f"{head};\n" for head in heads[1:])]
        numbers = list(self.numbers)
        for head, following in zip(heads, reversed(self.names), strict=True):
            self.numbers[:], self.due = numbers, [following]
            parts.append(fill(f"{head} {{\n$}}\n", self._body()))
        return join(parts)

    def _list(self, name: str, items: list[str]) -> str:
        return ", ".join(reversed(items) if name in self.reversed else items)

    def _spell_call(self, name: str, arguments: list[str]) -> str:
        return f"{name}{'<T>' * self.is_template}({self._list(name, arguments)})"

    def _any_function(self) -> str:
        if self.due:
            return self.due.pop()
        return self.choose.pick(self.names) if len(self.names) > 1 else self.names[0]

    def entry(self) -> Node:
        pick = self.choose.pick
        digest = "squeeze" if self.result in OF_128_BITS else "fold"
        use = "$;" if self.result == "void" else f"out = mix(out, {digest}($));"
        calls = []
        for _ in range(pick([1, 1, 2])):
            arguments = [pick(self.descent.starts), *(e.start(self.choose) for e in self.extras)]
            arguments += [pick(p.starts) for p in self.operands.passed]
            arguments += ["seed", "Byte(3)"] * self.has_pack
            calls.append(statement(use, self._spell_call(self._any_function(), arguments)))
        end = "for (U word : memory) out = mix(out, word);\n"
        return join([self.operands.setup, *calls, end])

    def _body(self) -> Node:
        choose, operands, is_done = self.choose, self.operands, self.descent.is_done
        if self.result == "bool" and choose.chance(0.1) and len(self.names) == 1:
            return self._certain_search()
        before, base, after = self._effect(0.15), self._base(), self._effect(0.3)
        second: Node | str = ""
        if choose.chance(0.5 if operands.hidden or operands.is_narrow else 0.2):
            if choose.chance(0.25):
                is_done = f"{self._condition()} || {is_done}"
            else:
                second = statement("if ($) {\n$}", self._condition(), self._base())
        late, operands.locals = operands.late_read(), []
        recursion = self._recursion()
        declared, operands.locals = join(map(optional, operands.locals)), None
        rest = join([second, self.descent.prelude, self._shadow(), late, declared, recursion])
        if self.result == "void" and choose.chance(0.25):
            return fill(f"$if (!({is_done})) {{\n$}}\n$", before, rest, after)
        otherwise = choose.pick(["\n$"] * 3 + [" else {\n$}\n"])
        return fill(f"$if ({is_done}) {{\n$}}{otherwise}", before, base, rest)

    def _certain_search(self) -> Node:
        """Make a loop whose first call ends the search, so that its faulty step never runs."""
        step = self.choose.pick(["i *= 2", "i += i", "i = 7 / (i & 1)", "i = 1 << i"])
        return fill(
            f"if ({self.descent.is_done}) return true;\n{self.descent.prelude}"
            f"for (int i = 1 << 30; i > 0; {step})\nif ($) return true;\nreturn false;\n",
            self._call(),
        )

    def _base(self) -> Node:
        if self.result == "void":
            return fill("$return;\n", self._effect(0.5))
        if self.result == "U &":
            return fill("return memory[$ & 3u];\n", self.operands.number())
        return fill("$return $;\n", self._effect(0.15), self._term(reads=True))

    def _shadow(self) -> Text:
        """Hide the global that the base case may have read."""
        if not self.choose.has(Feature.SHADOWING):
            return ""
        return statement(f"U bias = {self.numbers[0]} + 2u;")

    def _condition(self) -> Node:
        return self.operands.condition([e.name for e in self.extras if e.type == "bool"])

    def _term(self, *, reads: bool = False) -> Node:
        """Make an operand to combine with results, not always of their type."""
        choose, operands = self.choose, self.operands
        number = operands.value(reads=reads)
        if operands.traces and choose.chance(0.3):
            number = fill("note($)", number)
        if self.operator in _BY_REFERENCE:
            place = choose.pick(operands.lvalues)
            write = fill("bump($, $)", choose.pick(operands.lvalues[:2]), number)
            return choose.pick([fill(place), fill(place), write, write, number])
        if self.result == "bool":
            return fill(choose.pick(["($ % 7u == 1u)", "($ % 7u != 1u)"]), number)
        if self.operator == "*" and self.result not in WRAPPING:
            return fill("(int($ & 2u) - 1)" if self.result in WIDE_SIGNED else "($ | 1u)", number)
        if operands.is_narrow and choose.chance(0.4):
            narrow = operands.narrow()
            is_bare = self.operator != "*" and choose.chance(0.5)
            return narrow if is_bare else promotions.signed(choose, narrow, number)
        forms = ["1", "(int($ % 200u) - 100)", "($ % 9u)", "Byte($)"]
        forms += ["(short($ % 99u) - 9LL)"] * (self.operator != "*")
        forms += ["$", "widen($)"] * (self.result not in WIDE_SIGNED)
        forms += ["stretch($)"] * 3 * (self.result not in WIDE_SIGNED and "Huge" in self.integers)
        forms += ["(Vast(1) - (Vast($ % 9u) << 70))"] * 3 * (self.result == "Vast")
        form = choose.pick(forms)
        return fill(form, number) if "$" in form else fill(form)

    def _effect(self, chance: float) -> Text:
        return self.operands.effect(chance)

    def _call(self) -> Node:
        choose, operands = self.choose, self.operands
        arguments = [choose.pick(self.descent.children)]
        for extra in self.extras:
            is_hidden = operands.hidden and choose.chance(0.4)
            arguments.append(
                f"{operands.value()} % 50u" if is_hidden else extra.next(choose, self.extras)
            )
        arguments += [choose.pick(p.arguments) for p in operands.passed]
        arguments += [choose.pick(["rest...", "Rest(rest * 3u + 1u)..."])] * self.has_pack
        return fill(self._spell_call(self._any_function(), arguments))

    def _result(self) -> Node:
        """Make a call whose result may meet a narrow operand, which must be kept across it."""
        is_mixed = self.operands.is_narrow and self.operator != "*" and self.choose.chance(0.2)
        if not is_mixed:
            return self._call()
        return promotions.signed(self.choose, self.operands.narrow(), self._call())

    def _combine(self, left: Text, right: Text) -> Node:
        operator, result = self.operator, self.result
        if operator in _BY_REFERENCE:
            return fill(f"{operator}($, $)", left, right)
        if operator != "*" and result != "bool" and self.choose.chance(0.1):
            operator = self.choose.pick(["+", "^", "-", "|"])
        if operator in ("min", "max") and result not in OF_128_BITS:
            type_ = "int" if result in NARROW else result
            return fill(f"{operator}(({type_})($), ({type_})($))", left, right)
        if operator in ("min", "max", "least", "?"):
            return fill(f"{self.choose.pick(['least', 'most'])}<{result}>($, $)", left, right)
        if operator == "*" and result in NARROW:
            return fill("(1u * $ * $)", left, right)
        return fill(f"($ {operator} $)", left, right)

    def _recursion(self) -> Node:
        if self.result == "void":
            return self.choose.weighted((3, self._void_calls), (1, self._loop))
        if self.result == "U &":
            return self._references()
        if self.operator in _BY_REFERENCE and self.choose.chance(0.5):
            return self._locals()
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
            statement("$ += $;", self._call(), self.operands.number())
            for _ in range(self.calls - 1)
        ]
        last = self.choose.pick(["return $;\n", "U &found = $;\nreturn ++found;\n"])
        return join([*updates, fill(last, self._call())])

    def _expression(self) -> Node:
        operands: list[Text] = [self._result() for _ in range(self.calls)]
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
        safe = NARROW + WRAPPING * (self.result not in WIDE_SIGNED)
        return self.choose.pick(["bool", *(t for t in self.integers if t in safe)])

    def _locals(self) -> Node:
        """Keep results, and small values, across the calls."""
        choose = self.choose
        parts: list[Text] = []
        for name in ["x", "y", "z"][: choose.pick([0, 0, 1, 3])]:
            type_ = choose.pick(["bool", "bool", *NARROW[:4], "U"])
            parts.append(
                f"{type_} {name} = ({type_})({self.operands.number(reads=True)} % 300u);\n"
            )
            self.numbers.append(f"U({name})")
        text: Text = self._term()
        for index in range(self.calls):
            declared = f"{self._accumulator_type()} r{index} = $;\n"
            parts += [fill(declared, self._result()), self._effect(0.2)]
            text = self._combine(text, f"r{index}") if index or choose.chance(0.5) else "r0"
        if self.operator in _BY_REFERENCE and choose.chance(0.7):
            place = choose.pick(self.operands.lvalues[:2])
            text = self._combine(place, self._combine(text, f"bump({place}, 1u)"))
        elif choose.chance(0.25):
            term = self._term()
            text = self._combine(text, term) if choose.chance(0.5) else self._combine(term, text)
        return join([*parts, fill("return $;\n", text)])

    def _update(self) -> Node:
        choose, operator = self.choose, self.operator
        if self.result == "void":
            return statement("$;", self._call())
        call = self._result()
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
        start: Text = ""
        if not is_void:
            value = fill(";\ntotal = {}") if choose.chance(0.1) else fill(" = $", self._term())
            start = fill(f"{self._accumulator_type()} total$;\n", value)
        end = (
            ""
            if is_void
            else choose.pick([fill("total")] * 3 + [self._combine("total", self._term())])
        )
        after = self._effect(0.1)
        hint = pragmas.loop_hint(choose)
        head, first = choose.pick(
            [
                (f"{hint}for (int i = 0; i < {self.calls}; ++i)", ""),
                (f"{hint}for (int i = {self.calls}; i > 0; i--)", ""),
                (f"for (Byte i = 1; i <= 1 + {self.numbers[0]} % {self.calls}u; i++)", ""),
                (f"for (U i = 0; i < {self.calls}u - (memory[1] & 1u); ++i)", ""),
                (
                    f"U left = {2**self.calls - 1}u;\n{hint}while (left)",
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
            # A signed product must stay at 1 or -1.
            change = "total = -total;" if self.operator == "*" else "total ^= 1;"
            body.append(statement(choose.pick(["if (total % 4 == 1) break;", change])))
        self.numbers.pop()
        return fill(f"${head} {{\n$}}\n$return $;\n", start, join(body), after, end)
