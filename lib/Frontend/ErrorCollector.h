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

/// Clang may drop a whole statement for one bad name. Where the text of a
/// function that may be rewritten calls the function and its AST does not, this
/// makes the errors within it fatal.
void blameErrorsForLostCalls(clang::ASTContext &Context, bool InHostCodeToo,
                             llvm::MutableArrayRef<ParseError> Errors);

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_ERRORCOLLECTOR_H
