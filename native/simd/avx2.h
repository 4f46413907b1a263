/* SIMD primitives for AVX2 with FMA. simd.h states what each one does. */
#if !defined(__AVX2__) || !defined(__FMA__)
#error "compile with -mavx2 -mfma"
#endif
#include "x86.h"

enum { LANES = 4 };
typedef __m256d vec;

INLINE vec vec_splat(real v) { return _mm256_set1_pd(v); }
INLINE vec vec_load(const real *p) { return _mm256_loadu_pd(p); }
INLINE vec vec_load_narrow(const float *p) { return _mm256_cvtps_pd(_mm_loadu_ps(p)); }
/* Scalar loads: the gather instruction is half as fast on AMD, and on Intel with its Downfall
 * microcode. */
INLINE vec vec_gather(const real *const *p) {
  __m128d low = _mm_loadh_pd(_mm_load_sd(p[0]), p[1]);
  __m128d high = _mm_loadh_pd(_mm_load_sd(p[2]), p[3]);
  return _mm256_insertf128_pd(_mm256_castpd128_pd256(low), high, 1);
}
INLINE void vec_store(real *p, vec v) { _mm256_storeu_pd(p, v); }
INLINE void vec_stream(real *p, vec v) { _mm256_stream_pd(p, v); }
INLINE vec vec_add(vec a, vec b) { return _mm256_add_pd(a, b); }
INLINE vec vec_mul(vec a, vec b) { return _mm256_mul_pd(a, b); }
INLINE vec vec_fma(vec a, vec b, vec c) { return _mm256_fmadd_pd(a, b, c); }
INLINE vec vec_skip_padding(vec x, vec values) {
  __m256i padding = _mm256_cmpeq_epi64(_mm256_castpd_si256(values), _mm256_set1_epi64x(INT64_MIN));
  return _mm256_andnot_pd(_mm256_castsi256_pd(padding), x);
}
INLINE bool vec_any_nan(vec a, vec b) {
  return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_UNORD_Q)) != 0;
}
INLINE void vec_scatter(real *const *p, vec v) { scatter4(p, v); }
INLINE real vec_sum(vec v) { return sum4(v); }
INLINE vec vec_div(vec a, vec b) { return _mm256_div_pd(a, b); }
INLINE vec vec_keep(vec v, unsigned lanes) {
  __m256i signs = _mm256_sllv_epi64(_mm256_set1_epi64x(lanes), _mm256_set_epi64x(60, 61, 62, 63));
  return _mm256_blendv_pd(_mm256_setzero_pd(), v, _mm256_castsi256_pd(signs));
}
