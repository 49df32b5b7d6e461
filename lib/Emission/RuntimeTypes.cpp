// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Turns a plan into template arguments.

#include "RuntimeTypes.h"
#include "unrecurse/IR/Cycle.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DJB.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

/// Not the style's indent, which may differ from function to function.
static constexpr const char *Break = "\n    ";

std::string reductionOf(const Function &F) {
  using enum Operator;
  static const std::map<Operator, std::string> Names = {
      {Add, "Sum"},     {Multiply, "Product"}, {BitAnd, "BitAnd"},
      {BitOr, "BitOr"}, {BitXor, "BitXor"},    {Min, "Minimum"},
      {Max, "Maximum"}};
  bool IsFloat = F.Result->Ty.Kind == TypeKind::Floating;
  return (IsFloat ? "unrecurse::Float" : "unrecurse::") + Names.at(F.Reduction);
}

std::string RuntimeTypes::storage(const std::string &Start,
                                  std::optional<unsigned> LocalBytes,
                                  unsigned GrownBytes) const {
  std::string Type = "unrecurse::" + Start;
  if (LocalBytes)
    Type += ", /*kLocalBytes=*/" + utostr(*LocalBytes);
  bool IsLarge = LocalBytes && Plan.NeedsLargeArena && Plan.ServesDevice;
  if (Plan.MaxDepth || IsLarge || GrownBytes)
    Type += ", /*kMaxDepth=*/" + utostr(Plan.MaxDepth);
  if (IsLarge || GrownBytes)
    Type +=
        IsLarge ? ", unrecurse::kLargeArenaBytes" : ", unrecurse::kArenaBytes";
  if (GrownBytes)
    Type += ", /*kGrownBytes=*/" + utostr(GrownBytes);
  Type += ">";
  return Plan.ServesHost ? "unrecurse::WithHeap<" + Type + ">" : Type;
}

/// The template arguments that say how threads put their results together.
std::string RuntimeTypes::reduction() const {
  if (!F.Result)
    return ", void, void";
  return ", " + reductionOf(F) + ", decltype(" + Variables.holder(F.Result) +
         ")";
}

std::string RuntimeTypes::area() const {
  const auto &[Id, Bytes, Begin, End, CellWords] = Plan.Area;
  std::string Type =
      formatv("unrecurse::Area<{0:x8}, /*kBytes=*/{1}, /*kCellWords=*/{2}", Id,
              Bytes, CellWords);
  if (End - Begin != Bytes)
    Type += formatv(", /*kBegin=*/{0}, /*kEnd=*/{1}", Begin, End);
  return Type + ">";
}

std::string RuntimeTypes::frames(const std::string &Frame,
                                 Aliaser Alias) const {
  std::string Id = formatv(", {0:x8}", Plan.Id);
  auto Own = [&](const std::string &Start) {
    std::string Type = storage(Start, Plan.LocalBytes, Plan.GrownBytes);
    return Plan.SharesInWarp ? "unrecurse::WarpSharing<" + Alias("Own", Type) +
                                   reduction() + ">"
                             : Type;
  };
  switch (Plan.Kind) {
  case StackKind::Auto:
  case StackKind::Local:
    return Own("Local<" + Frame);
  case StackKind::Shared:
    return Own("Shared<" + Frame + ", " + Alias("Area", area()));
  case StackKind::Global:
    return storage("Global<" + Frame);
  case StackKind::Warp:
    return Own("Warp<" + Frame);
  case StackKind::Block:
    return storage("Block<" + Frame + Id + ", /*kSharedFrames=*/" +
                   utostr(Plan.SharedFrames));
  case StackKind::Pool:
    return storage("Pool<" + Frame + reduction() + Id + ", /*kPoolBytes=*/" +
                       utostr(Plan.PoolBytes),
                   Plan.LocalBytes);
  }
  llvm_unreachable("unknown kind of stack");
}

std::string RuntimeTypes::records(const std::string &Record) const {
  return storage("Pinned<" + Record, Plan.PinnedLocalBytes,
                 Plan.PinnedGrownBytes);
}

std::string RuntimeTypes::stacks(const std::string &Frame,
                                 const std::string &Record) const {
  std::string Text =
      Break + frames(Frame, [](StringRef, std::string Type) { return Type; });
  if (Plan.Shape.PinnedBytes || Plan.Shape.MayPin)
    Text += "," + (Break + records(Record));
  return Text;
}

std::string RuntimeTypes::machine() const {
  const Cycle &Own = F.Parent;
  const FrameShape &Shape = Plan.Shape;
  std::string Key;
  // Words that stay unused cost nothing, and other instantiations may need
  // them.
  if (!IsMeasured)
    Key = formatv(", unrecurse::Layout</*kIoWords=*/{0}, /*kIsSplit=*/{1},{2}>",
                  std::max(Shape.IoBytes / 2, 1U), Own.IsSplit,
                  stacks(formatv("unrecurse::Words<{0}>",
                                 std::max(Shape.FrameBytes / 4, 1U)),
                         formatv("unrecurse::Bytes<{0}, {1}>",
                                 Shape.PinnedBytes, Shape.PinnedAlignment)));
  for (const auto &[Name, IsType] : Own.TemplateKey)
    Key += IsType ? ", " + Name
                  : ", unrecurse::Value<decltype(" + Name + "), " + Name + ">";
  if (!F.Invariants.empty())
    Key += formatv(",{0}unrecurse::Invariants<{1}>", Break,
                   listInvariants([&](unsigned At) {
                     return Variables.print(F.signature().Parameters[At]);
                   }));
  // The linker must not mix the loops of files that planned different stacks,
  // or whose passes made other calls and frames.
  unsigned Id = djbHash(stacks("", ""), Plan.Id ^ Own.Fingerprint);
  return formatv("unrecurse::Cycle<{0:x8}, /*kParts=*/{1}{2}{3}>", Id,
                 Own.Instances, Key,
                 Own.IsPerFile ? ", unrecurse::ThisFile" : "");
}

std::string RuntimeTypes::part(StringRef Machine,
                               const Signature &Called) const {
  std::string Result = Variables.print(Called.Result);
  SmallVector<std::string> Types;
  for (auto [At, Type] : enumerate(Called.Parameters))
    if (!is_contained(F.Parent.functions()[Called.Index].Invariants, At))
      Types.push_back(Variables.print(Type));
  if (F.accumulates())
    Types.push_back(Result);
  return formatv("unrecurse::Part<{0}, {1}, {2}({3})>", Machine, Called.Number,
                 Called.BuildsResult ? "unrecurse::Built<" + Result + ">"
                                     : Result,
                 join(Types, ", "));
}

std::string RuntimeTypes::apart() const {
  if (Plan.LentBytes)
    return formatv(
        "unrecurse::Apart</*kMaxRegisters=*/{0}, /*kRoomBytes=*/{1}>",
        Plan.MaxRegisters.value_or(255),
        Plan.GrownBytes + Plan.PinnedGrownBytes);
  return "unrecurse::Apart<" +
         (Plan.MaxRegisters ? utostr(*Plan.MaxRegisters) : "") + ">";
}

std::string RuntimeTypes::name() const {
  std::string Quoted = "\"";
  for (char C : F.Name)
    Quoted += C == '"' || C == '\\' ? std::string{'\\', C} : std::string{C};
  Quoted += '"';
  return Plan.CannotFail ? "UNRECURSE_PROVEN(" + Quoted + ")" : Quoted;
}

std::string
RuntimeTypes::listInvariants(function_ref<std::string(unsigned)> Spell) const {
  return join(map_range(F.Invariants, Spell), ", ");
}

std::string
RuntimeTypes::firstArguments(function_ref<std::string(unsigned)> Spell) const {
  std::string Arguments = name();
  if (!F.Invariants.empty())
    Arguments = "{" + Arguments + ", " + listInvariants(Spell) + "}";
  for (auto [At, Parameter] : enumerate(F.Parameters))
    if (!Parameter->lives(Home::Invariant))
      Arguments += ", " + Spell(At);
  if (F.accumulates())
    Arguments += ", " + reductionOf(F) + "::identity<" +
                 Variables.print(F.signature().Result) + ">()";
  return Arguments;
}

} // namespace unrecurse
