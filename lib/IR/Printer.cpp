// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Prints the IR, for the tests of the passes.

#include "unrecurse/IR/Function.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace unrecurse::ir {
namespace {

class Printer {
public:
  Printer(const Function &F, raw_ostream &OS) : F(F), OS(OS) {
    for (auto [Index, B] : enumerate(F.Blocks))
      Numbers[B] = Index;
  }

  void print() {
    OS << "function " << F.Name;
    if (F.DecidingResult)
      OS << (*F.DecidingResult ? " until true" : " until false");
    if (F.ProvenDepth)
      OS << " depth " << *F.ProvenDepth;
    OS << (F.SharesCalls ? " shared\n" : "\n");
    for (const Block *B : F.Blocks) {
      OS << (B->IsStep ? "step " : "block ") << name(B);
      if (B->Resumes)
        print(*B->Resumes);
      OS << ":\n";
      for (const Instruction &I : B->Instructions)
        print(I);
      print(B->Last);
    }
  }

private:
  std::string name(const Block *B) const {
    return B->Hint + "." + utostr(Numbers.lookup(B));
  }

  static std::string name(const Variable *Var) {
    return Var->Name.empty() ? "%" + Var->Hint : Var->Name;
  }

  /// Typed operations are in brackets, so that tests can see the tree.
  static std::string text(const Expr *E) {
    if (!E)
      return "_";
    if (E->Is == Expr::Kind::Variable || E->Is == Expr::Kind::Holder)
      return name(E->Var);
    if (E->Is == Expr::Kind::Exit)
      return "<exit " + utostr(E->Index) + ">";
    static constexpr const char *Primitives[] = {
#define PRIMITIVE(Name) "@" #Name "(",
#include "unrecurse/IR/Primitives.def"
    };
    if (E->Does)
      return Primitives[unsigned(*E->Does)] +
             join(map_range(E->Operands, text), ", ") + ")";
    std::string Text;
    for (auto [Index, Part] : enumerate(E->Parts)) {
      Text += Part;
      if (Index < E->Operands.size())
        Text += text(E->Operands[Index]);
    }
    std::ranges::replace(Text, '\n', ' ');
    bool IsOperation =
        E->Op != Operator::None || E->Is == Expr::Kind::Conditional;
    return IsOperation ? "[" + Text + "]" : Text;
  }

  void print(const Frame &Kept) {
    OS << " restores(";
    interleaveComma(Kept.Saved, OS,
                    [&](const Place &P) { OS << name(P.Var) << P.Path; });
    OS << (Kept.KeepsPins ? ") pins" : ")");
  }

  void print(const Instruction &I) {
    if (I.Is == Instruction::Kind::Define)
      OS << "  " << name(I.Var) << " = " << text(I.Value) << '\n';
    else if (I.Is == Instruction::Kind::End)
      OS << "  end " << name(I.Var) << '\n';
    else if (I.Is == Instruction::Kind::Accumulate)
      OS << "  " << "accumulate " << spelling(F.Reduction) << ' '
         << text(I.Value) << '\n';
    else if (!I.isComment())
      OS << "  do " << text(I.Value) << '\n';
  }

  void print(const Terminator &T) {
    static constexpr StringRef Verbs[] = {"jump", "branch", "switch", "escape",
                                          "call", "defer",  "return"};
    OS << "  " << (T.isTailCall() ? "tail " : "")
       << Verbs[static_cast<unsigned>(T.Is)];
    if (T.Value)
      OS << ' ' << text(T.Value);
    if (T.isCall()) {
      if (T.Callee.Is != Call::Kind::Direct)
        OS << (T.Callee.Is == Call::Kind::Virtual ? " virtual" : " pointer");
      if (F.isPart())
        for (unsigned Target : T.Callee.Targets)
          OS << " #" << Target;
      OS << '(';
      interleaveComma(T.Arguments, OS, [&](const Expr *E) { OS << text(E); });
      OS << ')';
    }
    if (!T.Targets.empty())
      OS << " -> ";
    interleaveComma(T.Targets, OS, [&](const Block *B) { OS << name(B); });
    OS << '\n';
  }

  const Function &F;
  raw_ostream &OS;
  DenseMap<const Block *, unsigned> Numbers;
};

} // namespace

void Function::print(raw_ostream &OS) const { Printer(*this, OS).print(); }

} // namespace unrecurse::ir
