// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Replaces what is between a function's braces. The original stays beside the
/// loop where another configuration, or the host, needs it.

#include "BodyEdit.h"
#include "RuntimeInclude.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

/// g++ orders arguments differently, so host code keeps its own body unless
/// asked.
static std::string guardFor(const FunctionDecl *Function, const StackPlan &Plan,
                            std::vector<std::string> Conditions) {
  if (runsOnHost(Function) && !Plan.ServesHost &&
      !llvm::is_contained(Conditions, "defined(__CUDA_ARCH__)")) {
    std::string OnDevice =
        "defined(__CUDA_ARCH__) || defined(UNRECURSE_ON_HOST)";
    Conditions.insert(Conditions.begin(),
                      Conditions.empty() ? OnDevice : "(" + OnDevice + ")");
  }
  return llvm::join(Conditions, " && ");
}

/// What goes before the function's declaration, with a space after it.
static std::string attributesFor(const FunctionDecl *Function,
                                 const StackPlan &Plan) {
  std::string Text;
  if (isLambdaCallOperator(Function))
    return Text;
  if (Plan.StaysOutOfLine && !Function->hasAttr<AlwaysInlineAttr>() &&
      !Function->hasAttr<NoInlineAttr>())
    Text += "UNRECURSE_OUT_OF_LINE ";
  if (Plan.MaxRegisters)
    Text +=
        "UNRECURSE_MAX_REGISTERS(" + llvm::utostr(*Plan.MaxRegisters) + ") ";
  return Text;
}

static std::string choose(StringRef Guard, const std::string &Loop,
                          const std::string &Original) {
  if (Guard.empty())
    return Loop;
  return "#if " + Guard.str() + "\n" + Loop + "#else\n" + Original + "#endif\n";
}

/// Constant evaluation takes the original. The loop goes in a lambda, as a
/// constexpr function may not have its variables and labels.
static std::string besideConstantBody(const FunctionDecl *Function,
                                      std::string Guard, StringRef Loop,
                                      const std::string &Original,
                                      const std::string &Indent) {
  // nvcc hands even a device function's body to the host, without its lambdas'.
  if (!runsOnHost(Function))
    Guard =
        Guard.empty()
            ? "defined(__CUDA_ARCH__) || !defined(__CUDACC__)"
            : "(defined(__CUDA_ARCH__) || !defined(__CUDACC__)) && " + Guard;
  const ASTContext &Context = Function->getASTContext();
  std::string Type = printType(Function->getReturnType(), Context);
  if (surroundsName(Type))
    Type = spell(ir::Primitive::TypeId, Type);
  bool IsDeduced = Function->getReturnType()->isUndeducedType();
  std::string Lambda = "[&]()" + (IsDeduced ? "" : " -> " + Type) + " {\n" +
                       Loop.str() + Indent + "}();\n";
  if (Context.getLangOpts().CPlusPlus14) {
    std::string AtRunTime = Indent +
                            "if (!__builtin_is_constant_evaluated()) return " +
                            Lambda + Indent + "else\n";
    return (Guard.empty() ? AtRunTime
                          : "#if " + Guard + "\n" + AtRunTime + "#endif\n") +
           Indent + "{\n" + Original + Indent + "}\n";
  }
  // In C++11 the body is one return statement.
  auto [Before, Returned] = StringRef(Original).rsplit("return");
  return choose(
      Guard,
      (Before + "return __builtin_is_constant_evaluated() ? static_cast<" +
       Type + ">(" + Returned.rsplit(';').first.trim() + ") : " + Lambda)
          .str(),
      Original);
}

static bool repeatsName(const FunctionDecl *Function) {
  struct Finder : ConstDynamicRecursiveASTVisitor {
    bool VisitNamedDecl(const NamedDecl *Named) override {
      return !Named->getIdentifier() ||
             Seen.insert(Named->getIdentifier()).second;
    }
    llvm::SmallPtrSet<const IdentifierInfo *, 16> Seen;
  };
  return !Finder().TraverseStmt(Function->getBody());
}

/// Whether \p Word stands in \p Loop where a name of the runtime's would.
static bool namesRuntimePart(StringRef Loop, StringRef Word) {
  auto IsInName = [](char C) { return isAsciiIdentifierContinue(C); };
  for (size_t At = Loop.find(Word); At != StringRef::npos;
       At = Loop.find(Word, At + 1)) {
    StringRef Before = Loop.take_front(At),
              After = Loop.substr(At + Word.size());
    if (IsInName(Before.back()) || IsInName(After.front()))
      continue;
    if (After.starts_with("::") || Before.ends_with("::") ||
        Before.ends_with("::template ") || After.starts_with("(ur_Cycle") ||
        (Before.consume_back(".") &&
         (After.starts_with("(") ||
          Before.drop_front(Before.find_last_of(" (*>") + 1)
              .starts_with("ur_"))))
      return true;
  }
  return false;
}

std::variant<std::vector<tooling::Replacement>, ir::Obstacle>
replaceBody(const FunctionDecl *Function, const LoweredFunction &Lowered,
            const StackPlan &Plan, const PreprocessorLog &Log,
            UserFiles &Files) {
  const SourceManager &SM = Log.preprocessor().getSourceManager();
  SourceLocation Brace = Function->getBody()->getBeginLoc();
  auto [File, Open] = SM.getDecomposedExpansionLoc(Brace);
  unsigned Close =
      SM.getFileOffset(SM.getExpansionLoc(Function->getBody()->getEndLoc()));
  const std::optional<MacroExpansion> &Expansion = Lowered.Expansion;
  const UserFile &Source = Files[File];
  StringRef Text = Source.Text, Inside = Expansion
                                             ? StringRef(Expansion->Body)
                                             : Text.slice(Open + 1, Close);

  bool ClosesOwnLine = Inside.rtrim(" \t").ends_with("\n");
  StringRef Outer =
      indentAt(Text, ClosesOwnLine ? Close
                                   : SM.getFileOffset(SM.getExpansionLoc(
                                         Function->getBeginLoc())));
  StringRef Unit = findIndentUnit(Inside, Outer).value_or(Source.IndentUnit);
  auto IsTaken = [&](StringRef Name) {
    return Lowered.Words.contains(Name) || Log.isEverMacro(Name);
  };
  std::string Indent = (Outer + Unit).str();
  bool IsConstexpr = isKeptForConstants(Function);
  EmittedBody Body = emitBody(
      *Lowered.IR, Plan,
      {IsConstexpr ? Indent + Unit.str() : Indent, Unit.str(), IsTaken,
       repeatsName(Function),
       !Function->isDependentContext() && Function->getLangOpts().CPlusPlus14});
  if (Body.Failure)
    return *Body.Failure;

  std::vector<StringRef> Macros = macrosNamedLikeRuntime(Log, Brace);
  llvm::erase_if(Macros, [&](StringRef Macro) {
    return !namesRuntimePart(Body.Text, Macro);
  });
  for (StringRef Macro : Macros)
    if (Lowered.Words.contains(Macro))
      return ir::Obstacle{Brace.getRawEncoding(),
                          "its body uses the macro '" + Macro.str() +
                              "', which has the name of a part of the runtime",
                          "rename the macro"};

  StringRef FirstLine = Inside.take_front(Inside.find('\n') + 1);
  std::string Original = !FirstLine.empty() && FirstLine.trim().empty()
                             ? Inside.drop_front(FirstLine.size()).rtrim().str()
                             : Indent + Inside.trim().str();
  std::string Loop = shield(Body.Text, Macros);
  std::string Guard = guardFor(Function, Plan, Lowered.Conditions);
  Original += '\n';
  Loop = IsConstexpr
             ? besideConstantBody(Function, Guard, Loop, Original, Indent)
             : choose(Guard, Loop, Original);
  Loop = "\n" + Loop + Outer.str();
  std::vector<tooling::Replacement> Edits = {
      Expansion ? Source.replace(Expansion->Offset, Expansion->Length,
                                 Expansion->Before + Loop + Expansion->After)
                : Source.replace(Open + 1, Inside.size(), Loop)};
  // This replaces a character, as the include may be inserted at the same
  // place.
  std::string Attributes = attributesFor(Function, Plan);
  if (auto [In, Offset] =
          SM.getDecomposedExpansionLoc(Function->getInnerLocStart());
      !Attributes.empty() && Body.UsesRuntime && !Expansion && In == File)
    Edits.push_back(Source.replace(Offset, 1, Attributes + Text[Offset]));
  if (Body.UsesRuntime)
    if (auto Include = includeRuntime(Function, Log, Files))
      Edits.push_back(std::move(*Include));
  return Edits;
}

} // namespace unrecurse
