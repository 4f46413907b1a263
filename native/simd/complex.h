/* The primitives on complex numbers, for every instruction set. A lane is two doubles, the real
 * part first. simd.h states what each primitive does.
 *
 * The compiler's + and - serve as they are, but its * goes part by part: use product and vec_mul.
 */
#if defined(__AVX2__)
#include <immintrin.h>
#endif

/* A vector may alias its elements as it is. With may_alias too, GCC fails on AArch64. */
typedef real scalar __attribute__((vector_size(2 * sizeof(real)), aligned(sizeof(real))));
typedef real narrow_value;

#if defined(__AVX512F__) || defined(ST_EMULATE_AVX512)
#define LANES 4
#define IN_EACH_LANE(DO) DO(0), DO(1), DO(2), DO(3)
#elif defined(__AVX2__)
#define LANES 2
#define IN_EACH_LANE(DO) DO(0), DO(1)
#else
#define LANES 1
#define IN_EACH_LANE(DO) DO(0)
#endif

typedef real vec __attribute__((vector_size(LANES * sizeof(scalar)), aligned(sizeof(real))));
typedef int64_t part_bits __attribute__((vector_size(sizeof(vec))));

/* Where each part of a lane comes from, in a shuffle; and signs for both parts. */
#define REAL_TWICE(lane) 2 * (lane), 2 * (lane)
#define IMAGINARY_TWICE(lane) 2 * (lane) + 1, 2 * (lane) + 1
#define SWAPPED(lane) 2 * (lane) + 1, 2 * (lane)
#define FIRST_OF_BOTH(lane) 2 * (lane), 2 * (LANES + (lane))
#define SECOND_OF_BOTH(lane) 2 * (lane) + 1, 2 * (LANES + (lane)) + 1
#define REAL_SIGN(lane) INT64_MIN, 0
#define IMAGINARY_SIGN(lane) 0, INT64_MIN
#define SHUFFLE(v, PLACES) __builtin_shufflevector(v, v, IN_EACH_LANE(PLACES))

INLINE scalar from_real(real v) { return (scalar){v, 0}; }
INLINE real real_part(scalar v) { return v[0]; }

INLINE scalar product(scalar a, scalar b) {
  return a[0] * b + a[1] * ((scalar){b[1], b[0]} * (scalar){-1, 1});
}

/* The next two types serve loops, in which they need only this one shuffle for each value. */
INLINE scalar swapped(scalar v) { return (scalar){v[1], v[0]}; }

/* Each of the four real products has a sum of its own. */
struct running_sum {
  scalar straight;
  scalar crossed;
};

INLINE struct running_sum sum_plus(struct running_sum sum, scalar value, scalar x) {
  return (struct running_sum){sum.straight + value * x, sum.crossed + swapped(value) * x};
}

INLINE struct running_sum sum_from(scalar start) {
  return (struct running_sum){{start[0], 0}, {start[1], 0}};
}

INLINE scalar sum_total(struct running_sum sum) {
  return (scalar){sum.straight[0] - sum.straight[1], sum.crossed[0] + sum.crossed[1]};
}

struct factor {
  scalar straight;
  scalar crossed;
};

INLINE struct factor factor_of(scalar x, bool conjugates) {
  scalar signs = {1, conjugates ? -1 : 1};
  return (struct factor){x[0] * signs, x[1] * (scalar){-signs[1], 1}};
}

INLINE scalar plus_multiple(scalar base, scalar value, struct factor f) {
  return base + (value * f.straight + swapped(value) * f.crossed);
}

INLINE vec flip_signs(vec v, part_bits signs) { return (vec)((part_bits)v ^ signs); }
INLINE scalar lane_of(vec v, int lane) { return (scalar){v[2 * lane], v[2 * lane + 1]}; }

INLINE vec vec_load(const scalar *p) { return *(const vec *)p; }
INLINE void vec_store(scalar *p, vec v) { *(vec *)p = v; }
INLINE vec vec_add(vec a, vec b) { return a + b; }
INLINE vec vec_conjugate(vec v) { return flip_signs(v, (part_bits){IN_EACH_LANE(IMAGINARY_SIGN)}); }

INLINE vec vec_mul(vec a, vec b) {
  vec turned = flip_signs(SHUFFLE(b, SWAPPED), (part_bits){IN_EACH_LANE(REAL_SIGN)});
  return SHUFFLE(a, REAL_TWICE) * b + SHUFFLE(a, IMAGINARY_TWICE) * turned;
}

/* The same as a running_sum in each lane. */
struct running_vec {
  vec straight;
  vec crossed;
};

INLINE struct running_vec vec_sum_plus(struct running_vec sum, vec values, vec x) {
  return (struct running_vec){sum.straight + values * x,
                              sum.crossed + SHUFFLE(values, SWAPPED) * x};
}

INLINE vec vec_sum_total(struct running_vec sum) {
  vec first = __builtin_shufflevector(sum.straight, sum.crossed, IN_EACH_LANE(FIRST_OF_BOTH));
  vec second = __builtin_shufflevector(sum.straight, sum.crossed, IN_EACH_LANE(SECOND_OF_BOTH));
  return first + flip_signs(second, (part_bits){IN_EACH_LANE(REAL_SIGN)});
}

INLINE vec vec_fma(vec a, vec b, vec c) { return vec_mul(a, b) + c; }

INLINE vec vec_skip_padding(vec x, vec values) {
  return (vec)((part_bits)x & ((part_bits)SHUFFLE(values, REAL_TWICE) != INT64_MIN));
}

INLINE void vec_scatter(scalar *const *p, vec v) {
  UNROLLED for (int lane = LANES - 1; lane >= 0; lane--) { *p[lane] = lane_of(v, lane); }
}

INLINE scalar vec_sum(vec v) {
  scalar sum = lane_of(v, 0);
  UNROLLED for (int lane = 1; lane < LANES; lane++) { sum += lane_of(v, lane); }
  return sum;
}

#if LANES == 4
INLINE vec vec_load_narrow(const real *p) {
  __m512d parts = _mm512_castpd256_pd512(_mm256_loadu_pd(p));
  return _mm512_maskz_permutexvar_pd(0x55, _mm512_set_epi64(3, 3, 2, 2, 1, 1, 0, 0), parts);
}
INLINE vec vec_splat(scalar v) { return (vec)_mm512_broadcast_f32x4((__m128)v); }
/* Masked broadcasts, as avx512.h has them for doubles. */
INLINE vec vec_gather(const scalar *const *p) {
  vec v = vec_splat(*p[0]);
  UNROLLED for (int lane = 1; lane < LANES; lane++) {
    v = (vec)_mm512_mask_broadcast_f32x4((__m512)v, 0xF << 4 * lane, (__m128)*p[lane]);
  }
  return v;
}
INLINE bool vec_any_nan(vec a, vec b) { return _mm512_cmp_pd_mask(a, b, _CMP_UNORD_Q) != 0; }
INLINE void vec_stream(scalar *p, vec v) { _mm512_stream_pd((real *)p, v); }
INLINE void stream_fence(void) { _mm_sfence(); }
#elif LANES == 2
INLINE vec vec_load_narrow(const real *p) {
  return _mm256_set_m128d(_mm_load_sd(p + 1), _mm_load_sd(p));
}
INLINE vec vec_splat(scalar v) { return _mm256_set_m128d(v, v); }
INLINE vec vec_gather(const scalar *const *p) { return _mm256_set_m128d(*p[1], *p[0]); }
INLINE bool vec_any_nan(vec a, vec b) {
  return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_UNORD_Q)) != 0;
}
INLINE void vec_stream(scalar *p, vec v) { _mm256_stream_pd((real *)p, v); }
INLINE void stream_fence(void) { _mm_sfence(); }
#else
INLINE vec vec_load_narrow(const real *p) { return from_real(*p); }
INLINE vec vec_splat(scalar v) { return v; }
INLINE vec vec_gather(const scalar *const *p) { return *p[0]; }
INLINE bool vec_any_nan(vec a, vec b) { return isunordered(a[0], a[1]) || isunordered(b[0], b[1]); }
INLINE void vec_stream(scalar *p, vec v) { *p = v; }
INLINE void stream_fence(void) {}
#endif
