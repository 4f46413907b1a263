/* Picks an instruction set's kernels and runs them alone or on an OpenMP team. Built with the
 * platform's baseline flags, so it runs on any CPU. */
#include <omp.h>

#include "isa_table.h"

static const struct st_isa_table *const TABLES[ST_ISA_FLOATS + 1] = {
    [ST_ISA_PORTABLE] = &st_table_portable,
#if defined(__x86_64__)
    [ST_ISA_AVX2] = &st_table_avx2,
    [ST_ISA_AVX512] = &st_table_avx512,
    [ST_ISA_FLOATS] = &st_table_floats,
#elif defined(__aarch64__)
    [ST_ISA_NEON] = &st_table_neon,
    [ST_ISA_FLOATS] = &st_table_floats,
#endif
};

int32_t st_abi_version(void) { return ST_ABI_VERSION; }

int32_t st_supports(int32_t isa) {
#if defined(__x86_64__)
  /* The builtin also checks that the operating system saves the wide registers. */
  int32_t avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (isa == ST_ISA_AVX2 || isa == ST_ISA_FLOATS) {
    return avx2;
  }
  if (isa == ST_ISA_AVX512) {
    return avx2 && __builtin_cpu_supports("avx512f");
  }
#endif
  return isa >= 0 && isa <= ST_ISA_FLOATS && TABLES[isa] != 0;
}

void st_run_task(int32_t isa, const struct st_task *task, double alpha, const double *x,
                 int64_t x_offset, double beta, double *y, int64_t y_offset, double *work,
                 double *sums) {
  TABLES[isa]->run_task(task, alpha, x + x_offset, beta, y + y_offset, work, sums);
}

void st_run_team(int32_t isa, const struct st_task *tasks, int32_t count, int32_t schedule,
                 int32_t threads, double alpha, const double *x, int64_t x_offset, double beta,
                 double *y, int64_t y_offset, double *work, double *sums, int64_t sums_stride) {
  static const omp_sched_t KINDS[] = {
      [ST_SCHEDULE_STATIC] = omp_sched_static,
      [ST_SCHEDULE_DYNAMIC] = omp_sched_dynamic,
      [ST_SCHEDULE_GUIDED] = omp_sched_guided,
      [ST_SCHEDULE_AUTO] = omp_sched_auto,
  };
  omp_set_schedule(KINDS[schedule], 0);
#pragma omp parallel for schedule(runtime) num_threads(threads)
  for (int32_t t = 0; t < count; t++) {
    st_run_task(isa, &tasks[t], alpha, x, x_offset, beta, y, y_offset, work,
                sums + omp_get_thread_num() * sums_stride);
  }
}

void st_run_many(int32_t isa, const int64_t *matrix, int32_t rows, int32_t count, int32_t ahead,
                 int32_t streamed, const double *x, double *y, int64_t y_offset) {
  TABLES[isa]->run_many(matrix, rows, count, ahead, streamed, x, y + y_offset);
}

double st_probe_read(int32_t isa, const double *memory, int64_t count) {
  return TABLES[isa]->read(memory, count);
}

int32_t st_sweep_from(int32_t isa, const struct st_sweep *sweep, const int32_t *sources,
                      int32_t count) {
  static st_sweeper *const SWEEPERS[] = {
    [ST_ISA_PORTABLE] = st_sweep_portable,
#if defined(__x86_64__)
    [ST_ISA_AVX2] = st_sweep_avx2,
    [ST_ISA_AVX512] = st_sweep_avx512,
#elif defined(__aarch64__)
    [ST_ISA_NEON] = st_sweep_neon,
#endif
  };
  return SWEEPERS[isa](sweep, sources, count);
}
