// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Runs Clang on one file and hands the AST to the caller.

#include "unrecurse/Frontend/Parser.h"
#include "ErrorCollector.h"
#include "LikeNvcc.h"
#include "LikeNvrtc.h"
#include "Limits.h"
#include "MacroViews.h"
#include "RespellingFileSystem.h"
#include "unrecurse/Frontend/ClangCommand.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Stack.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;
using llvm::createStringError;
using llvm::Error;

namespace unrecurse {
namespace {

class Consumer : public SemaConsumer {
public:
  explicit Consumer(ErrorCollector &Errors) : Errors(Errors) {}

private:
  ErrorCollector &Errors;
  Sema *Actions = nullptr;

  void InitializeSema(Sema &S) override { Actions = &S; }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    // The toolkit's declarations that clash with Clang's were not needed.
    for (Decl *D : Group)
      if (adoptMissingIntrinsics(*Actions, *D))
        Errors.dropExpectedErrors();
    return true;
  }

  /// Skips the C++ library's host functions that can instantiate nothing of the
  /// user's: those that are no templates, and its special mathematical
  /// functions, which every CUDA file includes.
  bool shouldSkipFunctionBody(Decl *D) override {
    const FunctionDecl *Function = D->getAsFunction();
    if (!Function || Function->hasAttr<CUDADeviceAttr>())
      return false;
    const SourceManager &Sources = D->getASTContext().getSourceManager();
    SourceLocation Loc = Sources.getExpansionLoc(D->getLocation());
    StringRef File = Sources.getFilename(Loc);
    return File.contains("/include/c++/") && Sources.isInSystemHeader(Loc) &&
           (File.ends_with("/bits/specfun.h") ||
            (File.contains("/tr1/") && File.ends_with(".tcc")) ||
            (!Function->isTemplated() && !Function->isTemplateInstantiation()));
  }
};

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(ErrorCollector &Errors, ArrayRef<std::string> NameExpressions)
      : Errors(Errors), NameExpressions(NameExpressions) {}

private:
  ErrorCollector &Errors;
  ArrayRef<std::string> NameExpressions;

  void ExecuteAction() override {
    if (NameExpressions.empty())
      return ASTFrontendAction::ExecuteAction();
    parseWithNameExpressions(getCompilerInstance(), NameExpressions);
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<Consumer>(Errors);
  }
};

} // namespace

bool ParsedUnit::hasFatalError() const {
  return llvm::any_of(Errors, [](const ParseError &Problem) {
    return Problem.Severity == ParseError::Kind::Fatal;
  });
}

static Error failureToStart(StringRef File, ArrayRef<ParseError> Errors) {
  if (Errors.empty())
    return createStringError("cannot parse '" + File + "'");
  return createStringError(Errors.front().Error.getMessage());
}

/// nvcc can include the headers that come with GCC itself, such as omp.h.
static void addGccHeaders(HeaderSearchOptions &Search) {
  for (const HeaderSearchOptions::Entry &Entry : Search.UserEntries) {
    // The driver names the C++ library relative to GCC's own folder.
    StringRef Path = Entry.Path;
    size_t End = Path.find("/../", Path.rfind("/gcc/"));
    if (End == StringRef::npos)
      End = Path.find("/include/c++", Path.rfind("/gcc/"));
    if (End != StringRef::npos)
      return Search.AddPath(Path.take_front(End).str() + "/include",
                            frontend::After, /*IsFramework=*/false,
                            /*IgnoreSysRoot=*/true);
  }
}

static ParsedUnit describeUnit(CompilerInstance &Compiler, StringRef Input,
                               const CompilerFlags &Flags,
                               const RespellingFileSystem &Files,
                               std::vector<ParseError> Errors,
                               const PreprocessorLog &Log) {
  SourceManager &Sources = Compiler.getSourceManager();
  const TargetInfo &Target = Flags.targetOf(Input);
  blameErrorsForLostCalls(Compiler.getASTContext(),
                          Flags.ReadsHostCode || !Target.HasQualifiers, Errors);
  BuildFacts Facts{
      &Target, Flags.isRelocatable(Input), Flags.OptiX,
      /*ReadsApiAsHost=*/Flags.languageOf(Input) == Language::Sycl,
      Flags.Architectures.empty() ? 0 : Flags.Architectures.back().Number};
  Facts.RelaxesConstexpr = Flags.Dialect != CompilerKind::Nvcc ||
                           Log.isEverMacro("__CUDACC_RELAXED_CONSTEXPR__");
  Facts.ReadsHostCode = Flags.ReadsHostCode;
  for (const ParseError &Problem : Errors) {
    Facts.Errors.push_back(Problem.Error.getLocation());
    for (const StoredDiagnostic &Note : Problem.Notes)
      Facts.Errors.push_back(Note.getLocation());
  }
  llvm::erase(Facts.Errors, SourceLocation());
  Facts.SkippedBranches = Log.skippedRanges();
  Facts.Actions = &Compiler.getSema();
  Facts.OriginalText = [&Sources, &Files](FileID File) {
    StringRef Parsed = Sources.getBufferData(File);
    OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
    const llvm::MemoryBuffer *Original =
        Entry ? Files.original(Entry->getUniqueID()) : nullptr;
    return Original ? Original->getBuffer() : Parsed;
  };
  return {
      Compiler.getASTContext(), Sources,           Compiler.getLangOpts(), Log,
      std::move(Facts),         std::move(Errors), userFiles(Sources)};
}

Error parseUnit(StringRef File, const CompilerFlags &Flags,
                const Toolchain &Tools,
                llvm::function_ref<void(Preprocessor &)> BeforeParsing,
                llvm::function_ref<void(const ParsedUnit &)> AfterParsing) {
  if (Error Failure = checkReadable(File, *Tools.Files))
    return Failure;
  noteBottomOfStack();

  ClangCommand Command = makeClangCommand(File, Flags, Tools);
  auto Files = llvm::makeIntrusiveRefCnt<RespellingFileSystem>(
      Command.Files, std::vector{Tools.ResourceDir, Tools.Cuda.IncludeDir});
  std::vector<const char *> Args;
  for (const std::string &Arg : Command.Args)
    Args.push_back(Arg.c_str());

  ErrorCollector Collector;
  DiagnosticOptions DriverOptions;
  std::shared_ptr<CompilerInvocation> Invocation =
      createInvocation(Args, {CompilerInstance::createDiagnostics(
                                  *Files, DriverOptions, &Collector, false),
                              Files});
  if (auto Errors = Collector.takeErrors(); !Invocation || !Errors.empty())
    return failureToStart(File, Errors);
  // The driver would leak each unit, and there may be many.
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getFrontendOpts().SkipFunctionBodies = !Flags.ReadsHostCode;
  Invocation->getPreprocessorOpts().addMacroDef(OwnParserMacro);
  addGccHeaders(Invocation->getHeaderSearchOpts());

  CompilerInstance Compiler(std::move(Invocation));
  if (Flags.languageOf(File) == Language::Cuda)
    Compiler.setVirtualFileSystem(Files);
  else
    Compiler.setVirtualFileSystem(Command.Files);
  Compiler.createDiagnostics(&Collector, /*ShouldOwnClient=*/false);
  ParseAction Action(Collector, Flags.NameExpressions);
  if (!Compiler.createTarget() ||
      !Action.BeginSourceFile(Compiler, Compiler.getFrontendOpts().Inputs[0]))
    return failureToStart(File, Collector.takeErrors());

  PreprocessorLog Log(Compiler.getPreprocessor());
  if (Flags.languageOf(File) == Language::Cuda &&
      Flags.Dialect == CompilerKind::Nvcc)
    showHostMacros(Compiler.getPreprocessor(), Tools);
  if (Flags.languageOf(File) == Language::Sycl)
    showSyclMacros(Compiler.getPreprocessor(), Tools);
  if (Flags.Dialect == CompilerKind::Nvrtc)
    hideHostCompiler(Compiler.getPreprocessor(), Tools);
  limitNesting(Compiler.getPreprocessor());
  BeforeParsing(Compiler.getPreprocessor());
  Error Result = Action.Execute();
  if (!Result)
    AfterParsing(describeUnit(Compiler, File, Flags, *Files,
                              Collector.takeErrors(), Log));
  Action.EndSourceFile();
  return Result;
}

} // namespace unrecurse
