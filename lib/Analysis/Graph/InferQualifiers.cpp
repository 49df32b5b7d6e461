// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Follows calls from the kernels, and marks each function on the way.

#include "InferQualifiers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace unrecurse {

template <class Attribute> static void mark(const FunctionDecl &Function) {
  for (FunctionDecl *Declaration : Function.redecls())
    if (!Declaration->hasAttr<Attribute>())
      Declaration->addAttr(Attribute::Create(Function.getASTContext(),
                                             Declaration->getLocation()));
}

void inferQualifiers(const std::deque<CallNode> &Nodes) {
  // All by their canonical declarations.
  llvm::DenseMap<const FunctionDecl *, const BodyFacts *> Bodies;
  llvm::SetVector<const FunctionDecl *> Kernels, Called;
  for (const CallNode &Node : Nodes) {
    for (const KernelUse &Use : Node.Body.KernelUses)
      Kernels.insert(Use.Kernel->getCanonicalDecl());
    if (!Node.Function)
      continue;
    Bodies[Node.Function->getCanonicalDecl()] = &Node.Body;
    if (isMarkedExternal(*Node.Function))
      Called.insert(Node.Function->getCanonicalDecl());
  }

  // The dialect has no indirect calls.
  auto AddCallees = [&](const FunctionDecl *Caller) {
    if (const BodyFacts *Body = Bodies.lookup(Caller))
      for (const ScannedCall &Call : Body->Calls)
        if (!isIndirect(Call.Kind))
          Called.insert(Call.Callee->getCanonicalDecl());
  };
  llvm::for_each(Kernels, AddCallees);
  for (size_t Next = 0; Next != Called.size(); ++Next)
    AddCallees(Called[Next]);

  for (const FunctionDecl *Function : Called)
    for (const FunctionDecl *Form : {Function, &writtenForm(*Function)}) {
      mark<CUDAHostAttr>(*Form);
      mark<CUDADeviceAttr>(*Form);
    }
  // A call operator may be an ordinary function too, which a kernel cannot.
  for (const FunctionDecl *Kernel : Kernels)
    if (!Called.contains(Kernel))
      mark<CUDAGlobalAttr>(*Kernel);
}

} // namespace unrecurse
