// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Names of options, and matching of excluded files.

#include "unrecurse/Support/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;

namespace unrecurse {

StringRef toString(StackKind Kind) {
  switch (Kind) {
  case StackKind::Auto:
    return "auto";
  case StackKind::Local:
    return "local";
  case StackKind::Shared:
    return "shared";
  }
  llvm_unreachable("unknown stack kind");
}

std::optional<StackKind> parseStackKind(StringRef Name) {
  for (StackKind Kind : {StackKind::Auto, StackKind::Local, StackKind::Shared})
    if (Name == toString(Kind))
      return Kind;
  return std::nullopt;
}

bool Options::excludes(StringRef Path) const {
  for (; !Path.empty(); Path = Path.split('/').second)
    if (any_of(Exclude, [&](const GlobPattern &P) { return P.match(Path); }))
      return true;
  return false;
}

} // namespace unrecurse
