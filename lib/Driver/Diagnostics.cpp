// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A diagnostics engine of our own, since the parser's is set to be silent.

#include "Diagnostics.h"
#include "unrecurse/Frontend/Parser.h"
#include "unrecurse/Rewriting/UnitRewriter.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unrecurse {

Diagnostics::Diagnostics(const ParsedUnit &Unit, llvm::StringSet<> &Printed)
    : Printed(Printed), Options(std::make_unique<DiagnosticOptions>()) {
  Options->ShowColors = llvm::errs().has_colors();
  Engine = std::make_unique<DiagnosticsEngine>(
      DiagnosticIDs::create(), *Options,
      new TextDiagnosticPrinter(llvm::errs(), *Options));
  Engine->setSourceManager(&Unit.Sources);
  Engine->getClient()->BeginSourceFile(Unit.Language);
}

Diagnostics::~Diagnostics() { Engine->getClient()->EndSourceFile(); }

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

void Diagnostics::emit(Severity Level, const Message &Text) {
  Engine->Report(Text.Loc, Engine->getDiagnosticIDs()->getCustomDiagID(
                               toClang(Level), "%0"))
      << Text.Text;
}

void Diagnostics::print(Severity Level, const Message &Main,
                        ArrayRef<Message> Notes) {
  const SourceManager &Sources = Engine->getSourceManager();
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(Main.Loc);
  if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File)) {
    std::string Key =
        llvm::formatv("{0} {1} {2} {3} {4}", Entry->getUniqueID().getDevice(),
                      Entry->getUniqueID().getFile(), Offset,
                      static_cast<int>(Level), Main.Text);
    if (!Printed.insert(Key).second)
      return;
  }
  emit(Level, Main);
  for (const Message &Note : Notes)
    emit(Severity::Note, Note);
}

} // namespace unrecurse
