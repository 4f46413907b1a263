/* Full square blocks of side 2, 3 or 4, each stored by rows, added to the output.
 *
 * Index stream (int32), per block row: its row, the number of plain blocks, the number of mirrored
 * blocks, then each block's first column. A mirrored block B at (r, c) also stands for its
 * transpose at (c, r), so `x` and `out` must count from the same place.
 *
 * If `codes` is not 0, corrections start there, in 16 bits for each entry of each mirrored block.
 */
#include "kernels.h"

/* One row of a block. Lanes past the side hold anything and are never stored. */
typedef real quad __attribute__((vector_size(4 * sizeof(real))));

#define EACH_ROW(r) UNROLLED for (ptrdiff_t r = 0; (r) < side; (r)++)
#define LOAD_EXACT(p) ((quad){(p)[0], (p)[1], side > 2 ? (p)[2] : 0, side > 3 ? (p)[3] : 0})

enum kind { PLAIN, MIRRORED, CORRECTED };

INLINE void add_block(ptrdiff_t side, enum kind kind, const real *values,
                      const uint16_t *corrections, const real *x, const quad *own_x, quad *sums,
                      real *mirror_out) {
  prefetch_values(values);
  if (side > 2) {
    prefetch_values(values + LINE_BYTES / sizeof(real));
  }
  quad operand = LOAD_EXACT(x);
  quad mirror = {0};
  EACH_ROW (r) {
    quad row;
    if (side == 2) {
      row = LOAD_EXACT(values + r * side);
    } else {
      memcpy(&row, values + r * side, sizeof row);
    }
    sums[r] += row * operand;
    if (kind == CORRECTED) {
      four_floats gap = four_corrections(corrections + r * side, true);
      row += (quad){gap[0], gap[1], gap[2], gap[3]};
    }
    if (kind != PLAIN) {
      mirror = r == 0 ? row * own_x[r] : mirror + row * own_x[r];
    }
  }
  if (kind != PLAIN) {
    mirror += LOAD_EXACT(mirror_out);
    EACH_ROW (r) {
      mirror_out[r] = mirror[r];
    }
  }
}

INLINE void run_blocks(ptrdiff_t side, const struct st_tile *tile, const real *x, real *out) {
  const int32_t *index = tile->index;
  const real *values = tile->values;
  const uint16_t *corrections = (const uint16_t *)(index + tile->codes);
  bool corrects = tile->codes > 0;
  for (int32_t left = tile->count; left > 0; left--) {
    ptrdiff_t row = index[0];
    const int32_t *plain_end = index + 3 + index[1];
    const int32_t *end = plain_end + index[2];
    quad sums[4] = {{0}};
    quad own_x[4] = {{0}};
    for (index += 3; index < plain_end; index++, values += side * side) {
      add_block(side, PLAIN, values, NULL, x + *index, own_x, sums, NULL);
    }
    if (index < end) {
      EACH_ROW (r) {
        own_x[r] = (quad){x[row + r], x[row + r], x[row + r], x[row + r]};
      }
    }
    for (; corrects && index < end; index++, values += side * side) {
      prefetch_indices(corrections);
      add_block(side, CORRECTED, values, corrections, x + *index, own_x, sums, out + *index);
      corrections += side * side;
    }
    for (; index < end; index++, values += side * side) {
      add_block(side, MIRRORED, values, NULL, x + *index, own_x, sums, out + *index);
    }
    EACH_ROW (r) {
      real sum = sums[r][0];
      UNROLLED for (ptrdiff_t lane = 1; lane < side; lane++) { sum += sums[r][lane]; }
      out[row + r] += sum;
    }
  }
}

void PER_BUILD(blocks)(const struct st_tile *tile, const real *x, real *out) {
  if (tile->block == 2) {
    run_blocks(2, tile, x, out);
  } else if (tile->block == 3) {
    run_blocks(3, tile, x, out);
  } else {
    run_blocks(4, tile, x, out);
  }
}
