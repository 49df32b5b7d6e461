// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Recovers a compiler's flags from its preprocessor.

#include "Reparse.h"
#include "unrecurse/Frontend/ClangCommand.h"
#include "unrecurse/Source/Regions.h"
#include "clang/Basic/LangStandard.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;
namespace path = llvm::sys::path;
namespace vfs = llvm::vfs;

namespace unrecurse {

std::string rememberNvccFlags(const CompilerFlags &Flags) {
  std::string Flag = ("-D" + NvccFlagsMacro + "-rdc=").str();
  Flag += Flags.RelocatableDeviceCode ? "true" : "false";
  if (Flags.OptiX)
    Flag += ",--optix-ir";
  for (GpuArchitecture Arch : Flags.Architectures) {
    Flag += ",-arch=sm_" + llvm::utostr(Arch.Number);
    if (Arch.Suffix)
      Flag += Arch.Suffix;
  }
  return Flag;
}

std::string runningProgram() {
  return llvm::sys::fs::getMainExecutable(
      nullptr, reinterpret_cast<void *>(&runningProgram));
}

static llvm::Expected<CompilerFlags> readTarget(const Preprocessor &Host) {
  for (const auto &[Macro, IsUndef] : Host.getPreprocessorOpts().Macros)
    if (StringRef Remembered = Macro; Remembered.consume_front(NvccFlagsMacro))
      return parseCompilerFlags(
          llvm::to_vector_of<std::string>(llvm::split(Remembered, ',')));

  std::vector<std::string> Args;
  if (StringRef Arch = Host.getTargetInfo().getTargetOpts().CPU;
      Arch.starts_with("sm_"))
    Args.push_back("-arch=" + Arch.str());
  llvm::Expected<CompilerFlags> Flags = parseCompilerFlags(Args);
  if (Flags) {
    Flags->Dialect = CompilerKind::Clang;
    Flags->RelocatableDeviceCode = Host.getLangOpts().GPURelocatableDeviceCode;
  }
  return Flags;
}

static void readLanguage(const LangOptions &Language, CompilerFlags &Flags) {
  std::vector<std::string> &Args = Flags.ClangArgs;
  const LangStandard &Standard =
      LangStandard::getLangStandardForKind(Language.LangStd);
  llvm::append_values(
      Args, std::string("-std=") + Standard.getName(),
      "-ftemplate-depth=" + llvm::utostr(Language.InstantiationDepth),
      Language.CharIsSigned ? "-fsigned-char" : "-funsigned-char",
      Language.Char8 ? "-fchar8_t" : "-fno-char8_t");
  if (Language.ShortEnums)
    Args.push_back("-fshort-enums");
  if (Language.MicrosoftExt)
    Args.push_back("-fms-extensions");
}

static void readMacros(const PreprocessorOptions &Options,
                       CompilerFlags &Flags) {
  for (const auto &[Macro, IsUndef] : Options.Macros)
    llvm::append_values(Flags.ClangArgs, IsUndef ? "-U" : "-D", Macro);
  for (const std::string &Header : Options.MacroIncludes)
    llvm::append_values(Flags.ClangArgs, "-imacros", Header);
  // Clang, clangd and the drop-ins each force a header of their own.
  const StringRef Own[] = {"__clang_cuda_runtime_wrapper.h",
                           "__preamble_patch__.h", PreludeName};
  for (const std::string &Header : Options.Includes)
    if (!llvm::is_contained(Own, path::filename(Header)))
      llvm::append_values(Flags.ClangArgs, "-include", Header);
}

static StringRef flagFor(frontend::IncludeDirGroup Group) {
  switch (Group) {
  case frontend::Quoted:
    return "-iquote";
  case frontend::Angled:
    return "-I";
  case frontend::After:
    return "-idirafter";
  default:
    return "-isystem";
  }
}

static void readFolders(const Preprocessor &Host, CompilerFlags &Flags) {
  const HeaderSearchOptions &Search =
      Host.getHeaderSearchInfo().getHeaderSearchOpts();
  Flags.ResourceDir = Search.ResourceDir;
  for (const HeaderSearchOptions::Entry &Entry : Search.UserEntries) {
    SmallString<256> Folder(Entry.Path);
    Host.getFileManager().makeAbsolutePath(Folder);
    llvm::append_values(Flags.ClangArgs, flagFor(Entry.Group).str(),
                        Folder.str().str());
    if (Flags.CudaPath.empty() && path::filename(Folder) == "include" &&
        llvm::sys::fs::exists(Folder + "/crt/host_defines.h"))
      Flags.CudaPath = path::parent_path(Folder);
  }
}

llvm::Expected<Unit> unitOf(const Preprocessor &Host) {
  llvm::Expected<CompilerFlags> Flags = readTarget(Host);
  if (!Flags)
    return Flags.takeError();
  Flags->MayRunCompiler = false;
  readLanguage(Host.getLangOpts(), *Flags);
  readMacros(Host.getPreprocessorOpts(), *Flags);
  readFolders(Host, *Flags);

  const SourceManager &Sources = Host.getSourceManager();
  FileID Main = Sources.getMainFileID();
  SmallString<256> Name(
      Sources.getFilename(Sources.getLocForStartOfFile(Main)));
  Host.getFileManager().makeAbsolutePath(Name);
  std::string File(Name);
  llvm::Expected<Toolchain> Tools =
      findToolchain(*Flags, File, runningProgram());
  if (!Tools)
    return Tools.takeError();

  auto Files = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
      Host.getFileManager().getVirtualFileSystemPtr());
  StringRef Text = Sources.getBufferData(Main);
  if (auto Saved = Files->getBufferForFile(File);
      !Saved || (*Saved)->getBuffer() != Text) {
    auto Unsaved = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    Unsaved->addFile(File, 0, llvm::MemoryBuffer::getMemBufferCopy(Text));
    Files->pushOverlay(Unsaved);
  }
  Tools->Files = Files;
  return Unit{File, *Flags, *Tools};
}

SourceLocation LocationMap::map(SourceLocation Loc) {
  auto [File, Offset] = From.getDecomposedLoc(From.getFileLoc(Loc));
  StringRef Name = nameOf(From, File);
  SourceLocation Start = Name.empty() ? SourceLocation() : map(Name, 0);
  if (Start.isInvalid())
    return Start;
  // The second parse may not have seen the generated lines.
  if (StringRef Text = To.getBufferData(To.getFileID(Start));
      Text.size() != From.getBufferData(File).size())
    if (auto Stored = llvm::expectedToOptional(StoredText::read(Text)))
      Offset = Stored->storedOffset(Offset);
  return map(Name, Offset);
}

SourceLocation LocationMap::map(StringRef Path, unsigned Offset) {
  auto [Known, IsNew] = Files.try_emplace(Path);
  FileID &File = Known->second;
  if (IsNew)
    if (OptionalFileEntryRef Entry =
            To.getFileManager().getOptionalFileRef(Path))
      File = To.getOrCreateFileID(*Entry, SrcMgr::C_User);
  // A header may have changed since clangd read it.
  if (File.isInvalid() || Offset > To.getFileIDSize(File))
    return {};
  return To.getComposedLoc(File, Offset);
}

} // namespace unrecurse
