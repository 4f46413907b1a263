/* SIMD primitives for AVX-512F. simd.h states what each one does. */
#if !defined(__AVX512F__) && !defined(ST_EMULATE_AVX512)
#error "compile with -mavx512f"
#endif
#include "x86.h"

enum { LANES = 8 };
typedef __m512d vec;

INLINE vec vec_splat(real v) { return _mm512_set1_pd(v); }
INLINE vec vec_load(const real *p) { return _mm512_loadu_pd(p); }
INLINE vec vec_load_narrow(const float *p) { return _mm512_cvtps_pd(_mm256_loadu_ps(p)); }
/* Masked broadcasts need no shuffle port. On Zen 5 they are 30% quicker than the gather
 * instruction, which Intel's Downfall microcode also slows. GCC would split the intrinsic's load.
 */
INLINE __m256d gather4(const real *const *p) {
  __m256d v = _mm256_set1_pd(*p[0]);
  UNROLLED for (int lane = 1; lane < LANES / 2; lane++) {
#ifdef ST_EMULATE_AVX512
    v = _mm256_mask_mov_pd(v, 1 << lane, _mm256_set1_pd(*p[lane]));
#else
    __asm__("vbroadcastsd %1, %0%{%2%}" : "+v"(v) : "m"(*p[lane]), "Yk"((__mmask8)(1 << lane)));
#endif
  }
  return v;
}

/* Zen 4 takes twice as long to broadcast to eight lanes as to four, so halves save it a quarter. */
INLINE vec vec_gather(const real *const *p) {
  return _mm512_insertf64x4(_mm512_castpd256_pd512(gather4(p)), gather4(p + LANES / 2), 1);
}

INLINE void vec_store(real *p, vec v) { _mm512_storeu_pd(p, v); }
INLINE void vec_stream(real *p, vec v) { _mm512_stream_pd(p, v); }
INLINE vec vec_add(vec a, vec b) { return _mm512_add_pd(a, b); }
INLINE vec vec_mul(vec a, vec b) { return _mm512_mul_pd(a, b); }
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
INLINE vec vec_div(vec a, vec b) { return _mm512_div_pd(a, b); }
INLINE vec vec_keep(vec v, unsigned lanes) { return _mm512_maskz_mov_pd((__mmask8)lanes, v); }
#define HAS_VEC_PICK
INLINE vec vec_pick(vec v, const int64_t *sources, unsigned lanes) {
  return _mm512_maskz_permutexvar_pd((__mmask8)lanes, _mm512_loadu_si512(sources), v);
}
