// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tells errors about code that nvcc takes from errors in a broken file.

#include "ErrorCollector.h"
#include "LikeNvrtc.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace unrecurse {

/// nvcc takes these, and Clang's recovery loses nothing but the construct.
static bool isKnownDifference(unsigned ID) {
  return llvm::is_contained<unsigned>(
      {diag::err_ref_bad_target, diag::err_ref_bad_target_global_initializer,
       diag::err_cuda_ovl_target, diag::err_shared_var_init,
       diag::err_dynamic_var_init, diag::err_pragma_loop_precedes_nonloop,
       diag::err_missing_dependent_template_keyword,
       diag::err_switch_into_protected_scope},
      ID);
}

/// After these, the AST has all that the tool needs.
static bool isHarmless(unsigned ID) {
  return llvm::is_contained<unsigned>(
      // As in `__device__ [[noreturn]] void f();`.
      {diag::err_attributes_not_allowed,
       // The pragma that joins qualifiers holds to the end.
       diag::err_pragma_attribute_no_pop_eof},
      ID);
}

static bool isSyntaxError(unsigned ID) {
  // Common, driver, frontend, lexer and parser diagnostics come first.
  return ID < diag::DIAG_START_AST;
}

static ParseError::Kind classify(DiagnosticsEngine::Level Level,
                                 const Diagnostic &Info) {
  SourceLocation Loc = Info.getLocation();
  if (Level == DiagnosticsEngine::Fatal || Loc.isInvalid())
    return ParseError::Kind::Fatal;
  const SourceManager &Sources = Info.getSourceManager();
  if (isKnownDifference(Info.getID()) ||
      Sources.isInSystemHeader(Sources.getExpansionLoc(Loc)))
    return ParseError::Kind::Expected;
  return isSyntaxError(Info.getID()) || isInNameExpression(Loc, Sources)
             ? ParseError::Kind::Fatal
             : ParseError::Kind::Suspect;
}

void ErrorCollector::dropExpectedErrors() {
  llvm::erase_if(Errors, [](const ParseError &Problem) {
    return Problem.Severity == ParseError::Kind::Expected;
  });
  KeepsNotes = false;
}

void ErrorCollector::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                      const Diagnostic &Info) {
  if (Level == DiagnosticsEngine::Note) {
    if (!KeepsNotes)
      return;
    ParseError &Last = Errors.back();
    Last.Notes.emplace_back(Level, Info);
    // "No matching function", as the one that matches is for the other side.
    if (Info.getID() == diag::note_ovl_candidate_bad_target &&
        Last.Severity == ParseError::Kind::Suspect)
      Last.Severity = ParseError::Kind::Expected;
    return;
  }
  // A pragma can turn a warning into an error.
  KeepsNotes =
      Level >= DiagnosticsEngine::Error && !isHarmless(Info.getID()) &&
      !Info.getDiags()->getDiagnosticIDs()->isWarningOrExtension(Info.getID());
  if (KeepsNotes)
    Errors.push_back({classify(Level, Info), StoredDiagnostic(Level, Info)});
}

} // namespace unrecurse
