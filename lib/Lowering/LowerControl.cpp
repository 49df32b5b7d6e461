// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Breaks branches, loops and switches into blocks.

#include "StmtLowerer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using llvm::function_ref;

namespace unrecurse {

void StmtLowerer::lowerIf(const IfStmt *If) {
  LexicalScope Inside(B, tokensOf(If).Last);
  lowerStmt(If->getInit());
  lowerStmt(If->getConditionVariableDeclStmt());

  ir::Block *Then = B.newBlock("Then"), *Else = B.newBlock("Else"),
            *Join = B.newBlock("AfterIf");
  const ir::Expr *Enclosing = B.CompiledIf;
  if (If->isConstexpr()) {
    // A step inside an arm must be discarded along with it.
    const ir::Expr *Condition = Texts.plain(If->getCond());
    auto Within = [&](StringRef Open) {
      const ir::Expr *Own = F->text({Open, ")"}, Condition);
      return Enclosing ? F->text({"", " && ", ""}, {Enclosing, Own}) : Own;
    };
    Then->CompiledIf = Within("bool(");
    Else->CompiledIf = Within("!bool(");
    B.finish({.Is = ir::Terminator::Kind::Branch,
              .Value = Condition,
              .Targets = {Then, Else},
              .IsConstant = true});
  } else {
    lowerFullCondition(If->getCond(), Then, Else);
  }

  bool Joins = false;
  for (auto [Block, Body] :
       {std::pair(Then, If->getThen()), std::pair(Else, If->getElse())}) {
    B.Current = Block;
    B.CompiledIf = Block->CompiledIf;
    lowerBranchBody(Body);
    Joins |= B.Current != nullptr;
    B.jump(Join);
  }
  B.CompiledIf = Enclosing;
  B.Current = Joins ? Join : nullptr;
}

/// Variables that \p Test declares last until \p Advance is done.
void StmtLowerer::lowerLoop(StringRef Keyword, function_ref<void()> Body,
                            function_ref<void(ir::Block *, ir::Block *)> Test,
                            function_ref<void()> Advance, bool TestsFirst) {
  ir::Block *Head = B.newBlock(Keyword),
            *Done = B.newBlock("After" + Keyword.str());
  const Scope *Outer = B.Innermost;
  B.continueIn(Head);
  if (TestsFirst) {
    ir::Block *Enter = B.newBlock("Body"), *Leave = B.newBlock("Leave");
    Test(Enter, Leave);
    B.Current = Leave;
    B.jumpTo({Done, Outer});
    B.Current = Enter;
  }
  ir::Block *Latch = B.newBlock("Next");
  {
    llvm::SaveAndRestore Out(Break, {Done, Outer});
    llvm::SaveAndRestore Again(Continue, {Latch, B.Innermost});
    Body();
    B.leaveScope(Continue.InScope);
  }
  B.continueIn(Latch);
  Advance();
  B.leaveScope(Outer);
  if (TestsFirst)
    B.jump(Head);
  else
    Test(Head, Done);
  B.Current = Done;
}

void StmtLowerer::lowerFor(const Stmt *Init, const DeclStmt *Declared,
                           const Expr *Condition, const Expr *Increment,
                           const Stmt *Body, StringRef Keyword) {
  LexicalScope Inside(B, tokensOf(Body).Last);
  lowerStmt(Init);
  auto Test = [&](ir::Block *True, ir::Block *False) {
    lowerStmt(Declared);
    if (Condition)
      lowerFullCondition(Condition, True, False);
    else
      B.jump(True);
  };
  lowerLoop(
      Keyword, [&] { lowerStmt(Body); }, Test,
      [&] {
        if (Increment)
          lowerFull(Increment, {});
      });
}

ir::Variable *StmtLowerer::lowerRange(const Expr *Init) {
  OperandFacts Operand = factsOf(Init);
  bool IsOwned = Operand.IsValue || Operand.IsTemporary;
  if (IsOwned && Operand.IsPlace)
    Refuse(Init->getBeginLoc(),
           "this range is a temporary in only some instantiations",
           "give it a variable of its own");
  ObjectFacts Object = Operand.Object;
  Object.Escapes = true;
  Object.Saving = ir::Savable::Never;

  ir::Variable *Range;
  if (const auto *List = dyn_cast<InitListExpr>(asWritten(Init))) {
    // An array does the work of the initializer_list, whose elements are const.
    const Expr *First = List->getInit(0);
    ObjectFacts Element = factsOf(First).Object;
    Element.Bytes =
        List->getNumInits() * std::max<unsigned>(Element.Bytes, sizeof(void *));
    Element.Alignment = std::max<unsigned>(Element.Alignment, sizeof(void *));
    Element.Escapes = true;
    Range = Vars.addIntermediate(
        "range", Context.VoidPtrTy.withConst(),
        F->text({"", " const"}, Types.valueTypeOf(First)), Element);
    Range->Ty.Kind = ir::TypeKind::Array;
    Range->Ty.Suffix = F->text("[" + llvm::utostr(List->getNumInits()) + "]");
  } else if (IsOwned) {
    QualType Type = typeAsWritten(Init);
    const ir::Expr *Spelled = Types.valueTypeOf(Init);
    if (Type.isConstQualified())
      Spelled = F->text({"const ", ""}, Spelled);
    Range = Vars.addIntermediate("range", Type, Spelled, Object);
  } else {
    Range = Vars.addReference("range", Init);
  }
  lowerFull(Init, {Range, IsOwned ? typeAsWritten(Init) : QualType()});
  return Range;
}

void StmtLowerer::lowerRangeFor(const CXXForRangeStmt *Loop) {
  LexicalScope Inside(B, tokensOf(Loop).Last);
  lowerStmt(Loop->getInit());

  if (Facts.iterator(Loop).ExtendsOtherTemporary &&
      !isa<InitListExpr>(asWritten(Loop->getRangeInit())))
    Refuse(Loop->getRangeInit()->getBeginLoc(),
           "this range keeps a temporary of another type alive",
           "give the temporary a variable of its own");
  ir::Variable *Range = lowerRange(Loop->getRangeInit());
  B.enterScope(Range);

  auto Iterator = [&](StringRef Hint, Primitive Function,
                      const DeclStmt *Made) {
    const ir::Expr *Value = F->primitive(Function, F->use(Range));
    QualType Type = Made ? cast<VarDecl>(Made->getSingleDecl())->getType()
                         : Context.DependentTy;
    ir::Variable *Var = Vars.addIntermediate(
        Hint, Type, Types.typeOf(F->primitive(Function, Types.standIn(Range))),
        Facts.iterator(Loop));
    B.define(Var, Value);
    return B.enterScope(Var);
  };
  ir::Variable *At =
      Iterator("at", Primitive::RangeBegin, Loop->getBeginStmt());
  ir::Variable *Last = Iterator("end", Primitive::RangeEnd, Loop->getEndStmt());
  auto Effectful = [&](ArrayRef<StringRef> Parts,
                       ArrayRef<const ir::Expr *> Operands) {
    return F->withEffects(F->text(Parts, Operands));
  };

  auto Test = [&](ir::Block *True, ir::Block *False) {
    B.branch(Effectful({"", " != ", ""}, {F->use(At), F->use(Last)}), True,
             False);
  };
  const VarDecl *Element = Loop->getLoopVariable();
  auto Body = [&] {
    const ir::Expr *Value = Effectful({"*", ""}, F->use(At));
    const ir::Expr *Like = F->text({"*", ""}, Types.standIn(At));
    if (const auto *Whole = dyn_cast<DecompositionDecl>(Element)) {
      Vars.declareBindings(
          Whole, [&](Destination To) { Vars.deliver(To.Var, Value); }, Like);
    } else {
      B.define(Vars.declareAlone(Element, Like), Value);
    }
    lowerStmt(Loop->getBody());
  };
  lowerLoop("For", Body, Test,
            [&] { B.evaluate(Effectful({"++", ""}, F->use(At))); });
}

void StmtLowerer::lowerSwitch(const SwitchStmt *Choice) {
  LexicalScope Inside(B, tokensOf(Choice).Last);
  lowerStmt(Choice->getInit());
  lowerStmt(Choice->getConditionVariableDeclStmt());
  ir::Terminator Dispatch = {ir::Terminator::Kind::Switch,
                             lowerFullValue(Choice->getCond())};
  for (const SwitchCase *Case = Choice->getSwitchCaseList(); Case;
       Case = Case->getNextSwitchCase())
    EntryPoints.insert(Source.indexOf(Case->getKeywordLoc()));

  ir::Block *From = std::exchange(B.Current, nullptr),
            *Done = B.newBlock("AfterSwitch");
  {
    llvm::SaveAndRestore Cases(Switch, &Dispatch);
    llvm::SaveAndRestore Out(Break, {Done, B.Innermost});
    lowerBranchBody(Choice->getBody());
  }
  B.jump(Done);
  if (llvm::none_of(Dispatch.Cases, [](StringRef Labels) {
        return Labels.starts_with("default:") || Labels.contains("\ndefault:");
      })) {
    Dispatch.Cases.emplace_back("default:");
    Dispatch.Targets.push_back(Done);
  }
  B.Current = From;
  B.finish(std::move(Dispatch));
  B.Current = Done;
}

void StmtLowerer::lowerCase(const SwitchCase *Case) {
  std::vector<std::string> Spelled;
  const Stmt *Body = Case;
  for (; (Case = dyn_cast<SwitchCase>(Body)); Body = Case->getSubStmt()) {
    const ir::Expr *Label = Texts.text(
        Source.rangeOf({Case->getKeywordLoc(), Case->getColonLoc()}));
    if (llvm::any_of(Label->Accesses,
                     [](const ir::Access &A) {
                       return A.Where.Var->Kind != Role::Outer;
                     }) ||
        !Label->Operands.empty())
      Refuse(Case->getKeywordLoc(), "this label names a local variable",
             "declare the constant outside the function");
    Spelled.push_back(isa<DefaultStmt>(Case) ? "default:"
                                             : Label->Parts.front());
  }
  B.continueIn(B.newBlock("Case"));
  Switch->Cases.push_back(llvm::join(Spelled, "\n"));
  Switch->Targets.push_back(B.Current);
  lowerStmt(Body);
}

} // namespace unrecurse
