// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Keeps Clang's errors for later, and judges what each may have cost.

#ifndef UNRECURSE_LIB_FRONTEND_ERRORCOLLECTOR_H
#define UNRECURSE_LIB_FRONTEND_ERRORCOLLECTOR_H

#include "unrecurse/Frontend/Parser.h"
#include "clang/Basic/Diagnostic.h"

namespace unrecurse {

class ErrorCollector : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  std::vector<ParseError> takeErrors() { return std::exchange(Errors, {}); }
  void dropExpectedErrors();

private:
  std::vector<ParseError> Errors;
  bool KeepsNotes = false;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_ERRORCOLLECTOR_H
