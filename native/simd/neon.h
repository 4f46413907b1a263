/* SIMD primitives for AArch64 NEON. simd.h states what each one does. */
#include <arm_neon.h>

enum { LANES = 2 };
typedef float64x2_t vec;

INLINE vec vec_splat(real v) { return vdupq_n_f64(v); }
INLINE vec vec_load(const real *p) { return vld1q_f64(p); }
INLINE vec vec_load_narrow(const float *p) { return vcvt_f64_f32(vld1_f32(p)); }
INLINE vec vec_gather(const real *const *p) { return vcombine_f64(vld1_f64(p[0]), vld1_f64(p[1])); }
INLINE void vec_store(real *p, vec v) { vst1q_f64(p, v); }
INLINE void vec_stream(real *p, vec v) { vst1q_f64(p, v); }
INLINE vec vec_add(vec a, vec b) { return vaddq_f64(a, b); }
INLINE vec vec_mul(vec a, vec b) { return vmulq_f64(a, b); }
INLINE vec vec_fma(vec a, vec b, vec c) { return vfmaq_f64(c, a, b); }
INLINE vec vec_skip_padding(vec x, vec values) {
  uint64x2_t padding = vceqq_s64(vreinterpretq_s64_f64(values), vdupq_n_s64(INT64_MIN));
  return vreinterpretq_f64_u64(vbicq_u64(vreinterpretq_u64_f64(x), padding));
}
/* FMAX passes a NaN on. */
INLINE bool vec_any_nan(vec a, vec b) { return isnan(vmaxvq_f64(vmaxq_f64(a, b))); }
INLINE void vec_scatter(real *const *p, vec v) {
  vst1q_lane_f64(p[1], v, 1);
  vst1q_lane_f64(p[0], v, 0);
}
INLINE real vec_sum(vec v) { return vaddvq_f64(v); }
INLINE void stream_fence(void) {}
INLINE vec vec_div(vec a, vec b) { return vdivq_f64(a, b); }
INLINE vec vec_keep(vec v, unsigned lanes) {
  uint64x2_t kept = vtstq_u64(vdupq_n_u64(lanes), (uint64x2_t){1, 2});
  return vreinterpretq_f64_u64(vandq_u64(vreinterpretq_u64_f64(v), kept));
}
