/* Dense products on one tile of tall matrices. A tile holds ST_TILE_ROWS entries of each column in
 * turn. Both kernels keep a 3 x 4 patch of sums in registers, and prefetch the next tile, which
 * lies `ahead` bytes further on. */
#include "../kernels/kernels.h"

enum { DEPTH = 3, WIDTH = 4, STRIP = DEPTH * LANES, LINE = LINE_BYTES / sizeof(real) };

#define EACH(i, count) UNROLLED for (ptrdiff_t i = 0; (i) < (count); (i)++)

_Static_assert(ST_TILE_ROWS % STRIP == 0 && ST_TILE_ROWS % LINE == 0,
               "a tile has whole strips and whole cache lines");

/* Adds the dot products of `depth` columns of a and `width` columns of b to their sums. */
INLINE void dot_patch(ptrdiff_t depth, ptrdiff_t width, const real *a, const real *b,
                      ptrdiff_t ahead, real *sums, ptrdiff_t sums_stride) {
  vec patch[WIDTH][DEPTH];
  EACH(j, width) {
    EACH(i, depth) { patch[j][i] = vec_splat(0); }
  }
  for (ptrdiff_t row = 0; row < ST_TILE_ROWS; row += LANES) {
    vec left[DEPTH];
    EACH(i, depth) {
      prefetch_at(a + i * ST_TILE_ROWS + row, ahead);
      left[i] = vec_load(a + i * ST_TILE_ROWS + row);
    }
    EACH(j, width) {
      vec right = vec_load(b + j * ST_TILE_ROWS + row);
      EACH(i, depth) { patch[j][i] = vec_fma(left[i], right, patch[j][i]); }
    }
  }
  EACH(j, width) {
    EACH(i, depth) { sums[j * sums_stride + i] += vec_sum(patch[j][i]); }
  }
}

INLINE void dot_columns(ptrdiff_t width, const real *a, ptrdiff_t count, const real *b,
                        ptrdiff_t ahead, real *sums) {
  ptrdiff_t i = 0;
  for (; i + DEPTH <= count; i += DEPTH) {
    dot_patch(DEPTH, width, a + i * ST_TILE_ROWS, b, ahead, sums + i, count);
  }
  if (count - i == 2) {
    dot_patch(2, width, a + i * ST_TILE_ROWS, b, ahead, sums + i, count);
  } else if (count - i == 1) {
    dot_patch(1, width, a + i * ST_TILE_ROWS, b, ahead, sums + i, count);
  }
}

void PER_BUILD(tile_gram)(const double *a, int32_t a_count, const double *b, int32_t b_count,
                          int64_t ahead, double *sums) {
  for (ptrdiff_t j = 0; j < b_count; j += WIDTH) {
    EACH(less, WIDTH) {
      if (less == 0 ? b_count - j >= WIDTH : b_count - j == WIDTH - less) {
        dot_columns(WIDTH - less, a, a_count, b + j * ST_TILE_ROWS, j == 0 ? ahead : 0,
                    sums + j * a_count);
      }
    }
  }
}

/* Sets `width` columns of y, or adds to them. */
INLINE void combine_columns(ptrdiff_t width, const real *a, ptrdiff_t count, const real *weights,
                            bool adds, ptrdiff_t ahead, real *y) {
  for (ptrdiff_t row = 0; row < ST_TILE_ROWS; row += STRIP) {
    vec patch[WIDTH][DEPTH];
    EACH(j, width) {
      EACH(part, DEPTH) {
        patch[j][part] = adds ? vec_load(y + j * ST_TILE_ROWS + row + part * LANES) : vec_splat(0);
      }
    }
    const real *next = a + row * count; /* runs through the tile in order */
    for (ptrdiff_t i = 0; i < count; i++, next += STRIP) {
      vec strip[DEPTH];
      EACH(line, (STRIP + LINE - 1) / LINE) { prefetch_at(next + line * LINE, ahead); }
      EACH(part, DEPTH) { strip[part] = vec_load(a + i * ST_TILE_ROWS + row + part * LANES); }
      EACH(j, width) {
        vec weight = vec_splat(weights[j * count + i]);
        EACH(part, DEPTH) { patch[j][part] = vec_fma(weight, strip[part], patch[j][part]); }
      }
    }
    EACH(j, width) {
      EACH(part, DEPTH) { vec_store(y + j * ST_TILE_ROWS + row + part * LANES, patch[j][part]); }
    }
  }
}

void PER_BUILD(tile_combine)(const double *a, int32_t a_count, const double *weights, int32_t adds,
                             int64_t ahead, double *y, int32_t y_count) {
  for (ptrdiff_t j = 0; j < y_count; j += WIDTH) {
    EACH(less, WIDTH) {
      if (less == 0 ? y_count - j >= WIDTH : y_count - j == WIDTH - less) {
        combine_columns(WIDTH - less, a, a_count, weights + j * a_count, adds, j == 0 ? ahead : 0,
                        y + j * ST_TILE_ROWS);
      }
    }
  }
}
