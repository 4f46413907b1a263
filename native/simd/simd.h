/* Eight lanes on every CPU, built from the primitives of one instruction set.
 *
 * ST_REAL is the precision. A `scalar` is one of those, or two if ST_IS_COMPLEX is 1.
 * ST_ISA_HEADER names the header that defines `vec`, LANES and:
 *   vec_splat, vec_load, vec_load_narrow, vec_store, vec_add, vec_mul, vec_fma (a b + c), vec_sum
 *   vec_gather, vec_scatter  one pointer a lane; scatter writes lane 0 last
 *   vec_stream, stream_fence an aligned store that passes the cache by, and its fence
 *   vec_skip_padding         x, with 0 in each lane whose value is -0.0
 *   vec_any_nan              whether either argument has a NaN lane
 * and, in double precision, for the graph kernel:
 *   vec_div, vec_keep        the latter gives 0 in each lane whose bit is clear
 * and, where one instruction does it for eight lanes, with HAS_VEC_PICK:
 *   vec_pick                 v[sources[lane]] in each lane whose bit is set, and 0 in the others
 * and, where a register holds two vectors, with HAS_VEC_PAIR:
 *   vec_pair, vec_pair_load, vec_pair_store   the last two take a pointer for each half
 */
#ifndef ST_SIMD_H
#define ST_SIMD_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef ST_REAL real;

#ifndef ST_IS_COMPLEX
#define ST_IS_COMPLEX 0
#endif

/* An integer as wide as a real. */
typedef __typeof__(_Generic((real)0, float : (int32_t)0, default : (int64_t)0)) lane_number;

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

#include ST_ISA_HEADER

#if !ST_IS_COMPLEX
typedef real scalar;
typedef float narrow_value;
INLINE scalar from_real(real v) { return v; }
INLINE real real_part(scalar v) { return v; }
INLINE scalar product(scalar a, scalar b) { return a * b; }

/* A sum of products of values and x, which starts as {0}. */
struct running_sum {
  real total;
};
INLINE struct running_sum sum_plus(struct running_sum sum, scalar value, scalar x) {
  return (struct running_sum){sum.total + value * x};
}
INLINE struct running_sum sum_from(scalar start) { return (struct running_sum){start}; }
INLINE scalar sum_total(struct running_sum sum) { return sum.total; }

/* The same in each lane. */
struct running_vec {
  vec total;
};
INLINE struct running_vec vec_sum_plus(struct running_vec sum, vec values, vec x) {
  return (struct running_vec){vec_add(vec_mul(values, x), sum.total)};
}
INLINE vec vec_sum_total(struct running_vec sum) { return sum.total; }

/* An x that multiplies many values, or their conjugates. */
struct factor {
  real x;
};
INLINE struct factor factor_of(scalar x, bool conjugates) {
  (void)conjugates;
  return (struct factor){x};
}
INLINE scalar plus_multiple(scalar base, scalar value, struct factor f) {
  return base + value * f.x;
}

INLINE vec vec_conjugate(vec v) { return v; }
#endif

enum { HEIGHT = 8, PARTS = HEIGHT / LANES };

typedef struct {
  vec part[PARTS];
} vec8;

#define EACH_PART(p) UNROLLED for (ptrdiff_t p = 0; (p) < PARTS; (p)++)
#define EACH_LANE(lane) UNROLLED for (ptrdiff_t lane = 0; (lane) < HEIGHT; (lane)++)
#define RETURN_PARTS(expression)                                                                   \
  vec8 result;                                                                                     \
  EACH_PART (p) {                                                                                  \
    result.part[p] = (expression);                                                                 \
  }                                                                                                \
  return result

INLINE vec8 vec8_splat(scalar v) { RETURN_PARTS(vec_splat(v)); }
INLINE vec8 vec8_zero(void) { return vec8_splat(from_real(0)); }
INLINE vec8 vec8_load(const scalar *from) { RETURN_PARTS(vec_load(from + p * LANES)); }
INLINE vec8 vec8_load_narrow(const narrow_value *from) {
  RETURN_PARTS(vec_load_narrow(from + p * LANES));
}
INLINE vec8 vec8_gather(const scalar *const *from) { RETURN_PARTS(vec_gather(from + p * LANES)); }
INLINE vec8 vec8_add(vec8 a, vec8 b) { RETURN_PARTS(vec_add(a.part[p], b.part[p])); }
INLINE vec8 vec8_conjugate(vec8 v) { RETURN_PARTS(vec_conjugate(v.part[p])); }
INLINE vec8 vec8_fma(vec8 a, vec8 b, vec8 c) {
  RETURN_PARTS(vec_fma(a.part[p], b.part[p], c.part[p]));
}
/* a b + c, rounded twice, and so the same on every CPU. */
INLINE vec8 vec8_mul_add(vec8 a, vec8 b, vec8 c) {
  RETURN_PARTS(vec_add(vec_mul(a.part[p], b.part[p]), c.part[p]));
}
INLINE vec8 vec8_skip_padding(vec8 x, vec8 values) {
  RETURN_PARTS(vec_skip_padding(x.part[p], values.part[p]));
}

/* Eight running sums, with the bits of a running_sum in each lane. */
typedef struct {
  struct running_vec part[PARTS];
} sum8;

INLINE sum8 sum8_zero(void) { return (sum8){0}; }

INLINE sum8 sum8_plus(sum8 sum, vec8 values, vec8 x) {
  EACH_PART (p) {
    sum.part[p] = vec_sum_plus(sum.part[p], values.part[p], x.part[p]);
  }
  return sum;
}

INLINE vec8 sum8_total(sum8 sum) { RETURN_PARTS(vec_sum_total(sum.part[p])); }

INLINE void vec8_store(scalar *to, vec8 v) {
  EACH_PART (p) {
    vec_store(to + p * LANES, v.part[p]);
  }
}

INLINE void vec8_stream(scalar *to, vec8 v) {
  EACH_PART (p) {
    vec_stream(to + p * LANES, v.part[p]);
  }
}

INLINE void vec8_scatter(scalar *const *to, vec8 v) {
  EACH_PART (p) {
    vec_scatter(to + (PARTS - 1 - p) * LANES, v.part[PARTS - 1 - p]);
  }
}

INLINE bool vec8_any_nan(vec8 v) {
  bool found = false;
  UNROLLED for (int p = 0; p < (PARTS + 1) / 2; p++) {
    found |= vec_any_nan(v.part[p], v.part[PARTS - 1 - p]);
  }
  return found;
}

INLINE scalar vec8_sum(vec8 v) {
  vec total = v.part[0];
  UNROLLED for (int p = 1; p < PARTS; p++) { total = vec_add(total, v.part[p]); }
  return vec_sum(total);
}

#endif
