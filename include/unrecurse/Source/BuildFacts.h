// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the frontend knows about a translation unit that its AST does not say.

#ifndef UNRECURSE_SOURCE_BUILDFACTS_H
#define UNRECURSE_SOURCE_BUILDFACTS_H

#include "unrecurse/Source/Files.h"
#include "unrecurse/Target/TargetInfo.h"
#include "llvm/ADT/ArrayRef.h"
#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace clang {
class FunctionDecl;
class Sema;
} // namespace clang

namespace unrecurse {

struct Choice;

/// What the frontend annotates a `SYCL_EXTERNAL` function with.
constexpr llvm::StringLiteral ExternalAnnotation = "unrecurse_external";

struct BuildFacts {
  const TargetInfo *Target = &TargetInfo::cuda();
  /// `-rdc`: other files may call this one's device functions.
  bool RelocatableDeviceCode = false;
  /// `--optix-ir`: the code runs where there is no shared memory.
  bool OptiX = false;
  /// The dialect's own headers were read as the host's pass has them, and the
  /// rest as the device's.
  bool ReadsApiAsHost = false;
  /// The newest architecture that the flags name, as 90 for `sm_90`; else zero.
  unsigned Architecture = 0;
  /// Device code may call a constexpr function that has no qualifier.
  bool RelaxesConstexpr = false;
  /// `--host`: loops run there too.
  bool ReadsHostCode = false;
  /// Other units are examined too, and a cycle may go through them.
  bool HasOtherUnits = false;
  /// Where Clang reported errors, and the notes that go with them.
  std::vector<clang::SourceLocation> Errors;
  /// As the preprocessor's log has them.
  llvm::ArrayRef<clang::SourceRange> SkippedBranches;
  /// A file as it is on disk. Clang may have been given a copy of the same
  /// length in which spellings that only nvcc takes were replaced.
  std::function<llvm::StringRef(clang::FileID)> OriginalText;
  /// The rewrite is to be compiled under the original's line numbers, so the
  /// user's text takes an ir::lineMark() along at the start of each line.
  bool MarksLines = false;
  /// If so: the marks to put before macros whose value depends on their line.
  std::map<clang::SourceLocation, std::string> Tags;
  /// Only the device's passes of the parsed command compile the loops, and no
  /// wrapper adds flags.
  bool HasFinalFlags = false;
  /// A definition's entry in the choices file, or null.
  std::function<const Choice *(const clang::FunctionDecl &)> ChoiceFor =
      [](const clang::FunctionDecl &) { return nullptr; };

  /// For what a loop instantiates, and the original did not.
  clang::Sema *Actions = nullptr;

  bool isSkipped(clang::SourceLocation Loc) const {
    return llvm::any_of(SkippedBranches, [&](clang::SourceRange Branch) {
      return contains(Branch, Loc);
    });
  }

  std::optional<clang::SourceLocation>
  findErrorIn(clang::SourceRange Range,
              const clang::SourceManager &Sources) const {
    for (clang::SourceLocation Error : Errors)
      if (encloses(Range, Error, Sources))
        return Error;
    return std::nullopt;
  }
};

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_BUILDFACTS_H
