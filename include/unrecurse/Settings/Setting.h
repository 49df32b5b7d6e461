// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The words of a directive, which the choices file uses too.

#ifndef UNRECURSE_SETTINGS_SETTING_H
#define UNRECURSE_SETTINGS_SETTING_H

#include "unrecurse/Support/Options.h"
#include "unrecurse/Target/TargetInfo.h"
#include "llvm/Support/Error.h"

namespace unrecurse {

/// One `key` or `key=value`.
struct Setting {
  std::string Text;
  /// A count, a StackKind, or a hash of the text.
  unsigned Value = 0;

  static llvm::Expected<Setting> parse(llvm::StringRef Word,
                                       const TargetInfo &Target);
  /// Of words with space between them. No key may come twice.
  static llvm::Expected<std::vector<Setting>> parseAll(llvm::StringRef Words);
  static llvm::ArrayRef<llvm::StringRef> keys();

  llvm::StringRef key() const { return llvm::StringRef(Text).split('=').first; }
  void applyTo(CycleOptions &Options) const;
};

/// As a directive says them.
std::string toString(llvm::ArrayRef<Setting> Settings);

} // namespace unrecurse

#endif // UNRECURSE_SETTINGS_SETTING_H
