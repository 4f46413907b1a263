/* Stands in for immintrin.h, so that the AVX-512 kernels run on a CPU that has only AVX2. SIMDe
 * emulates the intrinsics, and the two that its release 0.7.4 lacks are made of halves here. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#define _mm512_cvtps_pd(v)                                                                         \
  _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_cvtps_pd(_mm256_castps256_ps128(v))),           \
                     _mm256_cvtps_pd(_mm256_extractf128_ps(v, 1)), 1)

/* It faults on an address that the real instruction would refuse. */
#define _mm512_stream_pd(p, v)                                                                     \
  ((uintptr_t)(p) % sizeof(__m512d) == 0 ? _mm512_storeu_pd(p, v) : __builtin_trap())
