# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Bodies that only combine results, which are the shapes that a rewriter optimises."""

from dataclasses import replace

from expressions import FullExpression
from features import Feature
from scope import Chooser, Function, Place, Scope
from tree import Node, fill, statement
from values import BOOL, BYTE, FLOAT, HUGE, INT, UNSIGNED, WIDE

# With each result type, the ways to combine results. The sums of int stay small.
COMBINATIONS = {
    UNSIGNED: ["$ + $", "$ * $", "$ ^ $", "$ | $", "$ - $", "least($, $)", "most($, $)"],
    WIDE: ["$ + $", "$ * $", "most($, $)"],
    HUGE: ["$ + $", "$ * $", "$ ^ $", "least($, $)"],
    BYTE: ["Byte($ + $)", "Byte($ * $)"],
    INT: ["$ + $", "$ - $", "least($, $)", "most($, $)"],
    BOOL: ["$ && $", "$ || $", "$ != $"],
    FLOAT: ["$ + $", "$ * $"],
}
# With these a call may go to a function that is no reduction, and returns any int.
_HAS_OTHERS = (Feature.VIRTUAL, Feature.HANDLERS, Feature.DISPATCHERS, Feature.INSTANCES)


class Reduction:
    def __init__(self, choose: Chooser, scope: Scope, callee: Function) -> None:
        assert callee.result is not None
        self.choose = choose
        self.callee = callee
        self.type = callee.result
        self.has_others = any(map(choose.has, _HAS_OTHERS))
        may_overflow = self.type == INT and self.has_others
        self.forms = ["least($, $)", "most($, $)"] if may_overflow else COMBINATIONS[self.type]
        self.form = choose.pick(self.forms)
        # Operands are made one by one, so none may change a local that another reads.
        places = (replace(p, writable=p.writable and p.shared) for p in scope.places)
        self.scope = replace(scope, places=tuple(places))

    def body(self) -> Node:
        is_alone = len(self.scope.cycle) == 1 and not self.has_others
        base = self._term()
        guard = fill("if (n <= 0) return $;\n", base)
        return self.choose.weighted(
            (2, lambda: fill("return n <= 0 ? $ : $;\n", base, self._combined())),
            (3, lambda: fill("$return $;\n", guard, self._combined())),
            (3 * (self.scope.budget.left >= 2), lambda: fill("$$", guard, self._loop())),
            (self.type == INT and is_alone, self._zero_product),
            (self.type == INT and is_alone, self._cancelling_sum),
        )

    def _term(self) -> Node:
        value = FullExpression(self.choose, self.scope.without_calls())
        if self.type == INT:
            return INT.expression("(int($ % 100u) - 50)", value.of(UNSIGNED, 1))
        return value.of(self.type, self.choose.pick([0, 1]))

    def _call(self, scope: Scope) -> Node:
        return FullExpression(self.choose, scope).call(self.callee, 0)

    def _operand(self) -> Node:
        if self.scope.can_call() and self.choose.chance(0.6):
            return self._call(self.scope)
        return self._term()

    def _combined(self) -> Node:
        choose = self.choose
        text = fill(self.form, self._operand(), self._operand())
        if choose.chance(0.7):
            return text
        outer = self.form if choose.chance(0.7) else choose.pick(self.forms)
        return fill(outer, self.type.expression("($)", text), self._operand())

    def _loop(self) -> Node:
        choose = self.choose
        inside = self.scope.declaring([Place("i", "i", UNSIGNED, writable=False)]).repeated(2)
        call = self._call(inside)
        loop = "for (U i = 0; i < 2; ++i) {\n$$}\n"
        condition = FullExpression(choose, inside, pure=True).of(BOOL, 1)
        skip = statement("if ($) continue;", condition) if choose.chance(0.4) else ""
        if self.type == BOOL and choose.chance(0.6):
            test, found, missing = choose.pick([("$", "true", "false"), ("!$", "false", "true")])
            search = statement(f"if ({test}) return {found};", call)
            return fill(f"{loop}return {missing};\n", skip, search)
        operator = self.form.strip("$ ")
        if operator in self.type.operators and choose.chance(0.7):
            update = statement(f"total {operator}= $;", call)
        else:
            update = statement("total = $;", fill(self.form, "total", call))
        form = f"{self.type.name} total = $;\n{loop}return total;\n"
        return fill(form, self._term(), skip, update)

    def _zero_product(self) -> Node:
        """Multiplying from the top down would overflow before it met the zero."""
        return fill("if (n <= 0) return 0;\nreturn (n + 50000) * $;\n", self._call(self.scope))

    def _cancelling_sum(self) -> Node:
        """Adding from the top down would overflow before it met the negative end."""
        end = "if (n <= 0) return -2000000000;\n"
        return fill(f"{end}return (n <= 2 ? 1500000000 : 1) + $;\n", self._call(self.scope))
