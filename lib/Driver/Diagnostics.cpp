// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A diagnostics engine of our own, since the parser's is set to be silent.

#include "Diagnostics.h"
#include "unrecurse/Rewriting/UnitRewriter.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unrecurse {

/// The stream works this out on first use, and takes no lock for that.
static bool showsColors() {
  static const bool Answer = llvm::errs().has_colors();
  return Answer;
}

DiagnosticRenderer::DiagnosticRenderer(SourceManager &Sources,
                                       const LangOptions &Language)
    : Options(std::make_unique<DiagnosticOptions>()) {
  Options->ShowColors = showsColors();
  Out.enable_colors(Options->ShowColors);
  Engine = std::make_unique<DiagnosticsEngine>(
      DiagnosticIDs::create(), *Options,
      new TextDiagnosticPrinter(Out, *Options));
  Engine->setSourceManager(&Sources);
  Engine->getClient()->BeginSourceFile(Language);
}

DiagnosticRenderer::~DiagnosticRenderer() {
  Engine->getClient()->EndSourceFile();
}

static DiagnosticIDs::Level toClang(Severity Level) {
  switch (Level) {
  case Severity::Note:
    return DiagnosticIDs::Note;
  case Severity::Remark:
    return DiagnosticIDs::Remark;
  case Severity::Warning:
    return DiagnosticIDs::Warning;
  case Severity::Error:
    return DiagnosticIDs::Error;
  }
  llvm_unreachable("unknown severity");
}

void DiagnosticRenderer::emit(Severity Level, const Message &Text) {
  Engine->Report(Text.Loc, Engine->getDiagnosticIDs()->getCustomDiagID(
                               toClang(Level), "%0"))
      << Text.Text;
}

std::string DiagnosticRenderer::placeOf(SourceLocation Loc) const {
  const SourceManager &Sources = Engine->getSourceManager();
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(Loc);
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return "";
  return llvm::formatv("{0} {1} {2} ", Entry->getUniqueID().getDevice(),
                       Entry->getUniqueID().getFile(), Offset);
}

Diagnostic DiagnosticRenderer::render(Severity Level, const Message &Main,
                                      ArrayRef<Message> Notes) {
  emit(Level, Main);
  for (const Message &Note : Notes)
    emit(Severity::Note, Note);
  return {Level, placeOf(Main.Loc), Main.Text, std::exchange(Buffer, {})};
}

} // namespace unrecurse
