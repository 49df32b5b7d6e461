#include <stddef.h>

size_t sign(int n) {
  if (n < 0)
    return 1;
  else
    return 0;
}
