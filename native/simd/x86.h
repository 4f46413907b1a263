/* What the AVX2 and AVX-512 primitives share. */
#include <immintrin.h>

INLINE void scatter4(real *const *p, __m256d v) {
  __m128d low = _mm256_castpd256_pd128(v);
  __m128d high = _mm256_extractf128_pd(v, 1);
  _mm_storeh_pd(p[3], high);
  _mm_store_sd(p[2], high);
  _mm_storeh_pd(p[1], low);
  _mm_store_sd(p[0], low);
}

INLINE real sum4(__m256d v) {
  __m128d pair = _mm_add_pd(_mm256_castpd256_pd128(v), _mm256_extractf128_pd(v, 1));
  return _mm_cvtsd_f64(_mm_add_sd(pair, _mm_unpackhi_pd(pair, pair)));
}

INLINE void stream_fence(void) { _mm_sfence(); }
