// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The clang-tidy check `unrecurse-device-recursion`.

#ifndef UNRECURSE_EDITOR_DEVICERECURSIONCHECK_H
#define UNRECURSE_EDITOR_DEVICERECURSIONCHECK_H

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "unrecurse/Session/Findings.h"

namespace unrecurse {

class LocationMap;

/// By real path.
using Fixes = std::map<std::string, std::vector<clang::FixItHint>>;

/// Warns on each cycle of device functions. Its fix is the rewrite.
class DeviceRecursionCheck : public clang::tidy::ClangTidyCheck {
public:
  static constexpr llvm::StringLiteral Name = "unrecurse-device-recursion";

  DeviceRecursionCheck(llvm::StringRef Name,
                       clang::tidy::ClangTidyContext *Context);

  bool isLanguageVersionSupported(
      const clang::LangOptions &Language) const override {
    return Language.CUDA && !Language.HIP;
  }
  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Map) override;
  void registerPPCallbacks(const clang::SourceManager &,
                           clang::Preprocessor *PP,
                           clang::Preprocessor *) override {
    Host = PP;
  }
  void registerMatchers(clang::ast_matchers::MatchFinder *Finder) override;
  void
  check(const clang::ast_matchers::MatchFinder::MatchResult &Match) override;

private:
  clang::DiagnosticBuilder badOption(llvm::StringRef Text);
  void readOptions();
  bool isSilenced(clang::SourceLocation Loc);
  void report(const Findings &Found, LocationMap &Places);
  void offerQuickFix(const llvm::Twine &Title, const Fixes &ByFile,
                     clang::SourceLocation Loc);

  clang::tidy::ClangTidyContext &Tidy;
  clang::Preprocessor *Host = nullptr;
  clang::tidy::NoLintDirectiveHandler NoLint;
  unrecurse::Options Rewriting;
  /// The text that the patterns of Rewriting refer to.
  std::string Excluded;
  std::string ChoicesFile;
  bool HasBadOption = false;
};

} // namespace unrecurse

#endif // UNRECURSE_EDITOR_DEVICERECURSIONCHECK_H
