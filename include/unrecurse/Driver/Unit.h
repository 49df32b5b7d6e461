// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Runs the tool on one translation unit, and keeps what it found in a form
/// that outlives the AST.

#ifndef UNRECURSE_DRIVER_UNIT_H
#define UNRECURSE_DRIVER_UNIT_H

#include "unrecurse/Driver/Driver.h"
#include "unrecurse/Frontend/Toolchain.h"
#include "unrecurse/Support/Linkage.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <set>

namespace clang {
class Preprocessor;
} // namespace clang

namespace unrecurse {

struct BuildFacts;
struct ParsedUnit;

struct Unit {
  std::string File;
  CompilerFlags Flags;
  Toolchain Tools;
  Options Rewriting;
  /// Cycles to leave recursive, by their CycleFindings::Key, and why.
  std::map<std::string, std::string> Disputed;
};

enum class Severity { Note, Remark, Warning, Error };

/// A message with its notes, as Clang prints them.
struct Diagnostic {
  Severity Level = Severity::Error;
  /// The same in every unit that reads the file; empty if it has no place.
  std::string Place;
  std::string Headline, Text;
};

struct FileEdit {
  /// A real path.
  std::string File;
  TextEdit Edit;

  bool operator==(const FileEdit &) const = default;
};

struct CycleFindings {
  /// Tells it from other cycles, in whichever unit it is seen.
  std::string Key;
  /// As in Diagnostic.
  std::string Place;
  /// Where its functions are defined: real paths, and offsets in them.
  std::set<std::pair<std::string, unsigned>> Definitions;
  ReportEntry Entry;
  /// As in CycleResult.
  std::vector<FileEdit> Edits, CallerEdits;
  /// That it is recursive or left so, if the user is to hear of it.
  std::optional<Diagnostic> Notice;
};

struct UnitFindings {
  /// The input is bad. Diagnostics say how, and there are no cycles.
  bool IsUnfit = false;
  std::vector<Diagnostic> Diagnostics;
  std::vector<CycleFindings> Cycles;
  std::vector<KernelReport> Kernels;
  Linkage Links;
  /// What its local stacks are sized for.
  unsigned StackLimit = 0;
};

struct UnitObserver {
  llvm::function_ref<void(clang::Preprocessor &)> BeforeParsing;
  /// Not called for a unit that is unfit.
  llvm::function_ref<void(const ParsedUnit &, const UnitFindings &)>
      AfterParsing;
  /// May add to what the rewriter is told.
  llvm::function_ref<void(BuildFacts &)> BeforeRewriting;
};

/// Prints nothing, and may run on several threads at once.
UnitFindings examineUnit(const Unit &Input, const Request &Command,
                         const UnitObserver &Observer);

/// For what is wrong with a unit as a whole.
UnitFindings unfitUnit(llvm::Error Failure, const Request &Command);

/// \p Path itself if there is no such file.
std::string realPath(const llvm::Twine &Path);

} // namespace unrecurse

#endif // UNRECURSE_DRIVER_UNIT_H
