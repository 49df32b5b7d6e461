// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Breaks branches, loops and switches into blocks.

#include "Lowerer.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using llvm::function_ref;

namespace unrecurse {

void Lowerer::lowerIf(const IfStmt *If) {
  llvm::SaveAndRestore End(ScopeEnd, tokensOf(If).Last);
  const Scope *Outer = Innermost;
  lowerStmt(If->getInit());
  lowerStmt(If->getConditionVariableDeclStmt());

  ir::Block *Then = newBlock("Then"), *Else = newBlock("Else"),
            *Join = newBlock("AfterIf");
  const ir::Expr *Enclosing = CompiledIf;
  if (If->isConstexpr()) {
    // A step inside an arm must be discarded along with it.
    const ir::Expr *Condition = plain(If->getCond());
    auto Within = [&](StringRef Open) {
      const ir::Expr *Own = F->text({Open, ")"}, Condition);
      return Enclosing ? F->text({"", " && ", ""}, {Enclosing, Own}) : Own;
    };
    Then->CompiledIf = Within("bool(");
    Else->CompiledIf = Within("!bool(");
    finish({.Is = ir::Terminator::Kind::Branch,
            .Value = Condition,
            .Targets = {Then, Else},
            .IsConstant = true});
  } else {
    lowerFullCondition(If->getCond(), Then, Else);
  }

  bool Joins = false;
  for (auto [Block, Body] :
       {std::pair(Then, If->getThen()), std::pair(Else, If->getElse())}) {
    Current = Block;
    CompiledIf = Block->CompiledIf;
    lowerBranchBody(Body);
    Joins |= Current != nullptr;
    finish(ir::Terminator::jump(Join));
  }
  CompiledIf = Enclosing;
  Current = Joins ? Join : nullptr;
  leaveScope(Outer);
}

/// Variables that \p Test declares last until \p Advance is done.
void Lowerer::lowerLoop(StringRef Keyword, function_ref<void()> Body,
                        function_ref<void(ir::Block *, ir::Block *)> Test,
                        function_ref<void()> Advance, bool TestsFirst) {
  ir::Block *Head = newBlock(Keyword),
            *Done = newBlock("After" + Keyword.str());
  const Scope *Outer = Innermost;
  continueIn(Head);
  if (TestsFirst) {
    ir::Block *Enter = newBlock("Body"), *Leave = newBlock("Leave");
    Test(Enter, Leave);
    Current = Leave;
    jumpTo({Done, Outer});
    Current = Enter;
  }
  ir::Block *Latch = newBlock("Next");
  {
    llvm::SaveAndRestore Out(Break, {Done, Outer});
    llvm::SaveAndRestore Again(Continue, {Latch, Innermost});
    Body();
    leaveScope(Continue.InScope);
  }
  continueIn(Latch);
  Advance();
  leaveScope(Outer);
  if (TestsFirst)
    finish(ir::Terminator::jump(Head));
  else
    Test(Head, Done);
  Current = Done;
}

void Lowerer::lowerFor(const Stmt *Init, const DeclStmt *Declared,
                       const Expr *Condition, const Expr *Increment,
                       const Stmt *Body, StringRef Keyword) {
  llvm::SaveAndRestore End(ScopeEnd, tokensOf(Body).Last);
  const Scope *Outer = Innermost;
  lowerStmt(Init);
  auto Test = [&](ir::Block *True, ir::Block *False) {
    lowerStmt(Declared);
    if (Condition)
      lowerFullCondition(Condition, True, False);
    else
      finish(ir::Terminator::jump(True));
  };
  lowerLoop(
      Keyword, [&] { lowerStmt(Body); }, Test,
      [&] {
        if (Increment)
          lowerFull(Increment, {});
      });
  leaveScope(Outer);
}

ir::Variable *Lowerer::lowerRange(const Expr *Init) {
  OperandFacts Operand = Facts.operand(tokensOf(Init));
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
    ObjectFacts Element = Facts.operand(tokensOf(First)).Object;
    Element.Bytes =
        List->getNumInits() * std::max<unsigned>(Element.Bytes, sizeof(void *));
    Element.Alignment = std::max<unsigned>(Element.Alignment, sizeof(void *));
    Element.Escapes = true;
    Range =
        addIntermediate("range", Context.VoidPtrTy.withConst(),
                        F->text({"", " const"}, valueTypeOf(First)), Element);
    Range->Ty.Kind = ir::TypeKind::Array;
    Range->Ty.Suffix = F->text("[" + llvm::utostr(List->getNumInits()) + "]");
  } else if (IsOwned) {
    Range = addIntermediate("range", typeAsWritten(Init), valueTypeOf(Init),
                            Object);
  } else {
    Range = addReference("range", Init);
  }
  lowerFull(Init, {Range, IsOwned ? typeAsWritten(Init) : QualType()});
  return Range;
}

void Lowerer::lowerRangeFor(const CXXForRangeStmt *Loop) {
  llvm::SaveAndRestore End(ScopeEnd, tokensOf(Loop).Last);
  const Scope *Outer = Innermost;
  lowerStmt(Loop->getInit());

  ir::Variable *Range = lowerRange(Loop->getRangeInit());
  enterScope(Range);

  auto Iterator = [&](StringRef Hint, Primitive Function,
                      const DeclStmt *Made) {
    const ir::Expr *Value = F->primitive(Function, F->use(Range));
    QualType Type = Made ? cast<VarDecl>(Made->getSingleDecl())->getType()
                         : Context.DependentTy;
    ir::Variable *Var = addIntermediate(
        Hint, Type, typeOf(F->primitive(Function, standIn(Range))),
        Facts.iterator(Loop));
    add(ir::Instruction::define(Var, Value));
    enterScope(Var);
    return Var;
  };
  ir::Variable *At =
      Iterator("at", Primitive::RangeBegin, Loop->getBeginStmt());
  ir::Variable *Last = Iterator("end", Primitive::RangeEnd, Loop->getEndStmt());
  auto Effectful = [&](ArrayRef<StringRef> Parts,
                       ArrayRef<const ir::Expr *> Operands) {
    return F->withEffects(F->text(Parts, Operands));
  };

  auto Test = [&](ir::Block *True, ir::Block *False) {
    finish({ir::Terminator::Kind::Branch,
            Effectful({"", " != ", ""}, {F->use(At), F->use(Last)}),
            {True, False}});
  };
  const VarDecl *Element = Loop->getLoopVariable();
  auto Body = [&] {
    const ir::Expr *Value = Effectful({"*", ""}, F->use(At));
    const ir::Expr *Like = F->text({"*", ""}, standIn(At));
    if (const auto *Whole = dyn_cast<DecompositionDecl>(Element)) {
      lowerBindings(
          Whole,
          [&](Destination To) { deliver(To.Var, Value, /*IsList=*/false); },
          Like);
    } else {
      Declarator Parts = splitDeclaration(Element, Element);
      Parts.Style = ir::InitStyle::Copy;
      add(ir::Instruction::define(declare(Element, Parts, Like), Value));
    }
    lowerStmt(Loop->getBody());
  };
  lowerLoop("For", Body, Test, [&] {
    add({ir::Instruction::Kind::Evaluate, Effectful({"++", ""}, F->use(At))});
  });
  leaveScope(Outer);
}

void Lowerer::lowerSwitch(const SwitchStmt *Choice) {
  llvm::SaveAndRestore End(ScopeEnd, tokensOf(Choice).Last);
  const Scope *Outer = Innermost;
  lowerStmt(Choice->getInit());
  lowerStmt(Choice->getConditionVariableDeclStmt());
  ir::Terminator Dispatch = {ir::Terminator::Kind::Switch,
                             lowerFullValue(Choice->getCond())};
  for (const SwitchCase *Case = Choice->getSwitchCaseList(); Case;
       Case = Case->getNextSwitchCase())
    EntryPoints.insert(Source.indexOf(Case->getKeywordLoc()));

  ir::Block *From = std::exchange(Current, nullptr),
            *Done = newBlock("AfterSwitch");
  {
    llvm::SaveAndRestore Cases(Switch, &Dispatch);
    llvm::SaveAndRestore Out(Break, {Done, Innermost});
    lowerBranchBody(Choice->getBody());
  }
  finish(ir::Terminator::jump(Done));
  if (llvm::none_of(Dispatch.Cases, [](StringRef Labels) {
        return Labels.starts_with("default:") || Labels.contains("\ndefault:");
      })) {
    Dispatch.Cases.emplace_back("default:");
    Dispatch.Targets.push_back(Done);
  }
  Current = From;
  finish(std::move(Dispatch));
  Current = Done;
  leaveScope(Outer);
}

void Lowerer::lowerCase(const SwitchCase *Case) {
  std::vector<std::string> Spelled;
  const Stmt *Body = Case;
  for (; (Case = dyn_cast<SwitchCase>(Body)); Body = Case->getSubStmt()) {
    const ir::Expr *Label =
        text(Source.rangeOf({Case->getKeywordLoc(), Case->getColonLoc()}));
    if (llvm::any_of(Label->Accesses,
                     [](const ir::Access &A) {
                       return A.Where.Var->Kind != ir::Variable::Role::Outer;
                     }) ||
        !Label->Operands.empty())
      Refuse(Case->getKeywordLoc(), "this label names a local variable",
             "declare the constant outside the function");
    Spelled.push_back(isa<DefaultStmt>(Case) ? "default:"
                                             : Label->Parts.front());
  }
  continueIn(newBlock("Case"));
  Switch->Cases.push_back(llvm::join(Spelled, "\n"));
  Switch->Targets.push_back(Current);
  lowerStmt(Body);
}

} // namespace unrecurse
