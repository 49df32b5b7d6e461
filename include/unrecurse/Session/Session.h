// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The library's entry: files, flags and options in; edits, findings and a
/// report out. It prints nothing, and changes no file.

#ifndef UNRECURSE_SESSION_SESSION_H
#define UNRECURSE_SESSION_SESSION_H

#include "unrecurse/Frontend/Parser.h"
#include "unrecurse/Session/Findings.h"
#include "unrecurse/Settings/Choices.h"
#include "unrecurse/Support/Options.h"

namespace unrecurse {

struct Unit {
  std::string File;
  CompilerFlags Flags;
  Toolchain Tools;
};

struct Session {
  Options Rewriting;
  /// For all units; if empty, each has the nearest.
  std::string ChoicesFile;
  /// The edits are for copies that one compilation reads in place of the
  /// originals. They then have TextEdit::Origins, and may go into C files.
  bool EditsCopies = false;
  /// Finds the units' files, and no cycles, so that all that was generated
  /// goes.
  bool Undoes = false;
  /// What messages call the output, under Options::MainFileOnly.
  std::string OutputName = "the output";
  /// Parses for each architecture of a unit, even if the user's own code never
  /// asks which it is compiled for.
  bool ReadsEveryArchitecture = false;
  /// How many units to parse at once; zero for one on each core.
  unsigned Jobs = 0;

  // Each of these may be empty, and is called on the thread of its unit.
  /// Takes the place of Choices::read.
  std::function<llvm::Expected<Choices>(llvm::StringRef Path)> ReadChoices;
  std::function<void(clang::Preprocessor &)> BeforeParsing;
  /// Called if the unit is fit, and may get edits.
  std::function<void(const ParsedUnit &)> AfterParsing;
  /// Whether to leave recursive the cycle whose first function is at a place,
  /// or to leave as it is the generated code of the file that starts there.
  std::function<bool(const clang::SourceManager &, clang::SourceLocation)>
      Declines;
  /// Called for one unit at a time.
  std::function<void(const Unit &)> AfterUnit;

  /// Parses each unit once, and plans them together. The result does not depend
  /// on timing.
  Findings run(llvm::ArrayRef<Unit> Units) const;

  /// A guess from another's parse, for a caller that would rather spare its
  /// own.
  bool seemsRecursive(clang::ASTContext &Context) const;
};

} // namespace unrecurse

#endif // UNRECURSE_SESSION_SESSION_H
