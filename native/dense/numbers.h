/* The arithmetic of fronts, which is compiled for doubles, floats and complex doubles. A complex
 * number has two planes, its real and its imaginary part, which lie a fixed step apart. */
#ifndef ST_NUMBERS_H
#define ST_NUMBERS_H

#include "../kernels/kernels.h"

FRONT_ENTRY_POINTS(NO_BUILDS, NO_BUILDS, DECLARE_BUILD)

/* What a front holds. A substitution reads floats, but computes in doubles. */
typedef ST_STORED stored;

enum { PLANES = ST_PLANES, IS_COMPLEX = PLANES == 2, RE = 0, IM = PLANES - 1 };

#define UNROLLED_FOR(i, count) UNROLLED for (ptrdiff_t i = 0; (i) < (count); (i)++)
#define EACH_PLANE(q) UNROLLED_FOR (q, PLANES)
#define RETURN_PLANES(type, expression)                                                            \
  type result;                                                                                     \
  EACH_PLANE (q) {                                                                                 \
    result.plane[q] = (expression);                                                                \
  }                                                                                                \
  return result

typedef struct {
  real plane[PLANES];
} number;

/* One number in each lane. */
typedef struct {
  vec plane[PLANES];
} numbers;

INLINE number number_of(real v) { RETURN_PLANES(number, q == RE ? v : 0); }
INLINE number number_at(const real *p, ptrdiff_t step) { RETURN_PLANES(number, p[q * step]); }
INLINE number entry_at(const stored *p) { RETURN_PLANES(number, p[q * HEIGHT]); }
INLINE number number_scaled(number a, real factor) { RETURN_PLANES(number, a.plane[q] * factor); }

INLINE number conjugate_if(bool conjugates, number a) {
  RETURN_PLANES(number, q != RE && conjugates ? -a.plane[q] : a.plane[q]);
}

INLINE void number_store(real *p, ptrdiff_t step, number a) {
  EACH_PLANE (q) {
    p[q * step] = a.plane[q];
  }
}

INLINE real number_square(number a) {
  real square = a.plane[RE] * a.plane[RE];
  return IS_COMPLEX ? square + a.plane[IM] * a.plane[IM] : square;
}

INLINE number number_mul(number a, number b) {
  number c = number_scaled(a, b.plane[RE]);
  if (IS_COMPLEX) {
    c.plane[RE] -= a.plane[IM] * b.plane[IM];
    c.plane[IM] += a.plane[RE] * b.plane[IM];
  }
  return c;
}

INLINE number number_sub(number a, number b) { RETURN_PLANES(number, a.plane[q] - b.plane[q]); }

INLINE numbers numbers_zero(void) { RETURN_PLANES(numbers, vec_splat(0)); }

INLINE numbers numbers_load(const real *p, ptrdiff_t step) {
  RETURN_PLANES(numbers, vec_load(p + q * step));
}

INLINE numbers entries_load(const stored *p) {
  RETURN_PLANES(numbers, _Generic(*p, float : vec_load_narrow, default : vec_load)(p + q * HEIGHT));
}

INLINE void numbers_store(real *p, ptrdiff_t step, numbers v) {
  EACH_PLANE (q) {
    vec_store(p + q * step, v.plane[q]);
  }
}

INLINE numbers numbers_splat(number a) { RETURN_PLANES(numbers, vec_splat(a.plane[q])); }

INLINE numbers numbers_add(numbers a, numbers b) {
  RETURN_PLANES(numbers, vec_add(a.plane[q], b.plane[q]));
}

INLINE numbers numbers_sub(numbers a, numbers b) {
  RETURN_PLANES(numbers, a.plane[q] - b.plane[q]);
}

INLINE number numbers_sum(numbers a) { RETURN_PLANES(number, vec_sum(a.plane[q])); }

INLINE numbers numbers_conjugate_if(bool conjugates, numbers a) {
  RETURN_PLANES(numbers, a.plane[q] * (real)(q != RE && conjugates ? -1 : 1));
}

/* Adds the terms of a b that have b's imaginary part. The compiler fuses the subtraction. */
INLINE numbers add_imaginary_terms(numbers a, numbers b, numbers c) {
  if (IS_COMPLEX) {
    c.plane[RE] -= a.plane[IM] * b.plane[IM];
    c.plane[IM] = vec_fma(a.plane[RE], b.plane[IM], c.plane[IM]);
  }
  return c;
}

/* a b + c */
INLINE numbers numbers_fma(numbers a, numbers b, numbers c) {
  EACH_PLANE (q) {
    c.plane[q] = vec_fma(a.plane[q], b.plane[RE], c.plane[q]);
  }
  return add_imaginary_terms(a, b, c);
}

INLINE numbers numbers_times(numbers a, number b) {
  numbers c;
  EACH_PLANE (q) {
    c.plane[q] = vec_mul(a.plane[q], vec_splat(b.plane[RE]));
  }
  return add_imaginary_terms(a, numbers_splat(b), c);
}

/* Adds the square of each lane's size to a sum. */
INLINE vec add_squares(numbers a, vec sum) {
  EACH_PLANE (q) {
    sum = vec_fma(a.plane[q], a.plane[q], sum);
  }
  return sum;
}

#endif
