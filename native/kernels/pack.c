/* The first phase for scattered x: copies entries of one cached block of x to the places in the
 * work buffer from which later tiles read them.
 *
 * Index stream, per run: the step count, the low and the high 16 bits of the destination, then
 * eight columns a step. Destinations are multiples of 8 in a buffer aligned to 64 bytes. */
#include "kernels.h"

INLINE void run_pack(bool narrow, const struct st_tile *tile, const scalar *x, scalar *out) {
  const void *index = tile->index;
  for (int32_t left = tile->count; left > 0; left--) {
    ptrdiff_t steps = index_at(index, narrow, 0);
    scalar *to = out + index_at(index, narrow, 1) + (index_at(index, narrow, 2) << 16);
    for (index = index_skip(index, narrow, 3); steps > 0; steps--, to += HEIGHT) {
      prefetch_indices(index);
      vec8_stream(to, gather_at(x, index, narrow));
      index = index_skip(index, narrow, HEIGHT);
    }
  }
}

void PER_BUILD(pack)(const struct st_tile *tile, const scalar *x, scalar *out) {
  if (tile->index_code == ST_INDEX_U16) {
    run_pack(true, tile, x, out);
  } else {
    run_pack(false, tile, x, out);
  }
  stream_fence();
}
