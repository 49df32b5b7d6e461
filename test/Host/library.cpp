// Programs in the style of the standard library, in C++20.
// REQUIRES: clang
// RUN: %compare -std=c++20
// RUN: FileCheck %s < %t.cpp
// RUN: %cxx -std=c++20 -fno-rtti -I%runtime -fsyntax-only %t.cpp
// RUN: %unrecurse --host %s -- -std=c++20 -DREFUSED 2>&1 > /dev/null \
// RUN:   | FileCheck %s --check-prefix=REFUSED --implicit-check-not=warning:

#include <cstdio>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

struct Term {
  virtual ~Term() = default;
  virtual std::string text() const { return "x"; }
};
// No object of these can be made unnoticed, so a call goes by its object's class.
// CHECK-LABEL: struct Call : Term {
// CHECK:       unrecurse::targetIn<::Call>(unrecurse::ByClass())
struct Call : Term {
  Call(const char *name, const Term *argument) : name(name), argument(argument) {}
  std::string text() const override { return name + argument->text().substr(0, 20); }
  std::string name;
  const Term *argument;
};
struct Sum : Term {
  explicit Sum(std::vector<const Term *> terms) : terms(terms) {}
  std::string text() const override {
    std::string all;
    for (const Term *term : terms)
      all += "+" + term->text();
    return all;
  }
  std::vector<const Term *> terms;
};
struct Inheriting : Sum {
  using Sum::Sum;
};

// CHECK-LABEL: path(int n) {
// CHECK:       for (;;)
std::optional<std::tuple<std::vector<int>, int>> path(int n) {
  if (n == 0)
    return std::tuple(std::vector<int>(), 0);
  auto found = path(n - 1);
  std::get<0>(*found).push_back(n);
  return found;
}

// The compiler makes these comparisons from others.
std::string compared(int n) {
  if (n == 0)
    return "a";
  if (compared(n - 1) != compared(n / 2))
    return std::to_string(n);
  return std::string(30, 'A') < compared(n - 1) ? "y" : "z";
}

#ifdef REFUSED
struct List {
  // REFUSED: warning: 'List::operator==' is left recursive: this comparison is a recursive call of another operator
  bool operator==(const List &other) const { return !next || *next != *other.next; }
  List *next;
};

template <class Test> struct Filtered {
  const int *begin() const { return nullptr; }
  const int *end() const { return nullptr; }
};
template <class Test> Filtered<Test> filter(Test) { return {}; }
int filtered() {
  int total = 1;
  // REFUSED: warning: 'filtered' is left recursive: a value whose type only this lambda can name
  for (int item : filter([](int x) { return x % 2; }))
    total += item * filtered();
  return total;
}
#endif

int main() {
  Term leaf;
  Call low("f", &leaf);
  Inheriting inheriting({&low, &leaf});
  std::vector<Call> calls(300, Call("g", &inheriting));
  for (size_t i = 1; i < calls.size(); ++i)
    calls[i].argument = &calls[i - 1];
  Sum sum({&calls.back(), &calls[1], &leaf});
  std::printf("%s %zu %s\n", sum.text().c_str(), std::get<0>(*path(5)).size(), compared(6).c_str());
}
