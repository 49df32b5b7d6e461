// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Prints the tool's messages the way Clang prints its own.

#ifndef UNRECURSE_LIB_DRIVER_DIAGNOSTICS_H
#define UNRECURSE_LIB_DRIVER_DIAGNOSTICS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include <memory>

namespace clang {
class DiagnosticOptions;
class DiagnosticsEngine;
} // namespace clang

namespace unrecurse {

struct Message;
struct ParsedUnit;

enum class Severity { Note, Remark, Warning, Error };

/// Prints messages about one translation unit to stderr.
class Diagnostics {
public:
  /// \p Printed is shared between units, so that a message about a header
  /// appears once.
  Diagnostics(const ParsedUnit &Unit, llvm::StringSet<> &Printed);
  ~Diagnostics();

  void print(Severity Level, const Message &Main,
             llvm::ArrayRef<Message> Notes = {});

private:
  void emit(Severity Level, const Message &Text);

  llvm::StringSet<> &Printed;
  std::unique_ptr<clang::DiagnosticOptions> Options;
  std::unique_ptr<clang::DiagnosticsEngine> Engine;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_DRIVER_DIAGNOSTICS_H
