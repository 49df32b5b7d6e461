// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Instantiates what NVRTC's name expressions name. They are a text of their
/// own after the main file, which must stay as it is for the edits to fit.

#include "LikeNvrtc.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"

using namespace clang;

namespace unrecurse {

static constexpr llvm::StringLiteral BufferName = "<name expressions>";

bool isInNameExpression(SourceLocation Loc, const SourceManager &Sources) {
  return Sources.getBufferName(Sources.getExpansionLoc(Loc)) == BufferName;
}

static void enterUses(Preprocessor &PP, ArrayRef<std::string> Names,
                      SourceLocation EndOfFile) {
  std::string Text = "__attribute__((host)) void __nvrtc_names() {\n";
  for (const std::string &Name : Names)
    Text += "{ auto address = " + Name + "; }\n";
  FileID Uses = PP.getSourceManager().createFileID(
      llvm::MemoryBuffer::getMemBufferCopy(Text + "}\n", BufferName),
      SrcMgr::C_User, 0, 0, EndOfFile);
  PP.EnterSourceFile(Uses, nullptr, EndOfFile);
}

/// This is the loop of clang::ParseAST(), which has no hook for the file's end.
void parseWithNameExpressions(CompilerInstance &Compiler,
                              ArrayRef<std::string> Names) {
  Preprocessor &PP = Compiler.getPreprocessor();
  Compiler.createSema(TU_Complete, /*CompletionConsumer=*/nullptr);
  Parser Reader(PP, Compiler.getSema(),
                Compiler.getFrontendOpts().SkipFunctionBodies);
  PP.EnterMainSourceFile();
  Reader.Initialize();
  EnterExpressionEvaluationContext Evaluated(
      Compiler.getSema(),
      Sema::ExpressionEvaluationContext::PotentiallyEvaluated);

  Parser::DeclGroupPtrTy Group;
  Sema::ModuleImportState Imports;
  for (bool IsDone = Reader.ParseFirstTopLevelDecl(Group, Imports); !IsDone;
       IsDone = Reader.ParseTopLevelDecl(Group, Imports)) {
    if (Group)
      Compiler.getASTConsumer().HandleTopLevelDecl(Group.get());
    if (Reader.getCurToken().is(tok::eof) && !Names.empty()) {
      enterUses(PP, std::exchange(Names, {}),
                Reader.getCurToken().getLocation());
      Reader.ConsumeToken();
    }
  }
}

} // namespace unrecurse
