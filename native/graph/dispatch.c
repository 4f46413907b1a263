/* Picks the searches for an instruction set. This file is built with the platform's baseline flags.
 */
#include "../include/sparsetune.h"

typedef double sweeper(const struct st_graph *graph, const struct st_sweep *sweep,
                       const struct st_tally *tallies, const int32_t *sources,
                       const double *weights, int32_t count);
typedef int32_t searcher(const struct st_graph *graph, const struct st_search *search,
                         const struct st_tally *tallies, int32_t source, double weight);

sweeper st_sweep_portable_double, st_sweep_neon_double, st_sweep_avx2_double,
    st_sweep_avx512_double;
searcher st_search_portable_double, st_search_neon_double, st_search_avx2_double,
    st_search_avx512_double;

static const struct {
  sweeper *sweep;
  searcher *search;
} KERNELS[ST_ISA_COUNT] = {
    [ST_ISA_PORTABLE] = {st_sweep_portable_double, st_search_portable_double},
#if defined(__x86_64__)
    [ST_ISA_AVX2] = {st_sweep_avx2_double, st_search_avx2_double},
    [ST_ISA_AVX512] = {st_sweep_avx512_double, st_search_avx512_double},
#elif defined(__aarch64__)
    [ST_ISA_NEON] = {st_sweep_neon_double, st_search_neon_double},
#endif
};

double st_sweep_from(int32_t isa, const struct st_graph *graph, const struct st_sweep *sweep,
                     const struct st_tally *tallies, const int32_t *sources, const double *weights,
                     int32_t count) {
  return KERNELS[isa].sweep(graph, sweep, tallies, sources, weights, count);
}

int32_t st_search_from(int32_t isa, const struct st_graph *graph, const struct st_search *search,
                       const struct st_tally *tallies, int32_t source, double weight) {
  return KERNELS[isa].search(graph, search, tallies, source, weight);
}
