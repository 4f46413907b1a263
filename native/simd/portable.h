/* The primitives in plain C, one lane wide. simd.h states what each one does. */
enum { LANES = 1 };
typedef real vec;

INLINE vec vec_splat(real v) { return v; }
INLINE vec vec_load(const real *p) { return *p; }
INLINE vec vec_load_narrow(const float *p) { return *p; }
INLINE vec vec_gather(const real *const *p) { return *p[0]; }
INLINE void vec_store(real *p, vec v) { *p = v; }
INLINE void vec_stream(real *p, vec v) { *p = v; }
INLINE vec vec_add(vec a, vec b) { return a + b; }
INLINE vec vec_mul(vec a, vec b) { return a * b; }
INLINE vec vec_fma(vec a, vec b, vec c) { return a * b + c; }
INLINE vec vec_skip_padding(vec x, vec values) { return values == 0 && signbit(values) ? 0 : x; }
INLINE bool vec_any_nan(vec a, vec b) { return isunordered(a, b); }
INLINE void vec_scatter(real *const *p, vec v) { *p[0] = v; }
INLINE real vec_sum(vec v) { return v; }
INLINE void stream_fence(void) {}
INLINE vec vec_div(vec a, vec b) { return a / b; }
INLINE vec vec_keep(vec v, unsigned lanes) { return (lanes & 1) ? v : 0; }
