// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reads the calls from PTX, or from the graph that a cubin keeps for nvlink.

#include "DeviceCalls.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace unrecurse {
namespace {

struct Symbol {
  StringRef Name;
  std::vector<const Symbol *> Callees;
};

struct SymbolGraph {
  Symbol &add(StringRef Name) {
    auto [Entry, IsNew] = Symbols.try_emplace(Name, Symbol{Name});
    if (IsNew)
      Root.Callees.push_back(&Entry->second);
    return Entry->second;
  }

  StringMap<Symbol> Symbols;
  /// Calls all the others.
  Symbol Root;
};

struct SymbolTraits {
  using NodeRef = const Symbol *;
  using ChildIteratorType = std::vector<NodeRef>::const_iterator;
  // NOLINTBEGIN(readability-identifier-naming)
  static NodeRef getEntryNode(NodeRef Root) { return Root; }
  static ChildIteratorType child_begin(NodeRef N) { return N->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef N) { return N->Callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

} // namespace

/// The next word of PTX outside comments, strings and parentheses; empty at the
/// end.
static StringRef takeWord(StringRef &Text) {
  auto IsInWord = [](char C) {
    return isAlnum(C) || StringRef("_$%.").contains(C);
  };
  for (int Depth = 0; !Text.empty();) {
    if (StringRef Word = Text.take_while(IsInWord); !Word.empty()) {
      Text = Text.drop_front(Word.size());
      if (Depth <= 0)
        return Word;
    } else if (Text.consume_front("//")) {
      Text = Text.split('\n').second;
    } else if (Text.consume_front("/*")) {
      Text = Text.split("*/").second;
    } else if (Text.consume_front("\"")) {
      Text = Text.split('"').second;
    } else {
      Depth += (Text.front() == '(') - (Text.front() == ')');
      Text = Text.drop_front();
    }
  }
  return "";
}

/// Returns whether \p Graph has all the calls.
static bool readPtx(StringRef Text, SymbolGraph &Graph) {
  bool IsWhole = takeWord(Text) == ".version";
  Symbol *Caller = nullptr;
  for (StringRef Word; !(Word = takeWord(Text)).empty();) {
    if (Word == ".func" || Word == ".entry") {
      while ((Word = takeWord(Text)).starts_with("."))
        ;
      Caller = &Graph.add(Word);
    } else if (Word == ".alias") {
      Symbol &Alias = Graph.add(takeWord(Text));
      Alias.Callees.push_back(&Graph.add(takeWord(Text)));
    } else if (Caller && (Word == "call" || Word == "call.uni")) {
      // A function is declared before its use, so the rest are registers.
      Word = takeWord(Text);
      if (Graph.Symbols.contains(Word))
        Caller->Callees.push_back(&Graph.add(Word));
      else
        IsWhole = false;
    }
  }
  return IsWhole;
}

/// Returns whether \p Graph has all the calls.
static bool readCubin(StringRef Bytes, SymbolGraph &Graph) {
  auto Cubin =
      expectedToOptional(object::ObjectFile::createObjectFile({Bytes, ""}));
  if (!Cubin)
    return false;
  bool IsWhole = true;
  std::vector<StringRef> Names = {""};
  for (const object::SymbolRef &Next : (*Cubin)->symbols()) {
    Names.push_back(expectedToOptional(Next.getName()).value_or(""));
    // An optimised kernel holds its callees as `$kernel$callee`, and the graph
    // leaves them out. The toolkit's own are arithmetic.
    IsWhole &=
        !Names.back().starts_with("$") ||
        Names.back().contains("$__internal_") ||
        expectedToOptional(Next.getType()) != object::SymbolRef::ST_Function;
  }
  // Pairs of symbols' numbers, in lists that each start with zero and a tag.
  constexpr int32_t DirectCalls = -1, IndirectCalls = -3;
  int32_t List = 0;
  for (const object::SectionRef &Section : (*Cubin)->sections()) {
    if (expectedToOptional(Section.getName()) != ".nv.callgraph")
      continue;
    for (StringRef Pairs =
             expectedToOptional(Section.getContents()).value_or("");
         Pairs.size() >= 8; Pairs = Pairs.drop_front(8)) {
      uint32_t From = support::endian::read32le(Pairs.data()),
               To = support::endian::read32le(Pairs.data() + 4);
      if (From == 0)
        List = int32_t(To);
      else if (List == IndirectCalls || std::max(From, To) >= Names.size())
        IsWhole &= List != IndirectCalls && List != DirectCalls;
      else if (List == DirectCalls)
        Graph.add(Names[From]).Callees.push_back(&Graph.add(Names[To]));
    }
  }
  return IsWhole && List != 0;
}

/// The compiler's clones have one.
static StringRef withoutSuffix(StringRef Symbol) {
  return Symbol.split('$').first;
}

static DeviceFunction describe(StringRef Symbol) {
  std::string Name = withoutSuffix(Symbol).str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Name.c_str()) || !Demangler.isFunction())
    return {Name, Name, Name};
  std::unique_ptr<char, decltype(&std::free)> BaseName(
      Demangler.getFunctionBaseName(nullptr, nullptr), &std::free);
  return {demangle(Name), BaseName ? BaseName.get() : Name, Name};
}

static void addCycles(const SymbolGraph &Graph, DeviceCalls &Calls) {
  for (auto Part =
           scc_iterator<const Symbol *, SymbolTraits>::begin(&Graph.Root);
       !Part.isAtEnd(); ++Part) {
    if (!Part.hasCycle())
      continue;
    std::vector<DeviceFunction> Cycle;
    for (const Symbol *Member : *Part)
      Cycle.push_back(describe(Member->Name));
    sort(Cycle);
    Calls.Cycles.insert(std::move(Cycle));
  }
}

DeviceCalls readDeviceCalls(ArrayRef<DeviceImage> Images) {
  DeviceCalls Calls{.AreAllKnown = !Images.empty()};
  using Kind = DeviceImage::Kind;
  for (const DeviceImage &Image : Images) {
    // The PTX that a cubin was made from tells more.
    if (Image.Is == Kind::Cubin && any_of(Images, [&](const DeviceImage &Ptx) {
          return Ptx.Is == Kind::Ptx && Ptx.Origin == Image.Origin;
        }))
      continue;
    SymbolGraph Graph;
    Calls.AreAllKnown &=
        (Image.Is == Kind::Ptx && readPtx(Image.Bytes, Graph)) ||
        (Image.Is == Kind::Cubin && readCubin(Image.Bytes, Graph));
    addCycles(Graph, Calls);
    for (const auto &[Name, Function] : Graph.Symbols)
      if (!Function.Callees.empty())
        Calls.Callers.insert(withoutSuffix(Name));
  }
  return Calls;
}

} // namespace unrecurse
