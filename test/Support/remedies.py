# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks refusals word for word, and that their remedies work when they are followed.

usage: %remedies FILE

FILE has parts that start with `#--- NAME`. Each .cpp or .cu part is a program, and the
others are headers. A part reads like a patch that follows the remedies:

  == A heading starts a case, which has a namespace of its own.
    int count(int n) {                 a line of both programs
  -   int seen[n];                     only of the refused one
  warning: its body has a ...          the refusal at the line before
  note: use a fixed-size array         its remedy
  +   int seen[8];                     only of the remedied one
    SHOW(count(5));                    prints the value
    flags: -std=c++20                  for the compiler; also after - or +
    options: --host                    for the tool, in a .cu part

The refused program must get these warnings and no others, and stay as it is. The remedied
one must pass --strict with a cycle left in each case, and then print what it did before.
A .cpp part is rewritten with --host.
"""

import argparse
import json
import re
import shutil
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from differential import AS_PLAIN_CXX, RUNTIME, expect_same, run

SHOW_IN_KERNEL = "-DSHOW(...)=__global__ void show(long long *out) { *out = (__VA_ARGS__); }"
SHOW_AT_START = (
    "-DSHOW(...)=static const int shown = "
    '__builtin_printf("%s = %lld\\n", #__VA_ARGS__, static_cast<long long>((__VA_ARGS__)))'
)
CASE = re.compile(r"case\d+::")


@dataclass
class Part:
    """One form of a part: its lines, each with its number in the test."""

    lines: list[tuple[int, str]] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    has_cases: bool = False

    def text(self) -> str:
        return "".join(f"{line}\n" for _, line in self.lines) + "}\n" * self.has_cases


class Form:
    """The refused or the remedied files of a test."""

    def __init__(self, options: argparse.Namespace, name: str, sign: str) -> None:
        self.options = options
        self.folder = Path(f"{options.temp}.{name}")
        self.parts: dict[str, Part] = defaultdict(Part)
        self.expected: list[str] = []
        part = None
        for number, line in enumerate(options.file.read_text().splitlines(), 1):
            if line.startswith("#--- "):
                part = self.parts[line.split()[1]]
            elif part is None:
                continue
            elif line.startswith("=="):
                part.lines.append((number, "} " * part.has_cases + f"namespace case{number} {{"))
                part.has_cases = True
            elif line.startswith(("warning: ", "note: ")):
                if sign == "-":
                    self.expected.append(f"{part.lines[-1][0]}: {line}")
            elif setting := re.fullmatch(f"[ {sign}] (flags|options): (.*)", line):
                getattr(part, setting[1]).extend(setting[2].split())
            elif line[:1] in ("", " ", sign):
                part.lines.append((number, line[2:]))
            elif line[0] not in "+-":
                sys.exit(f"{options.file}:{number}: this line has no mark")

    def programs(self) -> list[str]:
        return [name for name in self.parts if name.endswith((".cpp", ".cu"))]

    def write(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        for name, part in self.parts.items():
            (self.folder / name).write_text(part.text())

    def is_unchanged(self) -> bool:
        return all((self.folder / n).read_text() == p.text() for n, p in self.parts.items())

    def flags(self, program: str) -> list[str]:
        return ["-std=c++17", f"-I{self.options.file.parent}/Inputs", *self.parts[program].flags]

    def rewrite(self, program: str, *options: str) -> list[dict[str, Any]]:
        """Rewrites in place, and gives the report's cycles."""
        is_cuda = program.endswith(".cu")
        tool = [self.options.tool, "-i", "--report=json", *options]
        tool += self.parts[program].options if is_cuda else ["--host"]
        show = SHOW_IN_KERNEL if is_cuda else SHOW_AT_START
        report = run(*tool, self.folder / program, "--", show, *self.flags(program)).stdout
        return list(json.loads(report)["cycles"])

    def describe(self, refusal: dict[str, Any]) -> list[str]:
        number, _ = self.parts[Path(refusal["file"]).name].lines[refusal["line"] - 1]
        lines = f"warning: {refusal['reason']}", f"note: {refusal['remedy']}"
        return [f"{number}: {CASE.sub('', line)}" for line in lines]

    def output(self, program: str) -> list[str]:
        source, built = self.folder / program, self.folder / "program"
        if "int main(" not in source.read_text():
            source = self.folder / "main.cc"
            source.write_text(f'#include "{program}"\nint main() {{}}\n')
        flags = [*AS_PLAIN_CXX, SHOW_AT_START, f"-I{RUNTIME}", *self.flags(program)]
        run(self.options.cxx, *flags, "-w", source, "-o", built)
        return run(built).stdout.splitlines()


def cases_of(cycles: list[dict[str, Any]]) -> set[str]:
    return {case for cycle in cycles for case in ["", *CASE.findall(cycle["functions"][0])]}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("file", type=Path)
    for name in ("--tool", "--cxx", "--temp"):
        parser.add_argument(name, type=Path, required=True)
    options = parser.parse_args()
    refused, remedied = Form(options, "refused", "-"), Form(options, "remedied", "+")

    refused.write()
    left = {program: refused.rewrite(program) for program in refused.programs()}
    refusals = [c["refusal"] for cycles in left.values() for c in cycles if "refusal" in c]
    actual = {line for refusal in refusals for line in refused.describe(refusal)}
    expect_same("the list of refusals", sorted(refused.expected), sorted(actual))
    if not refused.is_unchanged():
        sys.exit(f"something was rewritten in {refused.folder}")

    for program in remedied.programs():
        remedied.write()
        before = remedied.output(program)
        if lost := cases_of(left[program]) - cases_of(remedied.rewrite(program, "--strict")):
            sys.exit(f"the remedy leaves no recursion to rewrite in {sorted(lost)}")
        expect_same(f"the output of {program}", before, remedied.output(program))


if __name__ == "__main__":
    main()
