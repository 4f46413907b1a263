/* Picks the sweep for an instruction set. This file is built with the platform's baseline flags. */
#include "../include/sparsetune.h"

typedef int32_t sweeper(const struct st_sweep *sweep, const int32_t *sources, int32_t count);

sweeper st_sweep_portable_double, st_sweep_neon_double, st_sweep_avx2_double,
    st_sweep_avx512_double;

static sweeper *const SWEEPERS[ST_ISA_COUNT] = {
    [ST_ISA_PORTABLE] = st_sweep_portable_double,
#if defined(__x86_64__)
    [ST_ISA_AVX2] = st_sweep_avx2_double,
    [ST_ISA_AVX512] = st_sweep_avx512_double,
#elif defined(__aarch64__)
    [ST_ISA_NEON] = st_sweep_neon_double,
#endif
};

int32_t st_sweep_from(int32_t isa, const struct st_sweep *sweep, const int32_t *sources,
                      int32_t count) {
  return SWEEPERS[isa](sweep, sources, count);
}
