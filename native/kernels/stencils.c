/* Four slices of DIAGONALS at once, which have the same diagonals and need not be neighbours.
 *
 * Index stream, per group: the step count, each slice's first row, then the first slice's columns.
 * A step has one dictionary code for all four slices, or else 32 values. */
#include "slices.h"

enum { GROUP = 4 };
#define EACH_SLICE(g) UNROLLED for (ptrdiff_t g = 0; (g) < GROUP; (g)++)

INLINE int32_t run_slices(struct shape s, bool masked, int32_t done, const struct st_tile *tile,
                          const scalar *x, scalar *out) {
  (void)done; /* rows are only set, so a masked run starts again */
  const scalar *dictionary = tile->values;
  struct streams at = tile_start(s, tile);
  vec8 total = vec8_zero();
  for (int32_t left = tile->count; left > 0; left--) {
    ptrdiff_t steps = next_index(s, &at.index);
    const void *rows = at.index;
    at.index = index_skip(rows, s.narrow, GROUP);
    const void *end = index_skip(at.index, s.narrow, steps);
    const scalar *own_x[GROUP];
    sum8 sums[GROUP];
    EACH_SLICE (g) {
      own_x[g] = x + (index_at(rows, s.narrow, g) - index_at(rows, s.narrow, 0));
      sums[g] = sum8_zero();
    }
    while (at.index < end) {
      ptrdiff_t column = next_index(s, &at.index);
      vec8 values = vec8_zero();
      EACH_SLICE (g) {
        if (g == 0 || s.value_code != ST_VALUE_DICTIONARY) {
          values = next_values(s, &at, dictionary);
        }
        vec8 operand = vec8_load(own_x[g] + column);
        operand = masked ? vec8_skip_padding(operand, values) : operand;
        sums[g] = sum8_plus(sums[g], values, operand);
      }
      OPAQUE(at.index);
      OPAQUE(at.values);
    }
    vec8 y[GROUP];
    EACH_SLICE (g) {
      y[g] = sum8_total(sums[g]);
      vec8_store(out + index_at(rows, s.narrow, g), y[g]);
    }
    total = vec8_add(total, vec8_add(vec8_add(y[0], y[1]), vec8_add(y[2], y[3])));
  }
  return !masked && vec8_any_nan(total) ? 0 : tile->count;
}

VARIANTS(set_stencils, CONSECUTIVE, CONSECUTIVE_ROWS, false);

void PER_BUILD(stencils)(const struct st_tile *tile, const scalar *x, scalar *out) {
  run_variant(set_stencils, tile, x, out);
}
