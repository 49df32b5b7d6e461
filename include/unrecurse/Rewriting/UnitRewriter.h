// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The one entry point that runs all stages on a translation unit.

#ifndef UNRECURSE_REWRITING_UNITREWRITER_H
#define UNRECURSE_REWRITING_UNITREWRITER_H

#include "unrecurse/Source/BuildFacts.h"
#include "unrecurse/Support/Linkage.h"
#include "unrecurse/Support/Options.h"
#include "unrecurse/Support/Report.h"
#include "unrecurse/Support/Surroundings.h"
#include "clang/Tooling/Core/Replacement.h"
#include <string>
#include <vector>

namespace clang {
class ASTContext;

} // namespace clang

namespace unrecurse {

class PreprocessorLog;

struct Message {
  clang::SourceLocation Loc;
  std::string Text;
};

/// For CycleResult::Edges.
Message describeCall(clang::SourceLocation Loc, llvm::StringRef Caller,
                     llvm::StringRef Callee, bool IsIndirect);

struct CycleResult {
  enum class Status {
    Rewritten,
    /// Left recursive by the tool.
    Refused,
    /// Left recursive at the user's wish: `skip` or `--exclude`.
    Skipped,
  };
  Status Outcome = Status::Refused;
  /// Its place among the cycles of UnitResult::Facts.
  unsigned Index = 0;
  /// Qualified names of its functions, where they are defined, and where the
  /// first is.
  std::vector<std::string> Functions;
  std::vector<clang::SourceLocation> Definitions;
  clang::SourceLocation Loc;
  /// One for each call of the cycle, as in "'f' calls 'g' here".
  std::vector<Message> Edges;

  /// If refused: where and why, and what the user can do.
  Message Reason;
  std::string Remedy;

  /// If rewritten. Each cycle brings the include that it needs, so those of one
  /// file hold equal replacements, to be applied once. Paths are real paths.
  std::vector<clang::tooling::Replacement> Edits;
  /// To the kernels that reach it and their launches. Each unit has its own.
  std::vector<clang::tooling::Replacement> CallerEdits;
  CycleReport Report;
};

struct UnitResult {
  std::vector<CycleResult> Cycles;
  Surroundings Facts;
  Linkage Links;
  /// Bad input: a wrong directive, or a cycle that Clang could not parse.
  std::vector<Message> Errors;
  std::vector<Message> Warnings;
  std::vector<Message> Remarks;
};

class UnitRewriter {
public:
  explicit UnitRewriter(const Options &Opts) : Opts(Opts) {}

  /// \p Veto may refuse a cycle: it returns true, and fills in why.
  UnitResult run(clang::ASTContext &Context, const PreprocessorLog &Log,
                 const BuildFacts &Build,
                 llvm::function_ref<bool(CycleResult &)> Veto = nullptr);

private:
  const Options &Opts;
};

} // namespace unrecurse

#endif // UNRECURSE_REWRITING_UNITREWRITER_H
