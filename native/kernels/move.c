/* Moves a vector to another numbering: out[i] = x[index[i]], for `count` int32 indices. */
#include "kernels.h"

/* Unlike a load, a prefetch that misses does not fill the CPU's window of instructions. */
enum { AHEAD = 48 };

void PER_BUILD(move)(const struct st_tile *tile, const scalar *x, scalar *out) {
  const int32_t *index = tile->index;
  ptrdiff_t count = tile->count;
  ptrdiff_t i = 0;
  for (; i + AHEAD < count; i++) {
    __builtin_prefetch(x + index[i + AHEAD]);
    out[i] = x[index[i]];
  }
  for (; i < count; i++) {
    out[i] = x[index[i]];
  }
}
