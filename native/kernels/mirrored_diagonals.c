/* Diagonals of a symmetric or Hermitian matrix's lower triangle, each used both ways.
 *
 * Index stream (int32), per strip of 32 rows: the step count, the first row, then each step's first
 * column. A step has 32 values, with -0.0 for no entry. Before the steps' values come those of the
 * main diagonal, which sets the strip's rows. `x` and `out` count from the same place.
 *
 * Neighbouring diagonals update overlapping ranges of the output. A strip is four slices high so
 * that one step's stores have drained before the next step loads them. */
#include "kernels.h"

enum { STRIP_SLICES = 4 };
#define EACH_SLICE(s) UNROLLED for (ptrdiff_t s = 0; (s) < STRIP_SLICES; (s)++)

void PER_BUILD(mirrored_diagonals)(const struct st_tile *tile, const scalar *x, scalar *out) {
  bool conjugate = conjugates(tile);
  const int32_t *index = tile->index;
  const scalar *values = tile->values;
  for (int32_t left = tile->count; left > 0; left--) {
    const int32_t *end = index + 2 + index[0];
    ptrdiff_t row = index[1];
    vec8 sums[STRIP_SLICES];
    vec8 strip_x[STRIP_SLICES];
    EACH_SLICE (s) {
      ptrdiff_t own = row + s * HEIGHT;
      prefetch_step(values);
      prefetch_vector(x + own);
      prefetch_vector(out + own);
      vec8 v = vec8_load(values);
      values += HEIGHT;
      strip_x[s] = vec8_load(x + own);
      sums[s] = vec8_fma(v, vec8_skip_padding(strip_x[s], v), vec8_zero());
      vec8_store(out + own, vec8_zero());
    }
    for (index += 2; index < end; index++) {
      ptrdiff_t column = *index;
      EACH_SLICE (s) {
        prefetch_step(values);
        vec8 v = vec8_load(values);
        values += HEIGHT;
        scalar *mirror = out + column + s * HEIGHT;
        vec8 far_x = vec8_skip_padding(vec8_load(x + column + s * HEIGHT), v);
        vec8 own_x = vec8_skip_padding(strip_x[s], v);
        sums[s] = vec8_fma(v, far_x, sums[s]);
        vec8_store(mirror, vec8_fma(conjugate ? vec8_conjugate(v) : v, own_x, vec8_load(mirror)));
      }
    }
    EACH_SLICE (s) {
      scalar *own = out + row + s * HEIGHT;
      vec8_store(own, vec8_add(vec8_load(own), sums[s]));
    }
  }
}
