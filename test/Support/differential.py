# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Rewrites a test to %t.cu, and checks that it behaves like the original.

usage: %differential FILE [OPTION]... [TOOL_OPTION]... [-- COMPILER_FLAG...]

  --std=c++NN        the dialect (default: c++17)
  --hip              rewrite and compile it as HIP, which then runs only on the CPU
  --allow-recursion  do without --strict, and allow call cycles in the PTX
  --native-stack=N   bytes of GPU stack for the original (default: 65536)
  --too-deep         the original fits no GPU stack, so take its output from the CPU

Compiler flags are one word each. -D, -U and -I go to every compiler, -W... to the
C++ compiler alone, and the rest to nvcc and the tool.

The rewritten file may draw no warning that the original does not.

Comments for lit and FileCheck are emptied first, so that they cannot match themselves
in %t.cu. Lines keep their numbers. The tool's own output is passed on, so it can be
piped to FileCheck.
"""

import argparse
import difflib
import fcntl
import re
import resource
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import ptx_calls
import ptx_limits

SUPPORT = Path(__file__).resolve().parent
RUNTIME = SUPPORT.parent.parent / "runtime"
DIRECTIVE = re.compile(rb"// *[A-Z][A-Z0-9_-]+(\{LITERAL\})?:[^\r\n]*")
WARNING = re.compile(r"^.*: warning: (.*)$", re.MULTILINE)
IR_FUNCTION_OR_CALL = re.compile(
    r"(?:^(?P<function>define)| call) [^@\n]*@(?P<name>[\w.]+)\(", re.M
)
TIME_LIMIT_SECONDS = 300
CPU_STACK_BYTES = 512 << 20
AS_PLAIN_CXX = ("-xc++", "-D__device__=", "-D__host__=", "-D__global__=", "-DUNRECURSE_ON_HOST")
CPU_FLAGS = (
    *AS_PLAIN_CXX,
    *("-Wall", "-Wextra", "-Werror", "-ffp-contract=off", "-g1"),
    *("-Wshadow", "-Wconversion", "-Wno-error=shadow", "-Wno-error=conversion"),
    *("-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
    # The default linker takes longer over the sanitizers than the compiler over a test.
    *(["-fuse-ld=gold"] if shutil.which("ld.gold") else []),
)
NVCC_FLAGS = ("-Werror=all-warnings", "-fmad=false", "-Xptxas=-suppress-stack-size-warning")


def run(*command: str | Path, show: bool = False) -> subprocess.CompletedProcess[str]:
    """Ends the test if the command fails."""
    words = [str(word) for word in command]
    result = subprocess.run(
        words, capture_output=True, text=True, errors="replace", timeout=TIME_LIMIT_SECONDS
    )
    if show or result.returncode:
        print(result.stdout, end="", flush=True)
        print(result.stderr, end="", file=sys.stderr)
    if result.returncode:
        sys.exit(f"exit status {result.returncode} from: {shlex.join(words)}")
    return result


def expect_same(what: str, before: list[str], after: list[str]) -> None:
    if not before:
        sys.exit(f"{what}: there is nothing to compare")
    if before != after:
        lines = list(difflib.unified_diff(before, after, "before", "after", lineterm=""))
        sys.exit("\n".join([f"{what} differs:", *lines[:60]]))


def names_architecture(flags: list[str]) -> bool:
    return any(flag.startswith(("-arch", "-gencode")) for flag in flags)


class Comparison:
    def __init__(self, options: argparse.Namespace, flags: list[str]) -> None:
        self.options = options
        self.original = self.temp("original.cu")
        self.rewritten = self.temp("cu")
        self.warnings: dict[Path, dict[str, str]] = {}
        folders = (options.file.parent, SUPPORT, RUNTIME)
        common = [f"-std={options.std}", *(f"-I{folder}" for folder in folders)]
        self.cpu_flags = common + [f for f in flags if f.startswith(("-D", "-U", "-I", "-W"))]
        self.cuda_flags = common + [f for f in flags if not f.startswith("-W")]
        if options.hip:
            self.cuda_flags += [*shlex.split(options.hip_flags), "-include", "hip/hip_runtime.h"]

    def temp(self, suffix: str) -> Path:
        return Path(f"{self.options.temp}.{suffix}")

    def rewrite(self, tool_flags: list[str]) -> None:
        self.original.write_bytes(DIRECTIVE.sub(b"//", self.options.file.read_bytes()))
        tool = [self.options.tool, *tool_flags]
        if not self.options.allow_recursion:
            tool.append("--strict")
        run(*tool, self.original, "-o", self.rewritten, "--", *self.cuda_flags, show=True)

        again = self.temp("again.cu")
        run(*tool, self.rewritten, "-o", again, "--", *self.cuda_flags)
        first, second = (p.read_bytes().decode("latin-1") for p in (self.rewritten, again))
        expect_same("the result of a second rewrite", first.split("\n"), second.split("\n"))

    def output_on_cpu(self, source: Path) -> list[str]:
        program = source.with_suffix(".cpu")
        flags = [*CPU_FLAGS, *self.cpu_flags, *([] if self.options.clang else ["-w"])]
        messages = run(self.options.cxx, *flags, source, "-o", program).stderr
        self.warnings[source] = {found[1]: found[0] for found in WARNING.finditer(messages)}
        return run(program).stdout.splitlines()

    def check_warnings(self) -> None:
        before, after = self.warnings[self.original], self.warnings[self.rewritten]
        if new := [line for text, line in after.items() if text not in before]:
            sys.exit("\n".join(["the original has none of these warnings:", *new]))

    def check_ptx(self) -> None:
        kept = self.temp("nvcc")
        kept.mkdir(exist_ok=True)
        # With optimisation, nvcc would remove simple recursion by itself.
        flags = [*NVCC_FLAGS, *self.cuda_flags, "-G", "--keep", f"--keep-dir={kept}"]
        # Assembling debug code takes about half of a large test's time.
        assembles = self.options.gpu or names_architecture(flags)
        if not assembles:
            flags.append("-arch=compute_75")
        run(self.options.nvcc, *flags, "-c", self.rewritten, "-o", kept / "out.o")
        ptx = kept / self.rewritten.with_suffix(".ptx").name
        if not assembles:
            ptx_limits.check(ptx)
        ptx_calls.check_for_null_calls(ptx)
        if not self.options.allow_recursion:
            ptx_calls.check(ptx)

    def check_hip(self) -> None:
        command = [self.options.cxx, *self.cuda_flags, "-Wall", "-Werror", self.rewritten]
        run(*command, "-O1", "-c", "-o", self.temp("o"))
        # With optimisation, Clang would remove simple recursion by itself.
        code = run(*command, "--cuda-device-only", "-S", "-emit-llvm", "-o", "-").stdout
        cycle = ptx_calls.find_cycle(code, IR_FUNCTION_OR_CALL)
        if cycle and not self.options.allow_recursion:
            sys.exit(f"{self.rewritten} has a call cycle: {' -> '.join(cycle)}")

    def build_for_gpu(self, source: Path, *more_flags: str) -> Path:
        program = source.with_suffix(".gpu")
        flags = [*NVCC_FLAGS, *self.cuda_flags, *more_flags]
        if not names_architecture(flags):
            flags.append("-arch=native")
        run(self.options.nvcc, *flags, source, "-o", program)
        return program

    def expected_on_gpu(self) -> list[str]:
        if self.options.too_deep:
            return self.output_on_cpu(self.original)
        stack = f"-DTEST_STACK_BYTES={self.options.native_stack}"
        program = self.build_for_gpu(self.original, stack)
        # A raised stack limit takes many GiB, so tests take turns.
        with self.options.gpu_lock.open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            return run(program).stdout.splitlines()

    def compare_on_gpu(self) -> None:
        program = self.build_for_gpu(self.rewritten)
        expected, actual = self.expected_on_gpu(), run(program).stdout.splitlines()
        if re.search(rb"TEST_(THREADS|BLOCKS)", self.options.file.read_bytes()):
            # Threads print in any order.
            expected, actual = sorted(expected), sorted(actual)
        expect_same("the output on the GPU", expected, actual)
        if self.options.sanitize:
            for tool in ("memcheck", "racecheck", "synccheck"):
                run("compute-sanitizer", f"--tool={tool}", "--error-exitcode=1", program)


def parse_options(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("file", type=Path)
    parser.add_argument("--std", default="c++17")
    parser.add_argument("--hip-flags", required=True)
    parser.add_argument("--native-stack", type=int, default=65536)
    for name in ("--allow-recursion", "--too-deep", "--hip", "--gpu", "--sanitize", "--clang"):
        parser.add_argument(name, action="store_true")
    for name in ("--tool", "--nvcc", "--cxx", "--temp", "--gpu-lock"):
        parser.add_argument(name, type=Path, required=True)
    return parser.parse_known_args(arguments)


def raise_cpu_stack_limit() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_STACK)
    wanted = CPU_STACK_BYTES if most == resource.RLIM_INFINITY else min(CPU_STACK_BYTES, most)
    resource.setrlimit(resource.RLIMIT_STACK, (wanted, most))


def main(arguments: list[str]) -> None:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options, tool_flags = parse_options(arguments[:split])
    if not (options.clang or options.gpu):
        sys.exit("without clang++ or a GPU there is nothing to compare")
    test = Comparison(options, arguments[split + 1 :])
    test.rewrite(tool_flags)
    if options.hip:
        test.check_hip()
    else:
        test.check_ptx()
    raise_cpu_stack_limit()
    # g++ evaluates arguments in another order than device code does.
    if options.clang:
        expected = test.output_on_cpu(test.original)
        expect_same("the output on the CPU", expected, test.output_on_cpu(test.rewritten))
        test.check_warnings()
    if options.gpu and not options.hip:
        test.compare_on_gpu()


if __name__ == "__main__":
    main(sys.argv[1:])
