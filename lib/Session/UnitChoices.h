// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Ties the entries of a choices file to the functions of a unit.

#ifndef UNRECURSE_LIB_SESSION_UNITCHOICES_H
#define UNRECURSE_LIB_SESSION_UNITCHOICES_H

#include "unrecurse/Analysis/Graph/Cycles.h"
#include "unrecurse/Frontend/Parser.h"
#include "unrecurse/Settings/Choices.h"

namespace unrecurse {

class UnitChoices {
public:
  UnitChoices(const Choices &File, const ParsedUnit &Parsed)
      : File(File), Parsed(Parsed) {}

  /// Null if \p Definition has no entry.
  const Choice *find(const clang::FunctionDecl &Definition) const;
  /// Also notes the cycle's entries as used.
  ChoiceReport claim(const Cycle &C);

  /// By the place of each entry that this unit can judge: why it is of no use,
  /// or nothing if it is of use. For when all cycles are claimed.
  std::map<std::string, std::string> review(const Linkage &Links) const;

private:
  FunctionName nameOf(const clang::FunctionDecl &Definition) const;
  std::string whyUnused(const FunctionName &Name, const Linkage &Links) const;

  const Choices &File;
  const ParsedUnit &Parsed;
  /// For each entry of a cycle's function, the one that the cycle follows.
  std::map<const Choice *, const Choice *> Followed;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_SESSION_UNITCHOICES_H
