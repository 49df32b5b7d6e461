// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Keeps a function's own body for its outermost call. A cycle that is only in
/// the class hierarchy then costs a test at each call, and not a machine's set-
/// up.

#include "Lowerer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

static bool hasStaticVariable(const Stmt *S) {
  if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(S);
      Declaration && llvm::any_of(Declaration->decls(), [](const Decl *D) {
        const auto *Var = dyn_cast<VarDecl>(D);
        return (Var && Var->isStaticLocal()) || isa<RecordDecl>(D);
      }))
    return true;
  return S && llvm::any_of(S->children(), hasStaticVariable);
}

/// Whether \p S has \p Call in a loop.
static bool isInLoop(const Stmt *S, const Stmt *Call, bool InLoop = false) {
  if (!S || S == Call)
    return S && InLoop;
  InLoop |= isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return isInLoop(Child, Call, InLoop);
  });
}

/// Direct calls stay as they are, so they must make no cycle by themselves.
static bool recursesDirectly(const CycleLayout &Layout) {
  llvm::SmallBitVector MayRecurse(Layout.cycle().Members.size(), true);
  for (size_t Round = 0; Round != MayRecurse.size(); ++Round) {
    llvm::SmallBitVector Next(MayRecurse.size());
    for (const CallEdge &Edge : Layout.cycle().Edges)
      if (Edge.Kind != CallKind::Virtual &&
          MayRecurse[Layout.indexOf(Edge.Callee).value_or(0)])
        Next.set(Layout.indexOf(Edge.Caller).value_or(0));
    if ((MayRecurse = Next).none())
      return false;
  }
  return true;
}

/// Whether a function object can take the place of the call's `object->name`.
bool Lowerer::canRedirect(TokenRange Call, const CallSite &Site) const {
  unsigned Open = Source.openerOf(Call.Last);
  auto IsPlain = [&](unsigned Token) {
    return Source[Token].getLocation().isFileID();
  };
  if (Source[Call.Last].isNot(tok::r_paren) || !IsPlain(Call.First) ||
      !IsPlain(Open) || !IsPlain(Open - 1) ||
      Source[Open - 1].isNot(tok::identifier) ||
      !Site.Callee->getIdentifier() || buildsResultInPlace(Site) ||
      Facts.hasCall({Call.First, Open - 1}))
    return false;
  if (Open - 1 != Call.First &&
      !(IsPlain(Open - 2) && Source[Open - 2].isOneOf(tok::arrow, tok::period)))
    return false;
  for (auto [Index, Argument] : llvm::enumerate(Site.Arguments))
    if (!Argument || isBuiltByCaller(Site, Index))
      return false;
  return true;
}

void Lowerer::keepOutermostBody() {
  // nvcc 13.0 crashes on such a body in a template.
  if (!F->Machine || Pattern->isDependentContext() || Pattern->isConstexpr() ||
      !Names.Lambdas.empty() || Pattern->getBody()->getBeginLoc().isMacroID() ||
      hasStaticVariable(Pattern->getBody()) || recursesDirectly(Layout) ||
      llvm::any_of(Facts.calls(), [&](const auto &Call) {
        return Call.second.IsVirtual && !canRedirect(Call.first, Call.second);
      }))
    return;

  StringRef Text = Input.Build.OriginalText(Source.layout().file());
  unsigned Copied = Source.invocationOf(Source.body().First).End;
  ir::Part::NativeBody Body = {.Pieces = {""}};
  for (const auto &[Tokens, Site] : Facts.calls()) {
    if (!Site.IsVirtual)
      continue;
    unsigned Name = Source.openerOf(Tokens.Last) - 1,
             Begin = Source.invocationOf(Tokens.First).Begin;
    std::string Object = "this";
    if (Name != Tokens.First)
      Object =
          (Twine(Source[Name - 1].is(tok::arrow) ? "unrecurse::arrow("
                                                 : "unrecurse::addressOf(") +
           Text.slice(Begin, Source.invocationOf(Name - 1).Begin) + ")")
              .str();
    // A loop may enter the machine many times, and pays for its registers once.
    bool IsInlined =
        Facts.calls().size() == 1 &&
        isInLoop(Pattern->getBody(), asWritten(Names.Expressions.at(Tokens)));
    Body.Pieces.back() += Text.slice(Copied, Begin);
    Body.Callees.push_back(Site.Targets.front());
    Body.Pieces.push_back(
        ("::redirect</*kInlines=*/" + Twine(IsInlined ? "true" : "false") +
         ", " +
         llvm::join(llvm::map_range(Site.Targets,
                                    [](unsigned I) { return llvm::utostr(I); }),
                    ", ") +
         ">(" + Object + ", " + Layout.memberPointer(Site.Targets.front()) +
         ", \"" + F->Name + "\")")
            .str());
    Copied = Source.invocationOf(Name).End;
  }
  Body.Pieces.back() +=
      Text.slice(Copied, Source.invocationOf(Source.body().Last).Begin).rtrim();
  F->Machine->Outermost = std::move(Body);
}

} // namespace unrecurse
