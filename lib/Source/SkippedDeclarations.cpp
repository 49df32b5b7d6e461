// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds what a skipped branch declares from its tokens alone. In doubt, a name
/// counts as declared.

#include "unrecurse/Source/Configurations.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace unrecurse {

static bool hasWord(ArrayRef<Token> Tokens, ArrayRef<StringRef> Any) {
  return llvm::any_of(Tokens, [&](const Token &Tok) {
    return llvm::is_contained(Any, wordOf(Tok));
  });
}

/// Whether the brace that follows \p Head holds no declarations for others.
static bool opensFunctionBody(ArrayRef<Token> Head) {
  return llvm::any_of(Head,
                      [](const Token &Tok) { return Tok.is(tok::r_paren); }) &&
         !hasWord(Head, {"struct", "class", "union", "enum", "namespace"});
}

/// Whether \p Tokens start as `T(const T &` does, and have code of their own.
static bool declaresCopy(ArrayRef<Token> Tokens) {
  if (Tokens.size() < 5 || Tokens[1].isNot(tok::l_paren) ||
      hasWord(Tokens, {"default", "delete"}))
    return false;
  size_t Type = wordOf(Tokens[2]) == "const" ? 3 : 2;
  return wordOf(Tokens[Type]) == wordOf(Tokens[0]) &&
         Tokens[Type + 1].isOneOf(tok::amp, tok::ampamp);
}

/// \p Head is a declaration up to its semicolon or brace, with that token.
static void addDeclaration(ArrayRef<Token> Head, const ASTContext &Context,
                           SkippedDeclarations &To) {
  if (hasWord(Head, {"namespace"}) && Head.back().is(tok::semi) &&
      !hasWord(Head, {"std"}))
    To.RedirectsNamespaces = true;

  std::vector<StringRef> Names;
  for (const Token &Tok : Head)
    if (StringRef Word = wordOf(Tok);
        !Word.empty() &&
        !Context.Idents.get(Word).isKeyword(Context.getLangOpts()))
      Names.push_back(Word);
  bool IsAlias = hasWord(Head, {"typedef", "using"});
  // An alias of a built-in type changes no effects.
  if (IsAlias && Head.back().is(tok::semi) &&
      !hasWord(Head, {"operator", "struct"}) &&
      llvm::count_if(Names,
                     [](StringRef Name) {
                       return !Name.ends_with("_t") || !Name.contains("int");
                     }) == 1 &&
      Head.size() > 2 && Head[Head.size() - 3].isNot(tok::coloncolon))
    return;

  // No class can have `using std::min;`.
  bool IsImport = Head.size() == 5 && wordOf(Head[0]) == "using" &&
                  wordOf(Head[1]) == "std" && Head[2].is(tok::coloncolon);
  auto Declare = [&](const Twine &Key) -> SkippedDeclarations::Name & {
    SkippedDeclarations::Name &Entry = To.Names[Key.str()];
    Entry.Branches.push_back(To.Branches.back());
    return Entry;
  };
  for (size_t Index = 0; Index + 1 < Head.size(); ++Index) {
    StringRef Word = wordOf(Head[Index]);
    const Token &Next = Head[Index + 1];
    if (!Word.empty() && declaresCopy(Head.drop_front(Index)))
      Declare("~" + Word);
    if (Word == "operator") {
      const char *Sign = tok::getPunctuatorSpelling(Next.getKind());
      Declare(Word + Twine(Sign ? *Sign : ' '));
    } else if ((Index != 0 && Head[Index - 1].is(tok::tilde)) ||
               (!Word.empty() && Next.is(tok::l_paren) &&
                hasWord(Head.drop_front(Index + 2).take_front(2), Word))) {
      // A copy constructor rules out the same rewrites as a destructor.
      Declare("~" + Word);
    } else if (!Word.empty() &&
               (Next.isOneOf(tok::l_paren, tok::l_brace, tok::l_square,
                             tok::equal, tok::semi, tok::comma, tok::colon,
                             tok::less, tok::r_paren) ||
                wordOf(Next) == "final")) {
      llvm::append_range(Declare(Word).Aliased,
                         IsAlias ? ArrayRef(Names) : ArrayRef<StringRef>());
      if (!IsImport)
        To.Members.insert(Word);
    }
  }
}

void SkippedDeclarations::add(SourceRange Branch, const ASTContext &Context) {
  Branches.push_back(Branch);
  std::vector<Token> Head;
  unsigned BodyDepth = 0;
  for (RawLexer Raw(Branch, Context.getSourceManager(), Context.getLangOpts());
       Raw.next();) {
    const Token &Tok = Raw.token();
    if (Raw.inDirective()) {
      // Its branches might each open the same body.
      if (wordOf(Tok).starts_with("el"))
        BodyDepth = 0;
    } else if (BodyDepth != 0) {
      BodyDepth += Tok.is(tok::l_brace);
      BodyDepth -= Tok.is(tok::r_brace);
    } else {
      Head.push_back(Tok);
      if (!Tok.isOneOf(tok::semi, tok::l_brace, tok::r_brace))
        continue;
      addDeclaration(Head, Context, *this);
      BodyDepth = Tok.is(tok::l_brace) && opensFunctionBody(Head);
      Head.clear();
    }
  }
  // Such as a signature whose body is shared, or a macro that defines.
  if (!Head.empty())
    addDeclaration(Head, Context, *this);
}

} // namespace unrecurse
