// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Numbers the instantiations that a cycle goes through.

#include "unrecurse/Lowering/Variants.h"
#include "unrecurse/Lowering/CycleLayout.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace clang;

namespace unrecurse {

static ArrayRef<TemplateArgument> ownArguments(const FunctionDecl *Function) {
  const TemplateArgumentList *List = Function->getTemplateSpecializationArgs();
  return List ? List->asArray() : ArrayRef<TemplateArgument>();
}

std::optional<Variants::Variant>
Variants::variantOf(const FunctionDecl *Instance) const {
  Variant Made = {patternOf(Instance)};
  for (unsigned Position : Positions) {
    const TemplateArgument &Argument = ownArguments(Instance)[Position];
    if (Argument.getKind() != TemplateArgument::Integral ||
        !Argument.getAsIntegral().isRepresentableByInt64() ||
        !llvm::isInt<32>(Argument.getAsIntegral().getExtValue()))
      return std::nullopt;
    Made.Values.push_back(int(Argument.getAsIntegral().getExtValue()));
  }
  return Made;
}

/// Numbers the variants by their values, so that every file agrees. Fails
/// unless each set of the other arguments comes with all of them.
bool Variants::number(const Cycle &C) {
  std::set<unsigned> Counts;
  for (const CycleMember &Member : C.Members) {
    std::map<std::vector<int>, unsigned> Seen;
    for (const FunctionDecl *Instance : Member.Instances) {
      std::optional<Variant> Own = variantOf(Instance);
      if (!Own)
        return false;
      ++Seen[Own->Values];
    }
    for (const auto &[Values, Count] : Seen) {
      Numbers.push_back({Member.Definition, Values});
      Counts.insert(Count);
    }
  }
  return Counts.size() == 1;
}

/// The loop runs them all, so any one must bring the others with it.
bool Variants::isOneCycle() const {
  std::set<unsigned> Reached = {0};
  for (size_t Round = 0; Round != Numbers.size(); ++Round)
    for (const auto &[From, To] : Callees)
      if (Reached.contains(From.first))
        Reached.insert(To);
  return Reached.size() == Numbers.size();
}

std::optional<Variants> Variants::find(const Cycle &C) {
  std::set<unsigned> Changing;
  size_t Count = ownArguments(C.Edges.front().Caller).size();
  for (const CallEdge &Edge : C.Edges) {
    ArrayRef From = ownArguments(Edge.Caller), To = ownArguments(Edge.Callee);
    if (Edge.Kind != CallKind::Direct || From.size() != Count ||
        To.size() != Count ||
        !Edge.Caller->getParent()->Equals(Edge.Callee->getParent()))
      return std::nullopt;
    for (unsigned Position = 0; Position != Count; ++Position)
      if (!From[Position].structurallyEquals(To[Position]))
        Changing.insert(Position);
  }
  if (Changing.empty())
    return std::nullopt;

  Variants Found;
  Found.Positions.assign(Changing.begin(), Changing.end());
  if (!llvm::all_of(
          C.Members,
          [&](const CycleMember &Member) {
            return Member.Definition->getDescribedFunctionTemplate() &&
                   Member.InnerLambdas.empty();
          }) ||
      !Found.number(C))
    return std::nullopt;
  auto NumberOf = [&](const FunctionDecl *Instance) -> unsigned {
    return llvm::find(Found.Numbers, Found.variantOf(Instance)) -
           Found.Numbers.begin();
  };
  // Other template arguments must not change where a call goes.
  for (const CallEdge &Edge : C.Edges)
    if (unsigned To = NumberOf(Edge.Callee);
        To == Found.count() ||
        Found.Callees.try_emplace({NumberOf(Edge.Caller), Edge.Loc}, To)
                .first->second != To)
      return std::nullopt;

  // A caller spells its callee's signature with its own arguments.
  auto KeepsSignature = [](const CycleMember &Member, unsigned Position) {
    const NamedDecl *Parameter =
        Member.Definition->getDescribedTemplateParams()->getParam(Position);
    SmallVector<StringRef> Words;
    std::string Type = Member.Definition->getType().getAsString();
    llvm::SplitString(Type, Words, " <>()[]*&,:!~+-/%^|?=");
    return !llvm::is_contained(Words, Parameter->getName());
  };
  for (const CycleMember &Member : C.Members)
    for (unsigned Position : Found.Positions)
      if (!KeepsSignature(Member, Position))
        return std::nullopt;
  return Found.isOneCycle() ? std::optional(Found) : std::nullopt;
}

std::string Variants::conditionFor(const Variant &Own) const {
  std::vector<std::string> Tests;
  for (auto [Position, Value] : llvm::zip(Positions, Own.Values)) {
    StringRef Name =
        Own.Member->getDescribedTemplateParams()->getParam(Position)->getName();
    Tests.push_back(("int(" + Name + ") == " + Twine(Value)).str());
  }
  return llvm::join(Tests, " && ");
}

/// A chain of conditionals over the variants of \p Member that have a value.
std::string Variants::select(
    const FunctionDecl *Member,
    llvm::function_ref<std::optional<int>(unsigned)> ValueFor) const {
  std::string Chain;
  for (unsigned Number = Numbers.size(); Number-- != 0;)
    if (std::optional<int> Value =
            Numbers[Number].Member == Member ? ValueFor(Number) : std::nullopt)
      Chain.insert(0, Chain.empty() ? llvm::itostr(*Value)
                                    : conditionFor(Numbers[Number]) + " ? " +
                                          llvm::itostr(*Value) + " : ");
  return "(" + Chain + ")";
}

std::string Variants::isKnown(const FunctionDecl *Member) const {
  std::vector<std::string> Cases;
  for (const Variant &Own : Numbers)
    if (Own.Member == Member)
      Cases.push_back("(" + conditionFor(Own) + ")");
  return "(" + llvm::join(Cases, " || ") + ")";
}

std::string Variants::ownNumber(const FunctionDecl *Member) const {
  return select(Member, [](unsigned Own) { return int(Own); });
}

std::string Variants::calleeNumber(const FunctionDecl *Member,
                                   SourceLocation Call) const {
  return select(Member, [&](unsigned Own) -> std::optional<int> {
    auto It = Callees.find({Own, Call});
    return It == Callees.end() ? std::nullopt : std::optional(int(It->second));
  });
}

std::string Variants::calleeValue(const FunctionDecl *Member,
                                  SourceLocation Call, unsigned Index) const {
  return select(Member, [&](unsigned Own) -> std::optional<int> {
    auto It = Callees.find({Own, Call});
    if (It == Callees.end())
      return std::nullopt;
    return Numbers[It->second].Values[Index];
  });
}

} // namespace unrecurse
