/* The primitives in single precision, for each SIMD instruction set: eight floats are one vector of
 * the compiler's, which it splits where the CPU's are narrower. simd.h states what each one does.
 */
#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

enum { LANES = 8 };
typedef float vec __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t lane_bits __attribute__((vector_size(sizeof(vec))));

INLINE vec vec_splat(real v) { return (vec){v, v, v, v, v, v, v, v}; }
INLINE vec vec_load(const real *p) {
  vec v;
  memcpy(&v, p, sizeof v);
  return v;
}
INLINE vec vec_load_narrow(const float *p) { return vec_load(p); }
#if defined(__AVX512VL__) || defined(ST_EMULATE_AVX512)
/* Masked broadcasts, as avx512.h has them for doubles. */
INLINE vec vec_gather(const real *const *p) {
  vec v = vec_splat(*p[0]);
  UNROLLED for (int lane = 1; lane < LANES; lane++) {
#ifdef ST_EMULATE_AVX512
    v = _mm256_mask_mov_ps(v, 1 << lane, vec_splat(*p[lane]));
#else
    __asm__("vbroadcastss %1, %0%{%2%}" : "+v"(v) : "m"(*p[lane]), "Yk"((__mmask8)(1 << lane)));
#endif
  }
  return v;
}

#define HAS_VEC_PICK
INLINE vec vec_pick(vec v, const int32_t *sources, unsigned lanes) {
  return _mm256_maskz_permutexvar_ps((__mmask8)lanes, _mm256_loadu_si256((const void *)sources), v);
}

#define HAS_VEC_PAIR
typedef __m512 vec_pair;
INLINE vec_pair vec_pair_load(const real *low, const real *high) {
  __m512d first = _mm512_castpd256_pd512((__m256d)vec_load(low));
  return (vec_pair)_mm512_insertf64x4(first, (__m256d)vec_load(high), 1);
}
INLINE void vec_pair_store(real *low, real *high, vec_pair v) {
  _mm256_storeu_ps(low, _mm512_castps512_ps256(v));
  _mm256_storeu_ps(high, (vec)_mm512_extractf64x4_pd((__m512d)v, 1));
}
#else
INLINE vec vec_gather(const real *const *p) {
  return (vec){*p[0], *p[1], *p[2], *p[3], *p[4], *p[5], *p[6], *p[7]};
}
#endif

INLINE void vec_store(real *p, vec v) { memcpy(p, &v, sizeof v); }
INLINE vec vec_add(vec a, vec b) { return a + b; }
INLINE vec vec_mul(vec a, vec b) { return a * b; }
INLINE vec vec_fma(vec a, vec b, vec c) { return a * b + c; }
INLINE vec vec_skip_padding(vec x, vec values) {
  return (vec)((lane_bits)x & ((lane_bits)values != INT32_MIN));
}
INLINE void vec_scatter(real *const *p, vec v) {
  UNROLLED for (int lane = LANES - 1; lane >= 0; lane--) { *p[lane] = v[lane]; }
}
INLINE real vec_sum(vec v) {
  return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]));
}

#ifdef __AVX2__
INLINE bool vec_any_nan(vec a, vec b) {
  return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_UNORD_Q)) != 0;
}
INLINE void vec_stream(real *p, vec v) { _mm256_stream_ps(p, v); }
INLINE void stream_fence(void) { _mm_sfence(); }
#else
/* Opposite infinities also give NaN here, which only costs a masked run. */
INLINE bool vec_any_nan(vec a, vec b) { return isnan(vec_sum(a + b)); }
INLINE void vec_stream(real *p, vec v) { vec_store(p, v); }
INLINE void stream_fence(void) {}
#endif
