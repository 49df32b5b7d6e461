// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Puts an attribute on every function, since its handler is the one hook that
/// runs before Clang looks for an earlier declaration.

#include "LikeNvcc.h"
#include "unrecurse/Source/Syntax.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace unrecurse {

static bool isForHost(const FunctionDecl &Function) {
  return isWritten<CUDAHostAttr>(Function) ||
         !isWritten<CUDADeviceAttr>(Function);
}

template <class Qualifier> static void qualify(FunctionDecl &Function) {
  if (isWritten<Qualifier>(Function))
    return;
  Function.dropAttr<Qualifier>();
  Qualifier *Mark =
      Qualifier::Create(Function.getASTContext(), Function.getLocation());
  Mark->setInherited(true);
  Function.addAttr(Mark);
}

static void join(FunctionDecl &New, FunctionDecl &Old) {
  bool NewOnDevice = isWritten<CUDADeviceAttr>(New);
  bool OldOnDevice = isWritten<CUDADeviceAttr>(Old);
  if (NewOnDevice == OldOnDevice && isForHost(New) == isForHost(Old))
    return;
  // Code for Clang may define the function once for each side.
  if (Old.isDefined() && NewOnDevice != OldOnDevice &&
      isForHost(New) != isForHost(Old))
    return;
  for (FunctionDecl *Last : {&Old, &New})
    for (FunctionDecl *Function : Last->redecls()) {
      qualify<CUDAHostAttr>(*Function);
      qualify<CUDADeviceAttr>(*Function);
    }
}

/// An explicit specialisation with no qualifier runs where its template does.
static void inherit(FunctionDecl &New, ArrayRef<FunctionDecl *> Namesakes) {
  unsigned Lists = New.getNumTemplateParameterLists();
  if (Lists == 0 || !New.getTemplateParameterList(Lists - 1)->empty() ||
      New.hasAttr<CUDAHostAttr>() || New.hasAttr<CUDADeviceAttr>())
    return;
  auto Templates = llvm::make_filter_range(Namesakes, [&](FunctionDecl *Old) {
    return Old->getDescribedFunctionTemplate() &&
           Old->getNumParams() == New.getNumParams();
  });
  if (Templates.empty() || !llvm::all_of(Templates, [](FunctionDecl *Old) {
        return isWritten<CUDADeviceAttr>(*Old);
      }))
    return;
  qualify<CUDADeviceAttr>(New);
  if (isForHost(**Templates.begin()))
    qualify<CUDAHostAttr>(New);
}

/// Device code may call a function that is declared bare, before a later
/// declaration qualifies it. So the device may call it until it is defined.
static bool mayBeQualifiedLater(const FunctionDecl &Function) {
  // Overriders and instantiations would outlast the mark, and the members that
  // Clang generates go by it.
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (Method && (Method->isVirtual() || Method->getParent()->getNumBases() ||
                 Method->getOverloadedOperator() == OO_Equal))
    return false;
  return (Function.getIdentifier() || Function.isOverloadedOperator()) &&
         !Function.isTemplated() && !Function.getNumTemplateParameterLists() &&
         !Function.isConstexpr() && !Function.isDefined() &&
         !isWritten<CUDADeviceAttr>(Function) &&
         !isWritten<CUDAHostAttr>(Function);
}

static bool isPrototype(const FunctionDecl &Function, const Sema &S) {
  FunctionTypeLoc Type = Function.getFunctionTypeLoc();
  std::optional<Token> Next =
      Type
          ? Lexer::findNextToken(Type.getEndLoc(), S.SourceMgr, S.getLangOpts())
          : std::nullopt;
  return Next && Next->isOneOf(tok::semi, tok::comma);
}

namespace {

struct JoinQualifiers : ParsedAttrInfo {
  JoinQualifiers() {
    static constexpr Spelling Names[] = {
        {ParsedAttr::AS_GNU, "unrecurse_join_qualifiers"}};
    Spellings = Names;
    IsSupportedByPragmaAttribute = true;
  }

  void getPragmaAttributeMatchRules(
      SmallVectorImpl<std::pair<attr::SubjectMatchRule, bool>> &Rules,
      const LangOptions &) const override {
    Rules.emplace_back(attr::SubjectMatchRule_function, /*IsSupported=*/true);
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *D,
                                   const ParsedAttr &) const override {
    auto *New = cast<FunctionDecl>(D);
    auto IsUsers = [&](const FunctionDecl *Function) {
      return Function && !Function->isImplicit() &&
             !Function->getType().isNull() &&
             !Function->hasAttr<CUDAGlobalAttr>() &&
             !S.SourceMgr.isInSystemHeader(Function->getLocation());
    };
    DeclContext *Scope = New->getDeclContext()->getRedeclContext();
    if (!IsUsers(New) || Scope->isFunctionOrMethod())
      return AttributeApplied;

    bool StaysOpen = mayBeQualifiedLater(*New) && isPrototype(*New, S);
    SmallVector<FunctionDecl *> Namesakes;
    for (NamedDecl *Found : Scope->lookup(New->getDeclName()))
      if (FunctionDecl *Old = Found->getAsFunction(); IsUsers(Old))
        Namesakes.push_back(Old);
      else
        StaysOpen = false;
    inherit(*New, Namesakes);
    // A class declares each of its members once.
    if (Scope->isRecord() && !New->isOutOfLine())
      Namesakes.clear();
    for (FunctionDecl *Old : Namesakes) {
      if (S.IsOverload(New, Old, /*UseMemberUsingDeclRules=*/false,
                       /*ConsiderCudaAttrs=*/false))
        continue;
      bool WasOpen =
          mayBeQualifiedLater(*Old) && Old->hasAttr<CUDADeviceAttr>();
      StaysOpen &= WasOpen;
      if (WasOpen && !StaysOpen)
        for (FunctionDecl *Earlier : Old->redecls())
          Earlier->dropAttrs<CUDAHostAttr, CUDADeviceAttr>();
      join(*New, *Old);
    }
    if (StaysOpen) {
      New->addAttr(CUDAHostAttr::CreateImplicit(S.Context));
      New->addAttr(CUDADeviceAttr::CreateImplicit(S.Context));
    }
    return AttributeApplied;
  }
};

} // namespace

static const ParsedAttrInfoRegistry::Add<JoinQualifiers>
    Registration("unrecurse_join_qualifiers", "");

StringRef joinQualifiersPragma() {
  return "#pragma clang attribute unrecurse.push("
         "__attribute__((unrecurse_join_qualifiers)), apply_to = function)\n";
}

} // namespace unrecurse
