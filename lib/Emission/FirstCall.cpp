// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Hides each function that the arms call behind a lambda of its name, which
/// only keeps the arguments.

#include "FirstCall.h"
#include "RuntimeTypes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unrecurse {

/// The statement with each arm cut down to its call.
static std::string keepOnlyCalls(const EntrySite &Site, StringRef Label) {
  StringRef Text = Site.Text;
  std::string Kept;
  size_t Done = 0;
  for (const auto &[Function, Begin, CallBegin, CallEnd] : Site.Arms) {
    std::string Call = Text.slice(CallBegin, CallEnd).str();
    // The lines after it keep their numbers.
    Kept += Text.slice(Done, Begin).str() +
            std::string(Text.slice(Begin, CallBegin).count('\n'), '\n');
    Kept += Site.Returns
                ? "do { " + Call + "; goto " + Label.str() + "; } while (false)"
                : Call;
    Done = CallEnd;
  }
  return Kept + Text.substr(Done).str();
}

FirstCallText emitFirstCall(const ir::Cycle &C, const StackPlan &Plan,
                            const EntrySite &Site, bool IsMeasurable) {
  auto IsTaken = [&](StringRef Name) { return Site.Words.contains(Name); };
  NameTable Names(IsTaken);
  std::string Machine = Names.fresh("Cycle"), First = Names.fresh("first"),
              Label = Names.fresh("run");
  SetVector<unsigned> Called;
  for (const EntrySite::Arm &Arm : Site.Arms)
    Called.insert(Arm.Function);

  std::string Aliases, Lambdas, Result, Where;
  std::vector<std::string> Parts, Arguments;
  for (unsigned Index : Called) {
    const ir::Function &F = C.functions()[Index];
    const ir::Signature &Own = F.signature();
    NameTable Unused(IsTaken);
    Storage Variables(F, Unused, "");
    RuntimeTypes Types(F, Plan, Variables, IsMeasurable);
    if (Parts.empty()) {
      Aliases = "using " + Machine + " = " + Types.machine() + ";\n";
      Result = Variables.print(Own.Result);
      if (Plan.LentBytes)
        Where = "<" + Types.apart() + ">";
    }
    Parts.push_back(Names.fresh(Own.Hint));
    Aliases +=
        "using " + Parts.back() + " = " + Types.part(Machine, Own) + ";\n";
    std::vector<std::string> Parameters;
    for (auto [At, Type] : enumerate(Own.Parameters)) {
      if (At == Arguments.size())
        Arguments.push_back(Names.fresh(Twine(At)));
      std::string Text = Variables.print(Type);
      Parameters.push_back(Text +
                           (StringRef("*&").contains(Text.back()) ? "" : " ") +
                           Arguments[At]);
    }
    std::string Aim = formatv(
        "[&]({0}) {{\n{1}{2}.aimAt<{3}>({4});\n", join(Parameters, ", "),
        Site.IndentUnit, First, Parts.back(),
        Types.firstArguments([&](unsigned At) { return Arguments[At]; }));
    if (!C.IsPerFile) {
      Lambdas += "\nauto " + Own.Hint + " = " + Aim + "};";
      continue;
    }
    // A static function would be unused.
    Lambdas +=
        formatv("\nauto {0} = {1}{2}false ? (void){3}({4}) : void();\n};\nauto "
                "&{3} = {0};",
                Names.fresh("aim_" + Own.Hint), Aim, Site.IndentUnit, Own.Hint,
                join(ArrayRef(Arguments).take_front(Parameters.size()), ", "));
  }

  const EntrySite::Arm &Any = Site.Arms.front();
  return {formatv("{0}unrecurse::FirstCall<{1}, {2}, {3}> {4};{5}", Aliases,
                  Machine, Result, join(Parts, ", "), First, Lambdas),
          keepOnlyCalls(Site, Label),
          (Site.Returns ? Label + ": " : "if (" + First + ".isAimed()) ") +
              StringRef(Site.Text).slice(Any.Begin, Any.CallBegin).str() +
              First + ".runMachine" + Where + "();"};
}

} // namespace unrecurse
