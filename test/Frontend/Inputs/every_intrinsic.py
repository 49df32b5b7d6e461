# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Reads what `nvcc -E` makes of an empty file, and prints a kernel that calls
each device function declared there, with the declared types. Templates are left out.
"""

import re
import sys

ATTRIBUTE = re.compile(r"__attribute__ ?\(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\)")
DECLARATION = re.compile(r"([\w\s*]*?)\b(\w+)\s*\(([^()]*)\)[\w\s()]*$")
# The headers' private helpers, and a type that device code does not have.
UNUSABLE = re.compile(r"_impl\b|\b__nvvm_|\b_U\b|long double")

text = re.sub(r"^#.*", "", sys.stdin.read(), flags=re.MULTILINE)
text = re.sub(r'"[^"\n]*"', "", text)
calls: dict[str, None] = {}
for piece in re.split(r"[;{}]", text):
    if "((device))" not in piece or re.search(r"\b(template|operator)\b", piece):
        continue
    found = DECLARATION.match(ATTRIBUTE.sub("", piece).strip())
    if found and found[1].strip() and not UNUSABLE.search(found[0]):
        parameters = re.sub(r"=[^,]*", "", found[3])
        call = f"CALL({found[2]}, {' '.join(parameters.split())});"
        calls[f"#ifndef {found[2]}\n{call}\n#endif"] = None
assert len(calls) > 1000, "the declarations were not understood"

print("""
template <class T> __device__ T some();
template <class Function> struct Caller;
template <class... Parameter> struct Caller<void(Parameter...)> {
  template <class F> static __device__ void call(F f) { f(some<Parameter>()...); }
};
template <class... Parameter>
struct Caller<void(Parameter..., ...)> : Caller<void(Parameter...)> {};
#define CALL(name, ...) Caller<void(__VA_ARGS__)>::call([](auto... a) __device__ { ::name(a...); })
__global__ void kernel() {""")
print(*calls, "}", sep="\n")
