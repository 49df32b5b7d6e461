# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What a plain function reads and does between its calls, and the parameters that this needs.

Memory is read only where nothing else in the same expression can change it.
"""

from dataclasses import dataclass

import configurations
import implicit
import pragmas
import promotions
from descents import NARROW, Extra
from features import Feature
from scope import Chooser
from tree import Node, Text, fill, join, statement

_HASH = "traces[thread()].hash"
_FIELDS = "{{3u, 40u, -5, 7u, 2u, 8u}, {seed % 32u, 2u, 9, 30u, 11u, 1u}, {}, {20u, 9u, -30, 3u}}"


@dataclass(frozen=True)
class Passed:
    """A parameter, with arguments for calls from outside and for recursive ones."""

    declared: str
    starts: list[str]
    arguments: list[str]


class Operands:
    def __init__(self, choose: Chooser, counter: str, extras: list[Extra], *, writes: bool) -> None:
        self.choose = choose
        self.writes = writes
        # One effect that the tool sees would cover for those that it misses.
        is_quiet = not writes and choose.has(Feature.IMPLICIT_CODE, 0.8)
        self.traces = choose.has(Feature.EFFECTS, 0.4) and not is_quiet
        # Each is of type U, and visible in the text being made.
        self.numbers = [f"U({counter})", *(e.unsigned for e in extras), "U(bias)"]
        # These may differ after a call, or after an effect.
        self.changing: list[str] = []
        self.passed: list[Passed] = []
        self.setup = "U memory[4] = {seed, seed >> 3, 7u, 1u};\n"
        self.targets = [f"memory[{i}]" for i in range(4)] * writes
        self.lvalues = ["memory[0]", "memory[3]"]
        # The declarations that operands need, where there is a place for them.
        self.locals: list[str] | None = None
        self.fields = "BitFields<T>" if choose.has(Feature.TEMPLATES) else "Fields"

        # Forms with an effect that is easy to miss.
        forms = (implicit.VALUES + implicit.STATEMENTS) * choose.has(Feature.IMPLICIT_CODE)
        if is_quiet:
            forms = [choose.pick(forms)]
        self.statements = [form for form in forms if form in implicit.STATEMENTS]
        self.hidden = [form for form in forms if form in implicit.VALUES]
        self.hidden += [configurations.call(choose)] * 12 * choose.has(Feature.CONFIGURATIONS)
        self.is_narrow = choose.has(Feature.BIT_FIELDS) or choose.has(Feature.NARROW_INTEGERS)

        (self.changing if writes else self.numbers).extend(self.lvalues)
        # Other lanes can take the calls of a function that follows no pointer.
        self.takes_memory = writes or choose.chance(0.5)
        if self.takes_memory:
            const = "" if writes else choose.pick(["const ", ""])
            self._pass(f"{const}U *memory", ["memory"], ["memory"])
        if choose.has(Feature.BIT_FIELDS):
            self.setup += f"{self.fields} fields[4] = {_FIELDS};\n"
            self._pass(f"const {self.fields} *fields", ["fields"], ["fields"])
        if is_quiet and choose.chance(0.6):
            self._pass("const U &seen", [_HASH], [f"{self.numbers[0]} + 1u"])
            self.changing.append("seen")
        elif choose.has(Feature.ALIASES):
            self._pass_references()
        if choose.has(Feature.PRAGMAS):
            self.numbers += [pragmas.value(choose) for _ in range(3)]

    def _pass(self, declared: str, starts: list[str], arguments: list[str]) -> None:
        self.passed.append(Passed(declared, starts, arguments))

    def _pass_references(self) -> None:
        choose, temporary = self.choose, f"{self.numbers[0]} + 1u"
        sees_trace = bool(self.traces or self.hidden or self.statements) and choose.chance(0.7)
        starts = [_HASH] if sees_trace else ["memory[0]", "memory[2]", "seed + 1u"]
        arguments = choose.pick([[temporary], ["seen"], ["seen", temporary, "memory[2]"]])
        self._pass("const U &seen", starts, arguments)
        (self.changing if self.writes or sees_trace else self.numbers).extend(["seen"] * 4)
        self.lvalues.append("seen")
        if self.writes and choose.chance(0.5):
            self._pass("U &sink", ["memory[0]", "memory[2]"], ["sink", "sink", "memory[3]"])
            self.targets += ["sink"] * 3
            self.changing.append("sink")
        if choose.chance(0.3):
            # Programs do bind a reference to the end of an array, and then never read it.
            self._pass("const U &last, bool hasLast", ["*(memory + 4), false"], ["7u, true"])
            self.numbers += ["(hasLast ? last : 0u)"] * 2

    def number(self, *, reads: bool = False) -> Node:
        """Make a value of type U that has no effect."""
        pick = self.choose.pick
        numbers = self.numbers + self.changing * reads
        form = pick(["{}", "{}", "({} + {})", "({} ^ {})", "({} * 3u + 1u)", "({} >> 1)", "5u"])
        return Node((form.format(pick(numbers), pick(numbers)),), "number", "1u")

    def value(self, *, reads: bool = False) -> Node:
        """Make one that may have a hidden effect."""
        number = self.number(reads=reads)
        return number if self.choose.chance(0.7) else self._hide(number)

    def _hide(self, number: Node) -> Node:
        if not self.hidden:
            return number
        return Node(fill(self.choose.pick(self.hidden), number).parts, "number", "1u")

    def narrow(self) -> Node:
        """Make a bit-field or a narrow integer."""
        choose = self.choose
        is_field = not choose.has(Feature.NARROW_INTEGERS) or choose.has(Feature.BIT_FIELDS, 0.6)
        type_ = self.fields if is_field else choose.pick(NARROW)
        member = f".{choose.pick(promotions.FIELDS)}" * is_field
        read = fill("fields[$ & 3u]" if is_field else f"({type_})($ % 200u)", self.number())
        if self.locals is None or choose.chance(0.5):
            return join([read, member])
        name = choose.fresh("v")
        start = "fields[1]" if is_field else promotions.START
        self.locals.append(f"{type_} {name} = {start};\n")
        return promotions.changed(choose, name + member, self.number)

    def condition(self, flags: list[str]) -> Node:
        choose = self.choose
        if self.is_narrow and choose.chance(0.6):
            return promotions.test(choose, self.narrow())
        if flags and choose.chance(0.3):
            return fill(choose.pick(flags))
        return fill(choose.pick(["$ % 5u == 1u", "($ & 3u) == 2u"]), self.value(reads=True))

    def late_read(self) -> Text:
        """Read a reference after an effect that may change its target, for later operands."""
        if "seen" not in self.changing or self.choose.chance(0.3):
            return ""
        effect = self.effect(1) or statement("(void)$;", self._hide(self.number()))
        self.numbers += ["late"] * 4
        return join([effect, "U late = seen;\n"])

    def effect(self, chance: float) -> Text:
        """Make a statement, or none."""
        choose = self.choose
        forms = ["note($);"] * self.traces + [f"{t} = {t} * 3u + $;" for t in self.targets]
        if self.statements and choose.chance(max(chance, 0.4)):
            forms = [implicit.named(choose, choose.pick(self.statements))]
        elif choose.has(Feature.PRAGMAS, 0.2):
            name = choose.fresh("v")
            forms = [f"{pragmas.declaration(choose, name)}\nnote({name});"]
        elif not forms or not choose.chance(chance):
            return ""
        form = choose.pick(forms)
        return statement(form, *(self.number(reads=True) for _ in range(form.count("$"))))
