/* Fills arrays with repeatable values, and prints them without loss. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned seed = 1;

#define FILL(type, array, count, scale)                                                            \
  for (size_t at = 0; at < (count); at++) {                                                        \
    seed = seed * 1103515245u + 12345u;                                                            \
    ((type *)(array))[at] = (type)((seed >> 16) / 65536.0 * (scale));                              \
  }

#define PRINT(type, array, count)                                                                  \
  for (size_t at = 0; at < (count); at++) {                                                        \
    printf("%a\n", (double)((type *)(array))[at]);                                                 \
  }
