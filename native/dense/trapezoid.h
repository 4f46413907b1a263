/* The layout of a front, and the one small kernel under all its dense work. A factor's strips are
 * already in the order that the kernel reads, so nothing is packed. */
#ifndef ST_TRAPEZOID_H
#define ST_TRAPEZOID_H

#include "../kernels/kernels.h"

/* A patch of TALL vectors by WIDE columns fills 32 registers, or 16 on AVX2. */
enum { TALL = 3, WIDE = LANES == 8 || LANES == 2 ? 8 : 4 };

#define UNROLLED_FOR(i, count) UNROLLED for (ptrdiff_t i = 0; (i) < (count); (i)++)

INLINE ptrdiff_t smaller(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }
INLINE ptrdiff_t larger(ptrdiff_t a, ptrdiff_t b) { return a > b ? a : b; }
INLINE ptrdiff_t strip_start(ptrdiff_t row) { return row & -HEIGHT; }
INLINE ptrdiff_t strip_end(ptrdiff_t rows) { return strip_start(rows + HEIGHT - 1); }

/* Where an entry of a trapezoid is. */
INLINE ptrdiff_t place(ptrdiff_t width, ptrdiff_t row, ptrdiff_t column) {
  ptrdiff_t top = strip_start(row);
  ptrdiff_t sloped = smaller(top, strip_start(width));
  return (sloped * (sloped + HEIGHT) >> 1) + (top - sloped) * width + column * HEIGHT + (row - top);
}

typedef struct {
  vec sum[WIDE][TALL];
} patch;

INLINE void patch_clear(patch *p, ptrdiff_t tall) {
  UNROLLED_FOR (j, WIDE) {
    UNROLLED_FOR (t, tall) {
      p->sum[j][t] = vec_splat(0);
    }
  }
}

/* Adds the vector at each a[t] + offset, times b[j * b_step], to sum[j][t]. */
INLINE void patch_add(patch *p, ptrdiff_t tall, const real *const *a, ptrdiff_t offset,
                      const real *b, ptrdiff_t b_step) {
  vec left[TALL];
  UNROLLED_FOR (t, tall) {
    left[t] = vec_load(a[t] + offset);
  }
  UNROLLED_FOR (j, WIDE) {
    vec right = vec_splat(b[j * b_step]);
    UNROLLED_FOR (t, tall) {
      p->sum[j][t] = vec_fma(left[t], right, p->sum[j][t]);
    }
  }
}

/* Subtracts sum[j][t] from the vector at c[t] + offset + j * step, or from zero, for j in a range.
 */
INLINE void patch_subtract(const patch *p, ptrdiff_t tall, real *const *c, ptrdiff_t offset,
                           ptrdiff_t step, ptrdiff_t from, ptrdiff_t to, bool overwrites) {
  UNROLLED_FOR (j, WIDE) {
    if (j >= from && j < to) {
      UNROLLED_FOR (t, tall) {
        real *at = c[t] + offset + j * step;
        vec_store(at,
                  vec_fma(p->sum[j][t], vec_splat(-1), overwrites ? vec_splat(0) : vec_load(at)));
      }
    }
  }
}

/* Calls a function with a constant first argument: how many of some vectors fit in a patch. */
#define WITH_TALL(vectors, function, ...)                                                          \
  ((vectors) >= 3   ? function(3, __VA_ARGS__)                                                     \
   : (vectors) == 2 ? function(2, __VA_ARGS__)                                                     \
                    : function(1, __VA_ARGS__))

#endif
