// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Swaps two sets of predefined macros as the lexer goes from file to file.

#include "MacroViews.h"
#include "unrecurse/Frontend/ClangCommand.h"
#include "unrecurse/Support/SourceSet.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace clang;

namespace unrecurse {

/// The user's macros are predefined under names that start with this.
static constexpr llvm::StringLiteral UserPrefix = "__unrecurse_user";

/// Clang's other macros stay, as those of its headers expand to them.
static bool givesClangAway(StringRef Name) {
  static const llvm::Regex Names(
      "^__(clang.*|llvm__|CUDA__|NVPTX__|PTX__|CLANG_(CUDA|GPU).*)$");
  return Names.match(Name);
}

/// These describe types, which must be the ones that Clang has.
static bool describesType(StringRef Name) {
  static const llvm::Regex Names(
      "^__(B?FLT|L?DBL|DEC|U?INT|SIZEOF_|STDCPP_B?FLOAT)|_TYPE__$");
  return Names.match(Name);
}

namespace {

class ViewSwitcher : public PPCallbacks {
public:
  ViewSwitcher(Preprocessor &PP, std::vector<std::string> OwnFolders,
               std::set<std::string> Names)
      : PP(PP), OwnFolders(std::move(OwnFolders)), Names(std::move(Names)) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind Kind, FileID Previous,
                        SourceLocation Loc) override {
    // The main file is first entered before any macro is defined.
    if (Previous.isValid() && needsUserView(File, Kind) != ShowsUser)
      swapViews(Loc);
  }

private:
  bool needsUserView(FileID File, SrcMgr::CharacteristicKind Kind) const {
    OptionalFileEntryRef Entry =
        PP.getSourceManager().getFileEntryRefForID(File);
    if (!Entry || !SrcMgr::isSystem(Kind))
      return Entry.has_value();
    std::string Path =
        PP.getFileManager().getCanonicalName(Entry->getDir()).str() + "/";
    return !OwnFolders.empty() && !Entry->getName().ends_with(PreludeName) &&
           llvm::none_of(OwnFolders, [&](const std::string &Folder) {
             return Path.starts_with(Folder + "/");
           });
  }

  void swapViews(SourceLocation Loc) {
    for (const std::string &Name : std::exchange(Names, {})) {
      IdentifierInfo *Identifier = PP.getIdentifierInfo(Name);
      MacroInfo *Own = PP.getMacroInfo(Identifier);
      MacroInfo *User =
          PP.getMacroInfo(PP.getIdentifierInfo(UserPrefix.str() + Name));
      if (!Own || !User || !Own->isIdenticalTo(*User, PP, false))
        OutOfView.emplace_back(Identifier, User);
    }
    for (auto &[Identifier, Macro] : OutOfView)
      if (MacroInfo *Next = std::exchange(Macro, PP.getMacroInfo(Identifier)))
        PP.appendDefMacroDirective(Identifier, Next, Loc);
      else if (Macro)
        PP.appendMacroDirective(Identifier, new (PP.getPreprocessorAllocator())
                                                UndefMacroDirective(Loc));
    ShowsUser = !ShowsUser;
  }

  Preprocessor &PP;
  /// Those with the system headers that see Clang's macros; if empty, all do.
  std::vector<std::string> OwnFolders;
  /// The macros that may differ, until the first swap compares them.
  std::set<std::string> Names;
  /// Null for a macro that the other view lacks.
  std::vector<std::pair<IdentifierInfo *, MacroInfo *>> OutOfView;
  bool ShowsUser = false;
};

} // namespace

/// The user's code sees \p Macros, and none of the other \p Names.
static void show(Preprocessor &PP, std::vector<std::string> OwnFolders,
                 const MacroTable &Macros, std::set<std::string> Names) {
  std::string Definitions = "# 1 \"<built-in>\" 3\n";
  for (const auto &[Name, Value] : Macros)
    if (!describesType(Name)) {
      Names.insert(Name);
      Definitions +=
          ("#define " + UserPrefix + Name + " " + Value + "\n").str();
    }
  // -D and -U have the last word in both views.
  for (const auto &[Macro, IsUndef] : PP.getPreprocessorOpts().Macros)
    Names.erase(Macro.substr(0, Macro.find_first_of("=(")));

  PP.setPredefines(Definitions + PP.getPredefines());
  PP.addPPCallbacks(std::make_unique<ViewSwitcher>(PP, std::move(OwnFolders),
                                                   std::move(Names)));
}

void showHostMacros(Preprocessor &PP, const Toolchain &Tools) {
  std::set<std::string> Names;
  for (StringRef Line : llvm::split(PP.getPredefines(), '\n'))
    if (StringRef Name = Line.split("#define ").second.split(' ').first;
        givesClangAway(Name) ||
        (Name.starts_with("__cpp_") && !Tools.Nvcc.Macros.empty()))
      Names.insert(Name.str());
  // A library under -isystem can be told from the compiler's own headers only
  // if nvcc has said where those are.
  std::vector<std::string> OwnFolders = Tools.Nvcc.Folders;
  if (!OwnFolders.empty())
    llvm::append_values(OwnFolders, Tools.ResourceDir, Tools.Cuda.IncludeDir);
  show(PP, std::move(OwnFolders), Tools.Nvcc.Macros, std::move(Names));
}

void showSyclMacros(Preprocessor &PP, const Toolchain &Tools) {
  static const llvm::Regex Own("^__(SYCL|SPIR|INTEL)");
  MacroTable Macros = Tools.Offload.Macros;
  std::erase_if(Macros,
                [](const auto &Macro) { return !Own.match(Macro.first); });
  Macros.emplace(TargetInfo::sycl().DeviceMacro, "1");
  // Its prefix may hold other libraries, which must be read as the device's.
  std::vector<std::string> OwnFolders = {Tools.ResourceDir};
  for (const char *Name : {"sycl", "CL", "std"})
    OwnFolders.push_back(realPath(Tools.Offload.Root + "/include/" + Name));
  show(PP, std::move(OwnFolders), Macros, {});
}

} // namespace unrecurse
