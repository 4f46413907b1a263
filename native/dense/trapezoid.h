/* The layout of a front, and the one small kernel under all its dense work. A factor's strips are
 * already in the order that the kernel reads, so nothing is packed. */
#ifndef ST_TRAPEZOID_H
#define ST_TRAPEZOID_H

#include "numbers.h"

/* The step from one column of a strip to the next. */
enum { COLUMN = PLANES * HEIGHT };

INLINE ptrdiff_t smaller(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }
INLINE ptrdiff_t larger(ptrdiff_t a, ptrdiff_t b) { return a > b ? a : b; }
INLINE ptrdiff_t strip_start(ptrdiff_t row) { return row & -HEIGHT; }
INLINE ptrdiff_t strip_end(ptrdiff_t rows) { return strip_start(rows + HEIGHT - 1); }

/* Where an entry of a trapezoid is. */
INLINE ptrdiff_t place(ptrdiff_t width, ptrdiff_t row, ptrdiff_t column) {
  ptrdiff_t top = strip_start(row);
  ptrdiff_t sloped = smaller(top, strip_start(width));
  ptrdiff_t above = (sloped * (sloped + HEIGHT) >> 1) + (top - sloped) * width;
  return above * PLANES + column * COLUMN + (row - top);
}

/* Prefetches as many bytes as one column of a strip has. */
INLINE void prefetch_column(const void *base, ptrdiff_t bytes) {
  EACH_PLANE (q) {
    prefetch_at(base, bytes + q * LINE_BYTES);
  }
}

/* A stack is what one register holds of a column: STACK vectors, each with a pointer of its own. */
#ifdef HAS_VEC_PAIR
enum { STACK = 2 };
typedef vec_pair stack;

INLINE stack stack_zero(void) { return (stack){0}; }
INLINE stack stack_fma(stack a, number b, stack c) { return a * b.plane[RE] + c; }
INLINE stack stack_sub(stack a, stack b) { return a - b; }

INLINE stack stack_load(const real *const *p, ptrdiff_t offset, ptrdiff_t step) {
  (void)step;
  return vec_pair_load(p[0] + offset, p[1] + offset);
}

INLINE void stack_store(real *const *p, ptrdiff_t offset, ptrdiff_t step, stack v) {
  (void)step;
  vec_pair_store(p[0] + offset, p[1] + offset, v);
}
#else
enum { STACK = 1 };
typedef numbers stack;

INLINE stack stack_zero(void) { return numbers_zero(); }
INLINE stack stack_fma(stack a, number b, stack c) { return numbers_fma(a, numbers_splat(b), c); }
INLINE stack stack_sub(stack a, stack b) { return numbers_sub(a, b); }

INLINE stack stack_load(const real *const *p, ptrdiff_t offset, ptrdiff_t step) {
  return numbers_load(*p + offset, step);
}

INLINE void stack_store(real *const *p, ptrdiff_t offset, ptrdiff_t step, stack v) {
  numbers_store(*p + offset, step, v);
}
#endif

/* A patch of TALL stacks by WIDE columns fills the registers. These hold 32 vectors, or else 16. */
enum {
  HAS_32_VECTORS = sizeof(vec) * STACK == 64 || LANES == 2,
  TALL = IS_COMPLEX ? 1 + HAS_32_VECTORS : 3,
  WIDE = HAS_32_VECTORS && !IS_COMPLEX ? 8 : 4
};

typedef struct {
  stack sum[WIDE][TALL];
} patch;

INLINE void patch_clear(patch *p, ptrdiff_t tall) {
  UNROLLED_FOR (j, WIDE) {
    UNROLLED_FOR (t, tall) {
      p->sum[j][t] = stack_zero();
    }
  }
}

/* Adds stack t of a, at an offset, times the entry at b + j * b_step, to sum[j][t]. */
INLINE void patch_add(patch *p, ptrdiff_t tall, const real *const *a, ptrdiff_t offset,
                      ptrdiff_t plane_step, const stored *b, ptrdiff_t b_step) {
  stack left[TALL];
  UNROLLED_FOR (t, tall) {
    left[t] = stack_load(a + t * STACK, offset, plane_step);
  }
  UNROLLED_FOR (j, WIDE) {
    number right = entry_at(b + j * b_step);
    UNROLLED_FOR (t, tall) {
      p->sum[j][t] = stack_fma(left[t], right, p->sum[j][t]);
    }
  }
}

/* Subtracts sum[j][t] from stack t of c, or from zero, for j in a range. Each column follows the
 * last plane of the one before. */
INLINE void patch_subtract(const patch *p, ptrdiff_t tall, real *const *c, ptrdiff_t offset,
                           ptrdiff_t plane_step, ptrdiff_t from, ptrdiff_t to, bool overwrites) {
  UNROLLED_FOR (j, WIDE) {
    if (j >= from && j < to) {
      ptrdiff_t at = offset + j * PLANES * plane_step;
      UNROLLED_FOR (t, tall) {
        stack old = overwrites ? stack_zero()
                               : stack_load((const real *const *)c + t * STACK, at, plane_step);
        stack_store(c + t * STACK, at, plane_step, stack_sub(old, p->sum[j][t]));
      }
    }
  }
}

/* Calls a function with a constant first argument: how many of some stacks fit in a patch. */
#define WITH_TALL(stacks, function, ...)                                                           \
  ((stacks) >= TALL            ? function(TALL, __VA_ARGS__)                                       \
   : TALL > 2 && (stacks) == 2 ? function(TALL - 1, __VA_ARGS__)                                   \
                               : function(1, __VA_ARGS__))

#endif
