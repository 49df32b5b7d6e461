// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Gives each variable its storage and name, and spells the code that
/// declares, initialises and uses it.

#ifndef UNRECURSE_LIB_EMISSION_STORAGE_H
#define UNRECURSE_LIB_EMISSION_STORAGE_H

#include "CodeWriter.h"
#include "unrecurse/Emission/Emit.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace unrecurse {

/// Makes names that clash with neither the user's nor each other.
class NameTable {
public:
  explicit NameTable(llvm::function_ref<bool(llvm::StringRef)> IsTaken)
      : IsTaken(IsTaken) {}

  std::string fresh(const llvm::Twine &Hint);

private:
  llvm::function_ref<bool(llvm::StringRef)> IsTaken;
  llvm::StringSet<> Given;
  llvm::StringMap<unsigned> Attempts;
};

class Storage {
public:
  enum class Form {
    /// Declared where the user declared it.
    InStep,
    /// Declared before the loop, or a parameter, under the user's name.
    OwnName,
    /// Declared before the loop under a generated name.
    Renamed,
    /// In an unrecurse::Var.
    Boxed,
    Pinned,
    Flexible,
  };

  Storage(const ir::Function &F, NameTable &Names, llvm::StringRef Stack);

  Form form(const ir::Variable *Var) const { return Homes.at(Var).Is; }
  /// Whether the user's text needs a reference with the variable's name.
  bool needsBinding(const ir::Variable *Var) const;
  bool hidesParameter() const;
  bool hasPins() const { return !Pins.empty(); }
  const std::string &pins() const { return Pins; }

  using ExitPrinter = llvm::function_ref<std::string(unsigned Index)>;
  std::string print(const ir::Expr *E, ExitPrinter PrintExit = nullptr);
  std::string type(const ir::Variable *Var);
  /// `Type Name`
  std::string declarator(const ir::Variable *Var, llvm::StringRef Name);
  /// The variable, as generated code reaches it.
  std::string lvalue(const ir::Variable *Var) const;
  /// The Var or Slot that holds it, or else the variable itself.
  std::string holder(const ir::Variable *Var) const;
  /// What a frame takes and gives back for \p P.
  std::string saved(const ir::Place &P) const;
  /// \p Name, which holds a value of \p Var's type, fit to initialise another.
  std::string forwarded(const ir::Variable *Var, llvm::StringRef Name);

  /// The outermost call's argument for \p Parameter.
  std::string incoming(const ir::Variable *Parameter);

  // Statements; empty where there is nothing to do.
  std::string define(const ir::Instruction &I);
  std::string assign(const ir::Variable *Var, llvm::StringRef Value);
  std::string destroy(const ir::Variable *Var) const;

  /// Declares what lives outside the steps. Call it once they are printed.
  void declareVariables(CodeWriter &Out, bool NeedsResult,
                        llvm::function_ref<unsigned(ir::SourceLoc)> LineOf);
  void declarePinnedSlots(CodeWriter &Out);
  void declareFlexible(CodeWriter &Out, llvm::StringRef Record);
  void assertAssumptions(CodeWriter &Out);

private:
  struct Location {
    Form Is;
    std::string Name;
    /// From the record to what the slot is a member of.
    std::string Path;
  };

  static bool needsAlias(const ir::Expr *E);
  Form chooseForm(const ir::Variable &Var, bool IsNameUnique) const;
  void noteSpelled(const ir::Variable *Var);
  void noteSpelledIn(const ir::Expr *E);
  std::string printVariable(const ir::Expr &E);
  std::vector<const ir::Variable *> namedIn(const ir::Expr *E) const;
  std::string asParameters(llvm::ArrayRef<const ir::Variable *> Vars);
  std::string make(const ir::Variable *Var, bool InType);
  std::string printTypeOf(const ir::Expr &E);
  std::string spell(const ir::Variable *Var, const ir::Expr *Prefix,
                    llvm::StringRef Name);
  std::string initialize(const ir::Instruction &I);
  std::string construct(const ir::Instruction &I, llvm::StringRef Value);
  std::string declareAlias(const ir::Variable *Var);
  std::string declaration(const ir::Variable *Var);
  void findPaths(const ir::Record &Part, const std::string &Path);
  void declareSlots(CodeWriter &Out, const ir::Record &Part);
  void declareMembers(CodeWriter &Out, llvm::ArrayRef<ir::Record> Overlaid);

  const ir::Function &F;
  NameTable &Names;
  llvm::StringRef Stack;
  std::string Pins;
  /// The record's member that holds its union, and names for a union's members.
  std::string Overlay;
  std::vector<std::string> Scopes;
  llvm::DenseMap<const ir::Variable *, Location> Homes;
  /// Names for types that are too long, or mean something else in a step.
  llvm::DenseMap<const ir::Variable *, std::string> Aliases;
  /// Variables whose types may be spelled outside their own declarations.
  llvm::SmallPtrSet<const ir::Variable *, 16> Spelled;
  /// References to the outermost call's arguments. See Variable::IsCopyIf.
  llvm::DenseMap<const ir::Variable *, std::string> Outermost;
  /// The lambdas that make closures.
  llvm::DenseMap<const ir::Variable *, std::string> Makers;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_EMISSION_STORAGE_H
