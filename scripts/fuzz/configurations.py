# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Definitions that #if replaces.

The tool parses a program without MACRO, and its output is then built both ways. What it sees is
pure, small and shallow, and what it does not see is none of those.
"""

from features import Feature
from scope import Chooser
from tree import Node, fill, join, optional
from values import VARYING

MACRO = "OTHER_CONFIGURATION"
TESTS = [f"#ifdef {MACRO}", f"#ifndef {MACRO}"]

# What is parsed, what replaces it, and what follows either. Each row defines the function `@`.
_HEAD = "__device__ U @(U x)"
_DEFINITIONS = [
    (f"{_HEAD} {{ return x + 1u; }}", f"{_HEAD} {{ return note(x); }}", ""),
    (
        "template <class T> __device__ T @(T x) { return x; }",
        "template <class T> __device__ T @(T x) { return x ^ note(x); }",
        "",
    ),
    ("#define @(x) (x)", "#define @(x) note(x)", ""),
    ("#define @Log(x)", "#define @Log(x) note(x)", f"{_HEAD} {{ @Log(x); return x; }}"),
    (
        "struct @Cell { U value; };",
        "struct @Cell { U value; __device__ ~@Cell() { note(value); } };",
        f"{_HEAD} {{ @Cell cell = {{x}}; return cell.value; }}",
    ),
    (
        "using @Cell = U;",
        "using @Cell = Converts;",
        f"{_HEAD} {{ return @Cell{{x}} + 1u; }}",
    ),
    (
        "__device__ U @(U x, U y = 2u);",
        "__device__ U @(U x, U y = note(2u));",
        "__device__ U @(U x, U y) { return x + y; }",
    ),
    (
        "namespace @Space { __device__ U step(U x) { return x; } }",
        "namespace @Space { __device__ U step(U x) { return note(x); } }",
        f"{_HEAD} {{ return @Space::step(x); }}",
    ),
    (
        "constexpr bool @Traces = false;",
        "constexpr bool @Traces = true;",
        f"{_HEAD} {{ if constexpr (@Traces) note(x); return x; }}",
    ),
    # An overload that wins.
    ("", f"{_HEAD} {{ return note(x); }}", "__device__ U @(Wide x) { return U(x); }"),
]


def definitions(choose: Chooser) -> Node:
    """Define what `call` and `depth` use."""
    parsed, other, rest = choose.pick(_DEFINITIONS)
    text = _either(choose, parsed, other) + f"{rest}\n" * bool(rest)
    if choose.chance(0.1):
        text = f"{_HEAD} {{\n{_either(choose, '', 'note(x);')}return x;\n}}\n"
    # The replaced function may lie several calls down.
    names = [f"helper{choose.suffix}{end}" for end in ["Far", "Near", ""][choose.pick([0, 1, 2]) :]]
    text = text.replace("@", names[0])
    for callee, caller in zip(names, names[1:], strict=False):
        text += f"__device__ U {caller}(U x) {{ return {callee}(x) + 2u; }}\n"
    form = choose.pick(["constexpr int @ = $;", "enum { @ = $ };", "#define @ $"])
    cut = (str(fill(form.replace("@", f"kCut{choose.suffix}"), levels)) for levels in "10")
    return join([optional(text), optional(_either(choose, *cut))])


def affect(text: str) -> bool:
    """Tell whether a case may mean something else with MACRO."""
    return MACRO in text or VARYING.name in text


def call(choose: Chooser) -> str:
    return f"helper{choose.suffix}($)"


def depth(choose: Chooser, levels: int) -> str:
    """Make a constant of at most so many levels."""
    if not choose.has(Feature.CONFIGURATIONS, 0.4):
        return str(levels)
    return f"({levels} - kCut{choose.suffix} * {levels - 2})"


def _either(choose: Chooser, parsed: str, other: str) -> str:
    form = choose.pick(
        [
            f"#ifdef {MACRO}\n{{1}}\n#else\n{{0}}\n#endif\n",
            f"#ifndef {MACRO}\n{{0}}\n#else\n{{1}}\n#endif\n",
            f"#if 0\n#elif !{MACRO}\n{{0}}\n#else\n{{1}}\n#endif\n",
            f"#if !defined({MACRO})\n{{0}}\n#endif\n#if defined({MACRO})\n{{1}}\n#endif\n",
        ]
    )
    return form.format(parsed, other)
