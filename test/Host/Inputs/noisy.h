#pragma once
#include <cstdio>

// Prints its whole life, and owns memory so that the sanitizers see a mistake.
struct Noisy {
  Noisy(char name, int n) : name(name), n(new int(n)) { say("make"); }
  Noisy(const Noisy &other) : name(other.name), n(new int(*other.n)) { say("copy"); }
  ~Noisy() {
    say("drop");
    delete n;
  }
  void say(const char *what) const { std::printf("%s %c%d\n", what, name, *n); }
  int value() const { return *n; }

  char name;
  int *n;
};
