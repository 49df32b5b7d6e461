// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Includes the runtime, and keeps the user's macros away from its names.

#include "RuntimeInclude.h"
#include "clang/AST/Decl.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

static constexpr StringRef RuntimeWords[] = {
#include "RuntimeWords.inc"
};

std::vector<StringRef> macrosNamedLikeRuntime(const PreprocessorLog &Log,
                                              SourceLocation Loc) {
  Preprocessor &PP = Log.preprocessor();
  const SourceManager &SM = PP.getSourceManager();
  std::vector<StringRef> Macros;
  for (StringRef Word : RuntimeWords) {
    IdentifierInfo *Name = PP.getIdentifierInfo(Word);
    const MacroInfo *Macro =
        PP.getMacroDefinitionAtLoc(Name, Loc).getMacroInfo();
    bool IsUsers =
        Macro && (!SM.isInSystemHeader(Macro->getDefinitionLoc()) ||
                  SM.isWrittenInCommandLineFile(Macro->getDefinitionLoc()));
    if ((IsUsers || (!Macro && Log.otherDefinitions(Word))) &&
        !Name->isKeyword(PP.getLangOpts()))
      Macros.push_back(Word);
  }
  return Macros;
}

std::string shield(StringRef Lines, ArrayRef<StringRef> Macros) {
  std::string Before, After;
  for (StringRef Macro : Macros) {
    Before +=
        ("#pragma push_macro(\"" + Macro + "\")\n#undef " + Macro + "\n").str();
    After += ("#pragma pop_macro(\"" + Macro + "\")\n").str();
  }
  return Before + Lines.str() + After;
}

/// The declaration at file scope that has \p Inner in it. The runtime may be
/// included inside `extern "C"`.
static const Decl *outermost(const Decl *Inner) {
  const Decl *Outermost = Inner;
  for (const DeclContext *Scope = Inner->getLexicalDeclContext();
       !Scope->isTranslationUnit(); Scope = Scope->getLexicalParent())
    if (Scope->getDeclKind() != Decl::LinkageSpec)
      Outermost = cast<Decl>(Scope);
  return Outermost;
}

std::optional<tooling::Replacement> includeRuntime(const Decl *Edited,
                                                   const PreprocessorLog &Log,
                                                   UserFiles &Files) {
  // Its file may be included inside a namespace or a class.
  const Decl *Outermost = outermost(Edited);
  const SourceManager &SM = Log.preprocessor().getSourceManager();
  auto [File, Begin] = SM.getDecomposedExpansionLoc(Outermost->getLocation());
  auto [LastFile, End] = SM.getDecomposedExpansionLoc(Outermost->getEndLoc());

  const UserFile &Source = Files[File];
  std::optional<unsigned> Place =
      Source.Includes.placeFor(Begin, LastFile == File ? End : Begin);
  if (!Place)
    return std::nullopt;
  return Source.replace(
      *Place, 0,
      shield(("#include <" + RuntimeHeader + ">\n").str(),
             macrosNamedLikeRuntime(Log, SM.getComposedLoc(File, *Place))));
}

} // namespace unrecurse
