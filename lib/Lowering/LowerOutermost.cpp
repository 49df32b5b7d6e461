// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Keeps a wrapper's own body for its outermost call. Around a leaf it then
/// costs a test, and not the loop's set-up.

#include "Lowerer.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace unrecurse {

/// Whether \p S has \p Call in a loop.
static bool isInLoop(const Stmt *S, const Stmt *Call, bool InLoop = false) {
  if (!S || S == Call)
    return S && InLoop;
  InLoop |= isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return isInLoop(Child, Call, InLoop);
  });
}

/// Whether a member makes at most one virtual call in the cycle, and that once.
/// More would enter the loop each by itself.
static bool isWrapper(const CycleLayout &Layout, unsigned Index) {
  const Stmt *Only = nullptr;
  return llvm::all_of(Layout.edgesFrom(Index), [&](const CallEdge *Edge) {
    return Edge->Kind != CallKind::Virtual ||
           (llvm::is_contained({Edge->Site, {}},
                               std::exchange(Only, Edge->Site)) &&
            !isInLoop(Edge->Caller->getBody(), Edge->Site));
  });
}

/// Direct calls stay as they are. Counts the functions in the longest chain of
/// them; absent if they make a cycle by themselves.
static std::optional<unsigned> longestDirectChain(const CycleLayout &Layout) {
  llvm::SmallBitVector GoesOn(Layout.cycle().Members.size(), true);
  for (unsigned Length = 1; Length <= GoesOn.size(); ++Length) {
    llvm::SmallBitVector Next(GoesOn.size());
    for (const CallEdge &Edge : Layout.cycle().Edges)
      if (Edge.Kind != CallKind::Virtual &&
          GoesOn[Layout.indexOf(Edge.Callee).value_or(0)])
        Next.set(Layout.indexOf(Edge.Caller).value_or(0));
    if (Next.none())
      return Length;
    if (std::exchange(GoesOn, Next) == Next)
      break;
  }
  return std::nullopt;
}

bool Lowerer::canRedirect(TokenRange Call, const CallSite &Site) const {
  unsigned Open = Source.openerOf(Call.Last);
  auto IsPlain = [&](unsigned Token) {
    return Source[Token].getLocation().isFileID();
  };
  if (Layout.takesWholeObject(Site.Targets.front()) ||
      Source[Call.Last].isNot(tok::r_paren) || !IsPlain(Call.First) ||
      !IsPlain(Open) || !IsPlain(Open - 1) ||
      Source[Open - 1].isNot(tok::identifier) ||
      !Site.Callee->getIdentifier() || buildsResultInPlace(Site) ||
      resultType(Site) != Site.Callee->getReturnType() ||
      cast<CXXMethodDecl>(Site.Callee)->getRefQualifier() == RQ_RValue ||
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
  if (!Layout.callsBySignature() || Pattern->isDependentContext() ||
      Layout.cycle().IsByInstance ||
      llvm::any_of(Layout.cycle().Edges,
                   [](const CallEdge &Edge) {
                     return Edge.Kind == CallKind::Relayed ||
                            isa<CXXConstructorDecl, CXXDestructorDecl>(
                                Edge.Callee);
                   }) ||
      Pattern->isConstexpr() || !isWrapper(Layout, Input.Index) ||
      Layout.comparesClasses() || !Names.Lambdas.empty() ||
      Pattern->getBody()->getBeginLoc().isMacroID() ||
      mayHaveStatic(/*CountsConstants=*/true) ||
      llvm::any_of(Facts.calls(), [&](const auto &Call) {
        return Call.second.IsVirtual && !canRedirect(Call.first, Call.second);
      }))
    return;
  std::optional<unsigned> Chain = longestDirectChain(Layout);
  if (!Chain)
    return;

  StringRef Text = Input.Build.OriginalText(Source.layout().file());
  unsigned Copied = Source.invocationOf(Source.body().First).End;
  ir::NativeBody Body = {.Pieces = {""}, .Depth = *Chain};
  for (const auto &[Tokens, Site] : Facts.calls()) {
    if (!Site.IsVirtual)
      continue;
    unsigned Name = Source.openerOf(Tokens.Last) - 1,
             Begin = Source.invocationOf(Tokens.First).Begin;
    const ir::Expr *Object =
        Name == Tokens.First
            ? F->text("this")
            : objectPointer(F->text(Text.slice(
                                Begin, Source.invocationOf(Name - 1).Begin)),
                            Source[Name - 1].is(tok::arrow));
    unsigned First = Site.Targets.front();
    Body.Pieces.back() += Text.slice(Copied, Begin);
    // As in `return(*inner).hit(r)`.
    if (isAsciiIdentifierContinue(Text[Begin - 1]))
      Body.Pieces.back() += ' ';
    // One name for all callers is a constant, and takes no registers.
    Body.Redirects.push_back(
        {First, Site.Targets, Object,
         Layout.rootOf(First)->getQualifiedNameAsString()});
    Body.Pieces.emplace_back();
    Copied = Source.invocationOf(Name).End;
  }
  Body.Pieces.back() +=
      Text.slice(Copied, Source.invocationOf(Source.body().Last).Begin).rtrim();
  F->Outermost = std::move(Body);
}

} // namespace unrecurse
