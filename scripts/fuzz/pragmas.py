# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Pragmas and macros that change a result, or do not compile, if they are moved or copied."""

from features import Feature
from scope import Chooser
from tree import Node, fill


def definitions(choose: Chooser) -> Node:
    """Stack up values of a macro for the bodies to pop."""
    name = f"LEVEL{choose.suffix}"
    push = f'#pragma push_macro("{name}")\n#undef {name}\n'
    stacked = push.join(f"#define {name} {value}u\n" for value in (3, 14, 25))
    return fill(f"{stacked}constexpr int kFirst = __COUNTER__;\n")


def value(choose: Chooser) -> str:
    return choose.pick([f"LEVEL{choose.suffix}"] * 3 + ["U(__COUNTER__ - kFirst)"])


def state(choose: Chooser) -> str:
    """Make a value that shows how often the text before it popped and counted."""
    return f"LEVEL{choose.suffix} * U(__COUNTER__ - kFirst)"


def declaration(choose: Chooser, name: str) -> str:
    """Declare a variable of type U, which is made from the value `$`."""
    macro, local = f"LEVEL{choose.suffix}", choose.fresh("Local")

    def pragma(text: str) -> str:
        if choose.chance(0.7):
            return f"#pragma {text}\n"
        return '_Pragma("{}")\n'.format(text.replace('"', '\\"'))

    pop = pragma(f'pop_macro("{macro}")')
    packed = f"struct {local} {{ Byte low; Wide high; }};\n"
    ignored = pragma('clang diagnostic ignored "-Wc++11-narrowing"')
    form = choose.pick(
        [
            f"{pop}U {name} = $ + {macro};\n",
            f"U {name} = $ + {macro};\n{pop}",
            f"{pragma('pack(push, 1)')}{packed}{pragma('pack(pop)')}"
            f"U {name} = $ + U(sizeof({local}));\n",
            f"{pragma('clang diagnostic push')}{ignored}"
            f"U {name} = 1u;\n{name} = Byte{{{name} + $}};\n{pragma('clang diagnostic pop')}",
        ]
    )
    return form.removesuffix("\n")


def loop_hint(choose: Chooser) -> str:
    """Make a line that only a loop may follow, or none."""
    if not choose.has(Feature.PRAGMAS, 0.5):
        return ""
    return choose.pick(["#pragma unroll\n", "#pragma unroll 2\n", '_Pragma("unroll 1")\n'])
