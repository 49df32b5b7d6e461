// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// clangd, with the check built in and nvcc's commands understood. clangd
/// installs no headers and has no hooks for this, so the linker's --wrap
/// supplies them.

#include "DeviceRecursionCheck.h"
#include "NvccDatabase.h"

using namespace clang;
using Database = std::unique_ptr<tooling::CompilationDatabase>;

namespace clang::clangd {

int clangdMain(int Argc, char *Argv[]);
struct CommandMangler;

class SymbolIndex {
public:
  virtual ~SymbolIndex() = default;
};

namespace remote {
/// The real one would bring in gRPC.
std::unique_ptr<SymbolIndex> getClient(StringRef, StringRef) { return nullptr; }
} // namespace remote

} // namespace clang::clangd

namespace unrecurse {

Database inferAsUsual(Database) asm("__real_" INFER_MISSING_COMMANDS);
Database infer(Database) asm("__wrap_" INFER_MISSING_COMMANDS);

/// A header's command is guessed from a source's, which must be Clang's first.
Database infer(Database Loaded) {
  return std::make_unique<NvccDatabase>(
      inferAsUsual(std::make_unique<NvccDatabase>(std::move(Loaded))));
}

void mangleAsUsual(const clangd::CommandMangler *, tooling::CompileCommand &,
                   StringRef) asm("__real_" MANGLE_COMMAND);
void mangle(const clangd::CommandMangler *, tooling::CompileCommand &,
            StringRef) asm("__wrap_" MANGLE_COMMAND);

/// Sees every command, also those that come from no compile_commands.json.
void mangle(const clangd::CommandMangler *Mangler,
            tooling::CompileCommand &Command, StringRef File) {
  translateCommand(Command);
  mangleAsUsual(Mangler, Command, File);
}

std::optional<bool> isFastAsUsual(StringRef) asm("__real_" IS_FAST_TIDY_CHECK);
std::optional<bool> isFast(StringRef) asm("__wrap_" IS_FAST_TIDY_CHECK);

/// By default clangd runs only the checks that it has timed.
std::optional<bool> isFast(StringRef Check) {
  return Check == DeviceRecursionCheck::Name ? true : isFastAsUsual(Check);
}

} // namespace unrecurse

int main(int Argc, char *Argv[]) { return clangd::clangdMain(Argc, Argv); }
