/* SIMD primitives for AVX-512F. simd.h states what each one does. */
#ifdef ST_EMULATE_AVX512 /* lets the tests run this header on any x86 CPU */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#define _mm512_stream_pd _mm512_store_pd
#undef _mm512_cvtps_pd
#define _mm512_cvtps_pd(v)                                                                         \
  vec_join(_mm256_cvtps_pd(_mm256_castps256_ps128(v)), _mm256_cvtps_pd(_mm256_extractf128_ps(v, 1)))
#elif !defined(__AVX512F__)
#error "compile with -mavx512f"
#endif
#include "x86.h"

/* Zen 5 has load ports to spare, and ran slower with packed indices. */
enum { LANES = 8, PACKED_INDICES = 0 };
typedef __m512d vec;

INLINE vec vec_join(__m256d low, __m256d high) {
  return _mm512_insertf64x4(_mm512_castpd256_pd512(low), high, 1);
}
INLINE vec vec_splat(real v) { return _mm512_set1_pd(v); }
INLINE vec vec_load(const real *p) { return _mm512_loadu_pd(p); }
INLINE vec vec_load_f32(const float *p) { return _mm512_cvtps_pd(_mm256_loadu_ps(p)); }
INLINE vec vec_gather(const real *const *p) { return vec_join(gather4(p), gather4(p + 4)); }
INLINE void vec_store(real *p, vec v) { _mm512_storeu_pd(p, v); }
INLINE void vec_stream(real *p, vec v) { _mm512_stream_pd(p, v); }
INLINE vec vec_add(vec a, vec b) { return _mm512_add_pd(a, b); }
INLINE vec vec_fma(vec a, vec b, vec c) { return _mm512_fmadd_pd(a, b, c); }
INLINE vec vec_skip_padding(vec x, vec values) {
  __m512i padding = _mm512_set1_epi64(INT64_MIN);
  __mmask8 stored = (__mmask8)~_mm512_cmpeq_epi64_mask(_mm512_castpd_si512(values), padding);
  return _mm512_maskz_mov_pd(stored, x);
}
INLINE bool vec_any_nan(vec a, vec b) { return _mm512_cmp_pd_mask(a, b, _CMP_UNORD_Q) != 0; }
INLINE void vec_scatter(real *const *p, vec v) {
  scatter4(p + 4, _mm512_extractf64x4_pd(v, 1));
  scatter4(p, _mm512_castpd512_pd256(v));
}
INLINE real vec_sum(vec v) {
  return sum4(_mm256_add_pd(_mm512_castpd512_pd256(v), _mm512_extractf64x4_pd(v, 1)));
}
