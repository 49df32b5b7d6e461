# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Code that has a traced effect, though no call is written in it. `$` is a value of type U."""

from scope import Chooser

VALUES = [
    "(Stamp{$}.stamp)",
    "((void)$, Stamp().stamp)",
    "(Stamps{$}.items[1].stamp)",
    "(Stamps{$, {{1u, 2u}}}.given)",
    "(Derived{{$}}.stamp)",
    "(Converts{$} + 0u)",
    "(Converts{$}->given)",
    "((void)$, Converted().given)",
    "givenTo($)",
    "(Inherits{$}.given)",
    "defaulted($)",
    "U(Closes{{$}}.member.given)",
]
# `@` is a new name.
STATEMENTS = [
    "Stamp @[1] = {};",
    "Stamp @[3] = {{$, 1u}};",
    "Stamp @ = {$};",
    "Stamps @ = {$};",
    "Derived @{};",
    "Converted @[2];",
    "Converted @ = $;",
    "Inherits @;",
    "U @ = Converts{$};",
    "if (Converts{$}) {}",
    "Closes @ = {{$}};",
    "const Closes &@ = {{$}};",
    "Copies @{$}, @Copy = @;",
    "Copies @{$}, @Other{};\n@ = @Other;",
    "Copies @{$};\nauto @Closure = [@] {};",
    "for (U @ : Counted{$}) {}",
    "auto [@, @Stamp] = Stamp{$};",
]


def named(choose: Chooser, form: str) -> str:
    return form.replace("@", choose.fresh("v"))
