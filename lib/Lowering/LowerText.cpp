// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Turns the user's text into opaque expressions that know which variables
/// they name, and gives comments their place.

#include "TextLowerer.h"

using namespace clang;

namespace unrecurse {

using Span = BodyLayout::Span;

ir::Variable *TextLowerer::outerMeaning(StringRef Name) {
  ir::Variable *&Outer = OuterMeanings[Name];
  if (!Outer)
    Outer =
        F->addVariable({.Kind = Role::Outer,
                        .Name = Name.str(),
                        .IsUnambiguous = Names.LocalNames.lookup(Name) == 1 &&
                                         NamesBeforeLoop.contains(Name)});
  return Outer;
}

void TextLowerer::addAccess(ir::Expr &To, unsigned Token, bool IsStatement) {
  StringRef Name = Source.unqualifiedName(Token);
  if (!Names.LocalNames.contains(Name))
    return;
  auto It = Names.ByToken.find(Token);
  const Mention *M = It == Names.ByToken.end() ? nullptr : &It->second;
  ir::Variable *Var = M ? B.Variables.lookup(M->Decl) : nullptr;
  if (!Var) {
    // What an opaque statement declares is gone when the statement ends.
    if (!M || NamesBeforeLoop.contains(Name))
      To.Accesses.push_back({{outerMeaning(Name)}});
    return;
  }

  ir::Access Whole = {{Var, "", Var->Ty.Bytes}};
  if (Var->isIndirect())
    return To.Accesses.push_back(Whole);
  To.Accesses.push_back({.Where = M->Path.empty()
                                      ? Whole.Where
                                      : ir::Place{Var, M->Path, M->Bytes},
                         .Reads = M->Reads,
                         .MayWrite = M->MayWrite,
                         .Overwrites = M->Overwrites && !IsStatement});
}

/// Another configuration may compile \p Word into anything.
void TextLowerer::addAccess(ir::Expr &To, const BodyLayout::Word &Word) {
  if (!Names.LocalNames.contains(Word.Text))
    return;
  ir::Variable *Var = B.lookUp(Word.Text);
  if (!Var)
    return To.Accesses.push_back({{outerMeaning(Word.Text)}});
  bool IsObject = Var->Ty.Kind != ir::TypeKind::Reference;
  To.Accesses.push_back({.Where = {Var, "", Var->Ty.Bytes},
                         .MayWrite = IsObject && !Word.IsAsserted,
                         .IsUnparsed = true});
  if (!IsObject || !Word.FollowsAmpersand || Word.IsAsserted || Var->Escapes)
    return;
  Refuse(Source.layout().locationOf(Word.Offset),
         "another configuration may take the address of '" + Word.Text + "'",
         "take the address outside the macro or the conditional");
}

ir::Expr TextLowerer::withAccesses(SourceText::Rendered Text,
                                   bool IsStatement) {
  ir::Expr E = std::move(Text.Text);
  for (unsigned Token : Text.Tokens) {
    addAccess(E, Token, IsStatement);
    E.MayDeclare |= Source[Token].is(tok::l_brace);
  }
  for (const BodyLayout::Word &Word : Text.Words)
    addAccess(E, Word);
  E.ReadsMemory = E.HasSideEffects = IsStatement;
  return E;
}

void TextLowerer::flushBefore(unsigned Token, bool KeepsPragmas) {
  unsigned Offset = Source.invocationOf(Token).Begin;
  for (Span &S : Source.layout().spansIn({Flushed, Offset})) {
    bool IsComment = S.Is == Span::Kind::Comment;
    bool Precedes = S.Chars.Begin >= Source.invocationOf(Token - 1).End;
    if (S.IsTaken || (IsComment ? !B.Current : !Precedes))
      continue;
    if (S.Is == Span::Kind::Inactive) {
      BodyLayout::Conditional &Group = Source.layout().Conditionals[S.Group];
      if (Group.Chars.End > Offset || Group.Chars.Begin != S.Chars.Begin ||
          !Group.IsHarmless || Group.MayDeclare ||
          (!KeepsPragmas &&
           llvm::any_of(Source.layout().spansIn(Group.Chars),
                        [](const Span &Inner) {
                          return Inner.Is == Span::Kind::Pragma ||
                                 Inner.Is == Span::Kind::Silent;
                        })))
        continue;
      Group.IsKept = true;
      Source.alignWith(Offset);
      B.verbatim(statement(Source.render(Group.Chars)));
      continue;
    }
    S.IsTaken = true;
    Source.alignWith(S.Chars.Begin);
    ir::Expr Text = withAccesses(Source.render(S.Chars), true);
    if (Source.followsBlankLine(S.Chars.Begin))
      B.add({ir::Instruction::Kind::Comment});
    if (IsComment) {
      B.add({.Is = ir::Instruction::Kind::Comment, .Text = Text.Parts.front()});
    } else if (KeepsPragmas) {
      if (S.Is == Span::Kind::Silent)
        Text.Parts.back() += ';';
      B.verbatim(F->add(std::move(Text)));
    }
  }
  if (B.Current)
    Flushed = std::max(Flushed, Offset);
}

void TextLowerer::flushTrailingComments(unsigned Token, bool StayTrailing) {
  if (!B.Current || Source.inSameInvocation(Token, Token + 1))
    return;
  unsigned Begin = Source.invocationOf(Token).End;
  unsigned End = Source.endOfLine(Begin);
  if (Token != Source.body().Last)
    End = std::min(End, Source.invocationOf(Token + 1).Begin);
  for (Span &S : Source.layout().spansIn({Begin, End})) {
    if (S.IsTaken || S.Is != Span::Kind::Comment)
      return;
    B.add({.Is = StayTrailing ? ir::Instruction::Kind::TrailingComment
                              : ir::Instruction::Kind::Comment,
           .Text = Source.render(S.Chars).Text.Parts.front()});
  }
}

/// Takes the pragmas and empty macros that lead straight into \p Token, and so
/// may belong to its statement.
const ir::Expr *TextLowerer::takeLeadIn(unsigned Token) {
  CharRange Gap = {Source.invocationOf(Token - 1).End,
                   Source.invocationOf(Token).Begin};
  unsigned Begin = Gap.End;
  for (const Span &S : llvm::reverse(Source.layout().spansIn(Gap))) {
    if (S.IsTaken || S.Is == Span::Kind::Inactive)
      break;
    if (S.Is != Span::Kind::Comment)
      Begin = S.Chars.Begin;
  }
  if (Begin == Gap.End)
    return nullptr;
  Source.alignWith(Gap.End);
  return statement(Source.render({Begin, Gap.End}));
}

void TextLowerer::replay(CharRange Chars, llvm::function_ref<void()> Lower) {
  llvm::SaveAndRestore FromStart(Flushed, Chars.Begin);
  for (Span &S : Source.layout().spansIn(Chars))
    S.IsTaken = false;
  Lower();
}

} // namespace unrecurse
