// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The part of a unit's call graph that may lie on a cycle through other units.
/// It outlives the AST, so that the driver can join the units as a linker does.

#ifndef UNRECURSE_SUPPORT_LINKAGE_H
#define UNRECURSE_SUPPORT_LINKAGE_H

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace unrecurse {

struct FilePlace {
  /// As the unit names it.
  std::string File;
  unsigned Offset = 0;
};

struct UnitCall {
  /// An index in Linkage::Functions, or one of any function's symbols.
  std::variant<unsigned, std::string> Target;
  /// Absent in a library.
  std::optional<FilePlace> Where;
  bool IsIndirect = false;
};

/// A lambda or a local class's member, such as a rewrite makes, has the name
/// and the definition of the function around it.
struct UnitFunction {
  std::string Name;
  /// Empty unless it is inside another function.
  std::string LocalName;
  /// Absent unless the user wrote it.
  std::optional<FilePlace> Definition;
  /// It has a `skip` directive.
  bool IsSkipped = false;
  /// Equal for the functions that call each other within the unit.
  unsigned Component = 0;
  /// One for each way in which another unit may call it: by its name, by that
  /// of a function that it overrides, or through a pointer.
  std::vector<std::string> Symbols;
  std::vector<UnitCall> Calls;
};

struct Linkage {
  /// Those that reach a call which may leave the unit.
  std::vector<UnitFunction> Functions;
  bool HasMain = false;
};

} // namespace unrecurse

#endif // UNRECURSE_SUPPORT_LINKAGE_H
