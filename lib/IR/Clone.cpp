// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Copies a cycle. Every pointer in the IR must be listed here.

#include "unrecurse/IR/Cycle.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse::ir {

class Cloner {
public:
  void copy(const Function &From, Function &To) {
    To = From;
    note(From.AllBlocks, To.AllBlocks);
    note(From.Variables, To.Variables);
    note(From.Exprs, To.Exprs);
  }

  /// Points \p F at the copies, once all of them are made.
  void remap(Function &F) {
    remapAll(F.AllBlocks, F.Variables, F.Exprs, F.Parameters, F.Result,
             F.Declarations, F.Assumptions, F.Overrides, F.Entry, F.Exit,
             F.Start, F.Blocks, F.Steps, F.Copies.Name, F.Copies.Type,
             F.Copies.Body, F.Copies.Head, F.Copies.Arguments, F.IsInstance,
             F.CovariantResult);
    for (Signature &Callee : make_second_range(F.Callees))
      remapAll(Callee.Result, Callee.Parameters, Callee.Slot);
    if (F.Outermost)
      for (NativeBody::Redirect &Call : F.Outermost->Redirects)
        remap(Call.Object);
  }

private:
  template <class T> void note(const std::deque<T> &From, std::deque<T> &To) {
    for (auto [Original, Copy] : zip(From, To))
      Copies[&Original] = &Copy;
  }

  void remapAll(auto &...Parts) { (remap(Parts), ...); }
  void remap(std::ranges::range auto &Parts) {
    for (auto &Part : Parts)
      remap(Part);
  }
  template <class T> void remap(std::optional<T> &Part) {
    if (Part)
      remap(*Part);
  }
  template <class T> void remap(T *&Pointer) {
    if (Pointer)
      Pointer = static_cast<T *>(Copies.at(Pointer));
  }

  void remap(Variable &Var) {
    remapAll(Var.Ty.Prefix, Var.Ty.Suffix, Var.Incoming, Var.Declarator,
             Var.AssignablePrefix, Var.MadeBy, Var.TypeExistsIf, Var.Holds,
             Var.IsCopyIf);
  }
  void remap(Place &P) { remap(P.Var); }
  void remap(Access &A) { remap(A.Where); }
  void remap(Expr &E) { remapAll(E.Var, E.Operands, E.Accesses); }
  void remap(Instruction &I) { remapAll(I.Value, I.Var); }
  void remap(Terminator &T) {
    remapAll(T.Value, T.Targets, T.Arguments, T.Callee.Fallback,
             T.Callee.Defaults);
  }
  void remap(Frame &Kept) { remapAll(Kept.Saved, Kept.Result); }
  void remap(Block &B) {
    remapAll(B.Instructions, B.Last, B.Resumes, B.CompiledIf, B.Join);
  }
  void remap(Override &Own) {
    remapAll(Own.Class, Own.Slot, Own.Definition, Own.Target);
  }

  DenseMap<const void *, void *> Copies;
};

std::unique_ptr<Cycle> Cycle::clone() const {
  auto Copy = std::make_unique<Cycle>();
  Copy->Passing = Passing;
  Copy->Instances = Instances;
  Copy->TemplateKey = TemplateKey;
  Copy->HasTemplates = HasTemplates;
  Copy->IsSplit = IsSplit;
  Copy->IsPerFile = IsPerFile;
  Copy->Optimizations = Optimizations;
  Copy->Fingerprint = Fingerprint;
  Cloner Copier;
  for (const Function &F : Functions)
    Copier.copy(F, Copy->addFunction());
  for (Function &F : Copy->Functions)
    Copier.remap(F);
  return Copy;
}

} // namespace unrecurse::ir
