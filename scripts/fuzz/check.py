# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Rewrites cases, and compares them with the originals on the CPU under sanitizers."""

import enum
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import configurations
from cases import Case
from program import case_at, keep_cases, render, split_cases
from runner import Run, run_cases
from variants import Variant

T = TypeVar("T")

UNQUALIFIED = ["-xc++", "-D__device__=", "-D__host__=", "-D__global__="]
QUIET = ["-w", "-ferror-limit=0", "-fno-caret-diagnostics"]
_AS_PLAIN_CXX = [*UNQUALIFIED, "-DUNRECURSE_ON_HOST"]
_BUILD = ["-std=c++17", "-ffp-contract=off", "-fno-exceptions", "-fno-rtti"]
# None of these changes what a program does. Many of the runtime's instantiations are identical.
_QUICKLY = [
    *("-fno-pic", "-no-pie", "-fno-asynchronous-unwind-tables", "-fomit-frame-pointer"),
    *("-Xclang", "-fmerge-functions"),
]
# Compiling is most of the cost. What is left out here, AddressSanitizer mostly catches too.
_SANITIZED = [
    *("-fsanitize=address,undefined", "-fsanitize-trap=undefined"),
    "-fno-sanitize=null,object-size,vptr,function,pointer-overflow",
    *("-fsanitize-address-outline-instrumentation", "-fsanitize-address-use-after-return=never"),
    *("-mllvm", "-asan-globals=0"),
    f"-fsanitize-ignorelist={Path(__file__).resolve().with_name('unsanitized.txt')}",
]
_REWRITE_TIMEOUT = 300


class Verdict(enum.Enum):
    AGREES = "rewritten and agrees"
    REFUSED = "left recursive"
    NO_CYCLE = "has no cycle"
    BAD_ORIGINAL = "fault of the generator"
    TOOL_FAILED = "unrecurse failed"
    DOES_NOT_COMPILE = "output does not compile"
    CRASHED = "output crashes"
    WRONG_RESULT = "wrong result"

    @property
    def is_failure(self) -> bool:
        return self not in (Verdict.AGREES, Verdict.REFUSED, Verdict.NO_CYCLE)


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    detail: str = ""

    @property
    def cause(self) -> str:
        """The detail without the names and numbers that vary from case to case."""
        if self.verdict == Verdict.WRONG_RESULT:
            return ""
        general = re.sub(r" \(aka '[^']*'\)", "", self.detail)
        return re.sub(r"'[^']*'|0x\w+|-?\d+", "_", general)


class BatchError(Exception):
    """A program failed as a whole. It names the cases at fault where it can."""

    def __init__(self, verdict: Verdict, detail: str, culprits: dict[int, str]) -> None:
        super().__init__(detail)
        self.outcome = Outcome(verdict, detail)
        self.culprits = {index: Outcome(verdict, text) for index, text in culprits.items()}


def isolating(
    attempt: Callable[[list[int]], Sequence[T]], indices: list[int]
) -> dict[int, T | Outcome]:
    """Try the cases together, setting aside those that spoil the whole program."""
    if not indices:
        return {}
    try:
        return dict(zip(indices, attempt(indices), strict=True))
    except BatchError as error:
        if error.culprits:
            blamed = {indices[position]: why for position, why in error.culprits.items()}
            return {**blamed, **isolating(attempt, [i for i in indices if i not in blamed])}
        if len(indices) == 1:
            return {indices[0]: error.outcome}
    half = len(indices) // 2
    return isolating(attempt, indices[:half]) | isolating(attempt, indices[half:])


def _diagnostics(output: str, source: str, severity: str, after: str = "") -> dict[int, str]:
    """Find what follows `after` in each case's first diagnostic that holds it.

    One in a header belongs to the case that its notes lead to.
    """
    found: dict[int, str] = {}
    message = None
    pattern = r"^(.*?):(\d+):\d+: (?:fatal )?(error|warning|remark|note): (.*)$"
    for path, line, kind, text in re.findall(pattern, output, re.M):
        if kind != "note":
            wanted = kind == severity and after in text
            message = text[text.find(after) + len(after) :] if wanted else None
        index = case_at(source, int(line)) if message and path.endswith("cases.cu") else None
        if message and index is not None:
            found.setdefault(index, message)
            message = None
    return found


def _first_error(output: str, status: int) -> str:
    found = re.search(r"(?:error: |Assertion |UNREACHABLE |LLVM ERROR: ).*", output)
    return found[0] if found else f"exit status {status}"


@dataclass(frozen=True)
class Checker:
    unrecurse: Path
    compiler: str

    @cached_property
    def include_dir(self) -> str:
        return subprocess.check_output([self.unrecurse, "--include-dir"], text=True).strip()

    def check(
        self, cases: Sequence[Case], variants: Sequence[Variant]
    ) -> dict[Variant, list[Outcome]]:
        """Give, for each variant, the outcome of each case."""

        def run_originals(indices: list[int]) -> list[Run | Outcome]:
            source = render([cases[i] for i in indices])
            runs = self._run(source, source, Verdict.BAD_ORIGINAL)
            return [r if r.finished else Outcome(Verdict.BAD_ORIGINAL, r.text) for r in runs]

        originals = isolating(run_originals, list(range(len(cases))))
        expected = {i: run for i, run in sorted(originals.items()) if isinstance(run, Run)}
        invalid = {i: why for i, why in originals.items() if isinstance(why, Outcome)}
        results = {}
        for variant in variants:
            outcomes = invalid | self._compare(cases, expected, variant)
            results[variant] = [outcomes[i] for i in range(len(cases))]
        return results

    def rewrite(self, source: str, variant: Variant) -> tuple[str, dict[int, str]]:
        """Give the rewritten program, and the reason for each case that was refused."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "cases.cu").write_text(source)
            command = [str(self.unrecurse), *variant.flags, "cases.cu", "--", *self._parse_flags()]
            try:
                done = subprocess.run(
                    command, cwd=folder, capture_output=True, text=True, timeout=_REWRITE_TIMEOUT
                )
            except subprocess.TimeoutExpired as error:
                raise BatchError(Verdict.TOOL_FAILED, "timed out", {}) from error
        if done.returncode != 0:
            detail = _first_error(done.stderr, done.returncode)
            raise BatchError(
                Verdict.TOOL_FAILED, detail, _diagnostics(done.stderr, source, "error")
            )
        if len(split_cases(done.stdout)) != len(split_cases(source)):
            raise BatchError(Verdict.TOOL_FAILED, "text outside the functions changed", {})
        return done.stdout, _diagnostics(done.stderr, source, "warning", "left recursive: ")

    def _parse_flags(self) -> list[str]:
        return ["-std=c++17"]

    def _build_command(self, *, is_original: bool) -> list[str]:
        return [self.compiler, *_BUILD, *_QUICKLY, *_AS_PLAIN_CXX, *_SANITIZED, *QUIET]

    def _compare(
        self, cases: Sequence[Case], expected: dict[int, Run], variant: Variant
    ) -> dict[int, Outcome]:
        def attempt(indices: list[int]) -> list[Outcome]:
            source = render([cases[i] for i in indices])
            rewritten, refusals = self.rewrite(source, variant)
            runs = self._run(rewritten, source, Verdict.DOES_NOT_COMPILE)
            texts = zip(split_cases(source), split_cases(rewritten), strict=True)
            return [
                _judge(expected[index], runs[position], refusals.get(position), before != after)
                for position, (index, (before, after)) in enumerate(
                    zip(indices, texts, strict=True)
                )
            ]

        return isolating(attempt, list(expected))

    def _run(self, source: str, original: str, if_invalid: Verdict) -> list[Run]:
        """Run each case as it was parsed, and in the other configuration if that affects it."""
        texts = split_cases(original)
        runs = self._build_and_run(source, len(texts), if_invalid)
        if affected := [i for i, text in enumerate(texts) if configurations.affect(text)]:
            define = f"-D{configurations.MACRO}"
            others = self._build_and_run(
                keep_cases(source, affected), len(affected), if_invalid, define
            )
            for index, other in zip(affected, others, strict=True):
                if runs[index].finished:
                    before = f"{runs[index].text}; " * other.finished
                    runs[index] = Run(other.finished, f"{before}{other.text} with {define}")
        return runs

    def _build_and_run(self, source: str, count: int, if_invalid: Verdict, *more: str) -> list[Run]:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "cases.cu").write_text(source)
            command = self._build_command(is_original=if_invalid == Verdict.BAD_ORIGINAL)
            command += [*more, f"-I{self.include_dir}", "cases.cu", "-o", "cases"]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            if done.returncode != 0:
                detail = _first_error(done.stderr, done.returncode)
                raise BatchError(if_invalid, detail, _diagnostics(done.stderr, source, "error"))
            return run_cases(Path(folder, "cases"), count)


def _judge(expected: Run, actual: Run, refusal: str | None, changed: bool) -> Outcome:
    if not actual.finished:
        return Outcome(Verdict.CRASHED, actual.text)
    if actual != expected:
        return Outcome(Verdict.WRONG_RESULT, f"{actual.text}, not {expected.text}")
    if refusal:
        return Outcome(Verdict.REFUSED, refusal)
    return Outcome(Verdict.AGREES if changed else Verdict.NO_CYCLE)
