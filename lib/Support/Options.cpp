// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Names of options, and matching of excluded files.

#include "unrecurse/Support/Options.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

template <class Enum>
static std::optional<Enum> parseName(StringRef Name,
                                     ArrayRef<StringRef> Names) {
  const auto *It = find(Names, Name);
  return It == Names.end() ? std::nullopt
                           : std::optional(Enum(It - Names.begin()));
}

ArrayRef<StringRef> stackKindNames() {
  static constexpr StringRef Names[] = {"auto", "local", "shared", "global",
                                        "warp", "block", "pool"};
  return Names;
}

StringRef toString(StackKind Kind) { return stackKindNames()[unsigned(Kind)]; }

std::optional<StackKind> parseStackKind(StringRef Name) {
  return parseName<StackKind>(Name, stackKindNames());
}

ArrayRef<StringRef> passNames() {
  static constexpr StringRef Names[] = {
      "invariants",    "tail-calls", "counters",    "accumulator",
      "pending-calls", "base-cases", "last-calls",  "recompute",
      "merge-resumes", "pack",       "depth-bound", "work-sharing",
      "native-entry",  "leaves",     "families",    "first-calls",
      "last-level"};
  return Names;
}

StringRef nameOf(Pass Named) { return passNames()[unsigned(Named)]; }

std::optional<Pass> parsePass(StringRef Name) {
  return parseName<Pass>(Name, passNames());
}

bool Options::excludes(StringRef Path) const {
  for (; !Path.empty(); Path = Path.split('/').second)
    if (any_of(Exclude, [&](const GlobPattern &P) { return P.match(Path); }))
      return true;
  return false;
}

} // namespace unrecurse
