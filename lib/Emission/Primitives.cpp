// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Spells the IR's primitives as calls of the runtime.

#include "unrecurse/Emission/Emit.h"

using namespace llvm;

namespace unrecurse {

namespace spelling {
// `$0` stands for the first operand.
constexpr StringRef AddressOf = "unrecurse::addressOf($0)";
constexpr StringRef Arrow = "unrecurse::arrow($0)";
constexpr StringRef Rvalue = "unrecurse::rvalue($0)";
constexpr StringRef BuildBraced = "::new ($0) unrecurse::Braced<$1>{$2}";
constexpr StringRef Forward = "unrecurse::forward<$0>($1)";
constexpr StringRef Declval = "unrecurse::resultOf<$0>()";
constexpr StringRef RangeBegin = "unrecurse::beginOf($0)";
constexpr StringRef RangeEnd = "unrecurse::endOf($0)";
constexpr StringRef Promote = "unrecurse::promoter<$0>() ^ ($1)";
constexpr StringRef WrappingAdd = "unrecurse::wrappingAdd($0, $1)";
constexpr StringRef WrappingSubtract = "unrecurse::wrappingSubtract($0, $1)";
constexpr StringRef WrappingMultiply = "unrecurse::wrappingMultiply($0, $1)";
constexpr StringRef Swap = "unrecurse::swapValues($0, $1)";
constexpr StringRef MakePack = "$0::make($1)";
constexpr StringRef Unpack = "$0.copyTo($1...)";
constexpr StringRef PlaceAt = "unrecurse::Place{$0}";
constexpr StringRef PlaceIn = "$0.place()";
constexpr StringRef AddressIn = "$0.place().address";
constexpr StringRef MarkBuilt = "$0.constructed(nullptr)";
constexpr StringRef ShellTag = "unrecurse::Shell<$0>()";
constexpr StringRef Unconst = "unrecurse::unconst($0)";
constexpr StringRef Destroy = "unrecurse::destroy($0)";
constexpr StringRef DestroyDeclared =
    "unrecurse::destroyDeclared<decltype($0)>($0)";
constexpr StringRef SetClass = "unrecurse::setClass<$0>($1)";
constexpr StringRef Deallocate = "unrecurse::deallocate($0)";

constexpr StringRef Handover = "unrecurse::Handover<$0($1)>";
constexpr StringRef HandOver = "$0.put($1)";
constexpr StringRef IsHandedOver = "$0.isMade";
constexpr StringRef Take = "unrecurse::take<$1>($0)";
constexpr StringRef Route =
    "unrecurse::route<unrecurse::Types<unrecurse::Types<$0>$1>>($2)";
constexpr StringRef Relay = "unrecurse::relay<$0>($1, $2)";
constexpr StringRef Lvalue = "unrecurse::lvalue($0)";
constexpr StringRef Unused = "unrecurse::unnamed<$0>()";

constexpr StringRef IsPresent = "unrecurse::hasPart<$0>($1)";
constexpr StringRef SelectTarget = "unrecurse::findsPart<$0>($1, $2)";
constexpr StringRef TargetOf = "unrecurse::targetOf($0, $1)";
constexpr StringRef CodeAt = "unrecurse::codeAt($0)";
constexpr StringRef OwnCode = "unrecurse::codeAt<$0($1)>($2)";
constexpr StringRef IsTarget = "unrecurse::landsIn<$0>($1, $2)";
constexpr StringRef TargetIn = "unrecurse::targetIn<$0>($1)";
constexpr StringRef DirectCallee = "unrecurse::direct($0, $1)";
constexpr StringRef ByClass = "unrecurse::ByClass()";
constexpr StringRef ByVtable = "unrecurse::ByVtable<$0>()";
constexpr StringRef TopOf = "unrecurse::topOf($0)";
constexpr StringRef Zeroed = "unrecurse::Zeroed<$0>";
constexpr StringRef BodyCopy = "[&]$0 {\n  auto &&$1 = $2;\n  $3\n}";
constexpr StringRef NeverCalled = "unrecurse::NeverCalled<$0>()";
constexpr StringRef TypeId = "unrecurse::Same<$0>";
constexpr StringRef Decayed = "unrecurse::Auto<$0>";
constexpr StringRef Referent = "unrecurse::Referent<$0>";
constexpr StringRef Pointee = "unrecurse::Pointee<$0>";
constexpr StringRef ValueOrReference = "unrecurse::Operand<$0>";
constexpr StringRef MemberPointer = "unrecurse::Member<$0, $1>";
constexpr StringRef PackType = "unrecurse::Pack<$0>";
constexpr StringRef SameValue = "unrecurse::SameValue<$0, $1>::kValue";
constexpr StringRef SamePointee = "unrecurse::SamePointee<$0, $1>::kValue";
constexpr StringRef SameObject = "unrecurse::SameObject<$0, $1>::kValue";
constexpr StringRef IsScalar = "unrecurse::IsScalar<$0>::kValue";
constexpr StringRef IsTrivial = "unrecurse::IsTrivial<$0>::kValue";
constexpr StringRef AreTrivial = "unrecurse::AreTrivial<$0>::kValue";
constexpr StringRef IsLvalue = "unrecurse::IsLvalue<$0>::kValue";
constexpr StringRef HasNoDestructor = "!unrecurse::HasDestructor<$0>::kValue";
constexpr StringRef SameTypes =
    "unrecurse::Is<unrecurse::Types<$0>, unrecurse::Types<$1>>::kValue";
constexpr StringRef BindingDeclarator = "UNRECURSE_MAYBE_UNUSED auto &$0";
constexpr StringRef PartGetter =
    "auto $0 = [](auto &$1) {\n  auto &[$2] = $1;\n"
    "  return unrecurse::addressOf($3);\n};";
constexpr StringRef GuardedAlias =
    "auto $0 = [&] {\n  if constexpr ($1) {\n    $2\n"
    "    return unrecurse::Identity<$3>();\n"
    "  } else return unrecurse::Identity<int>();\n};\n"
    "using $3 UNRECURSE_MAYBE_UNUSED = typename decltype($0())::Type;";
constexpr StringRef DeducedAlias =
    "UNRECURSE_MAYBE_UNUSED auto $0 = [&] {\n$1"
    "  return unrecurse::Identity<unrecurse::Auto<decltype($2)>>();\n"
    "};\nusing $3 = typename decltype($0())::Type;";
} // namespace spelling

std::string spell(ir::Primitive Does, ArrayRef<std::string> Operands) {
  static constexpr StringRef Patterns[] = {
#define PRIMITIVE(Name) spelling::Name,
#include "unrecurse/IR/Primitives.def"
  };
  std::string Text;
  for (StringRef Rest = Patterns[unsigned(Does)];;) {
    auto [Before, After] = Rest.split('$');
    Text += Before;
    if (After.empty())
      return Text;
    Text += Operands[After.front() - '0'];
    Rest = After.drop_front();
  }
}

} // namespace unrecurse
