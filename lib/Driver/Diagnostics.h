// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Renders messages with Clang's own printer, source lines and all.

#ifndef UNRECURSE_LIB_DRIVER_DIAGNOSTICS_H
#define UNRECURSE_LIB_DRIVER_DIAGNOSTICS_H

#include "unrecurse/Driver/Unit.h"
#include <memory>

namespace clang {
class DiagnosticOptions;
class DiagnosticsEngine;
class LangOptions;
class SourceLocation;
class SourceManager;
} // namespace clang

namespace unrecurse {

struct Message;

/// How many places a refusal or an error points to, beside its own.
constexpr size_t MostNotes = 4;

class DiagnosticRenderer {
public:
  DiagnosticRenderer(clang::SourceManager &Sources,
                     const clang::LangOptions &Language);
  ~DiagnosticRenderer();

  Diagnostic render(Severity Level, const Message &Main,
                    llvm::ArrayRef<Message> Notes = {});
  /// For Diagnostic::Place.
  std::string placeOf(clang::SourceLocation Loc) const;

private:
  void emit(Severity Level, const Message &Text);

  std::string Buffer;
  llvm::raw_string_ostream Out{Buffer};
  std::unique_ptr<clang::DiagnosticOptions> Options;
  std::unique_ptr<clang::DiagnosticsEngine> Engine;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_DRIVER_DIAGNOSTICS_H
