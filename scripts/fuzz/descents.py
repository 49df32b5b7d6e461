# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The parameters of a plain function: those that end its recursion, and the others."""

from dataclasses import dataclass

import configurations
from features import Feature
from scope import Chooser

# Arithmetic on these overflows, so their values are kept small.
WIDE_SIGNED = ["int", "long long", "Vast"]
WRAPPING = ["U", "Wide", "Huge", "Varying"]
NARROW = ["Byte", "signed char", "short", "unsigned short", "char", "char16_t"]
OF_128_BITS = ["Huge", "Vast"]


def integers(choose: Chooser) -> list[str]:
    """List the types that a case may use, those of its features several times."""
    types = ["int", "long long", "U", "Wide", *NARROW[:4]]
    types += NARROW * choose.has(Feature.NARROW_INTEGERS)
    types += OF_128_BITS * 6 * choose.has(Feature.INT128)
    return types + ["Varying"] * 4 * choose.has(Feature.CONFIGURATIONS)


@dataclass(frozen=True)
class Descent:
    """No call tree is deeper than the levels that it was made for."""

    parameters: str
    # The name of one that can be read as a number.
    name: str
    is_done: str
    # Arguments for the calls; each is valid unless the recursion is done.
    children: list[str]
    starts: list[str]
    prelude: str = ""


def descent(choose: Chooser, levels: int) -> Descent:
    pick = choose.pick
    type_ = pick(["int"] * 6 + integers(choose))
    depth = configurations.depth(choose, levels)
    starts = [depth, depth, f"{depth} - int(seed % 3u)", "1", "0"]
    size = 2 ** min(levels - 1, 6)
    return pick(
        [
            Descent(f"{type_} n", "n", pick(["n <= 0", "n == 0", "!n"]), ["n - 1"], starts),
            Descent(f"{type_} n", "n", pick(["n < 2", "1 >= n"]), ["n - 1", "n - 2"], starts),
            Descent("int n", "n", "n <= 0", ["n - 1", "n - 1", "n - 3", "n / 2"], starts),
            Descent("int n", "n", "n <= 0", ["n", "n", "n - 1"], starts, "--n;\n"),
            Descent("int n", "n", "n <= 0", ["n - 2", "n - 3"], starts, "++n;\n"),
            Descent("int n", "n", "n <= 0", ["next", "n - 1"], starts, "int next = n - 1;\n"),
            Descent(f"{type_} n", "n", f"n {pick(['==', '>='])} {depth}", ["n + 1"], ["0", "1"]),
            Descent(
                "int n, int limit",
                "n",
                "n >= limit",
                ["n + 1, limit", "n + 1, limit", "n, limit - 1"],
                [f"0, {depth}", f"int(seed % 3u), {depth}"],
            ),
            # One parameter starts again while the other falls.
            Descent(
                "int n, int k",
                "k",
                "n <= 0",
                ["k > 0 ? n : n - 1, k > 0 ? k - 1 : 1", "n - 1, 1"],
                [f"{levels // 2}, 1"],
            ),
            Descent(
                "int lo, int hi",
                "hi",
                pick(["hi - lo < 2", "lo + 1 >= hi"]),
                ["lo, mid", "mid, hi", "mid + 1, hi"],
                [f"0, {size}", f"3, int(seed % {size}u) + 4"],
                "int mid = (lo + hi) / 2;\n",
            ),
            Descent("U node", "node", f"node > {size}u", ["2 * node", "2 * node + 1"], ["1u"]),
            # The calls may change what these arguments read.
            Descent(
                "int n", "n", "n <= 0", [f"n - 1 - int(memory[{i}] & 1u)" for i in "01"], starts
            ),
        ]
    )


@dataclass(frozen=True)
class Extra:
    type: str
    name: str

    def start(self, choose: Chooser) -> str:
        values = ["seed % 100u", "0", "1", "126", "254u"]
        values += ["-1", "widen(seed)"] * (self.type in WRAPPING)
        return f"({self.type})({choose.pick(values)})"

    def next(self, choose: Chooser, others: list["Extra"]) -> str:
        """Make an argument for it, which a rewriter may be tempted to undo or to defer."""
        forms = ["@", "@", "memory[2] % 50u", "@ == 0"]
        if self.type == "bool":
            forms += ["!@", "!@", "@ + 1", "@ ^ 1", "true"]
        elif self.type == "float":
            forms += ["@ + 0.1f", "-@", "@ * 0.5f", "@ + 1"]
        else:
            forms += ["@ + 1", "@ + 1", "@ - 3", "@ + 200", "1 + @", "1 - @", "-@", "~@", "@ ^ 5"]
            forms += ["(@ + 1) % 3", "@ >> 1", "@ | 2", "@ + 1LL", "@ + 1u", "Byte(@ + 1)"]
            forms += ["@ * 3u", "@ << 1", "@ * 2 + 1"] * (self.type in WRAPPING)
            forms += [f"@ + {o.name} % 4" for o in others if o.type in NARROW + WIDE_SIGNED]
        forms += [o.name for o in others if o.type == self.type]
        return choose.pick(forms).replace("@", self.name)

    @property
    def unsigned(self) -> str:
        convert = {"float": "bits", "Varying": "fold", "Huge": "squeeze", "Vast": "squeeze"}
        return f"{convert.get(self.type, 'U')}({self.name})"
