#pragma once

// Each copy and destruction shows in the output.
struct Loud {
  explicit Loud(int value) : value(value) { __builtin_printf("+%d ", value); }
  Loud(const Loud &other) : value(other.value) { __builtin_printf("=%d ", value); }
  ~Loud() { __builtin_printf("-%d ", value); }

  int value;
};
