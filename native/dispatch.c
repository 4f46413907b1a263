/* Picks the kernels for an instruction set and a precision. This file is built with the platform's
 * baseline flags, so it runs on any CPU. */
#include "kernel_table.h"

static const struct st_kernel_table *const TABLES[ST_ISA_COUNT][ST_PRECISION_COUNT] = {
    [ST_ISA_PORTABLE] = {&st_table_portable_double, &st_table_portable_float},
#if defined(__x86_64__)
    [ST_ISA_AVX2] = {&st_table_avx2_double, &st_table_avx2_float},
    [ST_ISA_AVX512] = {&st_table_avx512_double, &st_table_avx512_float},
#elif defined(__aarch64__)
    [ST_ISA_NEON] = {&st_table_neon_double, &st_table_neon_float},
#endif
};

const int32_t st_abi_version = ST_ABI_VERSION;

const char st_kernel_names[ST_KERNEL_NAMES_BYTES] =
#define KERNEL(name) #name " "
#include "kernels/list.h"
#undef KERNEL
    ;

int32_t st_supports(int32_t isa) {
#if defined(__x86_64__)
  /* The builtin also checks that the operating system saves the wide registers. */
  int32_t avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (isa == ST_ISA_AVX2) {
    return avx2;
  }
  if (isa == ST_ISA_AVX512) {
    return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl");
  }
#endif
  return isa >= 0 && isa < ST_ISA_COUNT && TABLES[isa][ST_DOUBLE] != 0;
}

double st_run_task(const struct st_task *task, const struct st_worker *worker, int32_t epilogue,
                   double alpha, double beta, const void *x, int64_t x_offset, void *y,
                   int64_t y_offset, const void *b, const void *d) {
  /* Java may give a null vector and its address as the offset, so these sums are not of pointers.
   */
  void *own_y = (void *)((uintptr_t)y + y_offset);             /* NOLINT(*-int-to-ptr) */
  const void *own_x = (const void *)((uintptr_t)x + x_offset); /* NOLINT(*-int-to-ptr) */
  struct st_operands operands = {
      epilogue, alpha, beta, own_x, own_y, (epilogue & ST_EPILOGUE_B) ? b : own_y, d};
  return TABLES[worker->isa][worker->precision]->run_task(task, worker, &operands);
}

void st_run_many(int32_t isa, int32_t precision, const int64_t *matrix, int32_t from, int32_t to,
                 int32_t count, int32_t ahead, int32_t streamed, const void *x, void *y) {
  TABLES[isa][precision]->run_many(matrix, from, to, count, ahead, streamed, x, y);
}

void st_run_chunk(int32_t isa, int32_t precision, const struct st_chunk *chunk, const void *plus,
                  const void *minus, const void *x, void *y) {
  TABLES[isa][precision]->run_chunk(chunk, plus, minus, x, y);
}

void st_run_chunk_wide(int32_t isa, int32_t precision, const struct st_chunk *chunk,
                       const void *plus, const void *minus, const void *x, void *y) {
  TABLES[isa][precision]->run_chunk_wide(chunk, plus, minus, x, y);
}

void st_run_chunk_transposed(int32_t isa, int32_t precision, const struct st_chunk *chunk,
                             void *x) {
  TABLES[isa][precision]->run_chunk_transposed(chunk, x);
}

void st_tile_gram(int32_t isa, const double *a, int32_t a_count, const double *b, int32_t b_count,
                  int64_t ahead, double *sums) {
  TABLES[isa][ST_DOUBLE]->gram(a, a_count, b, b_count, ahead, sums);
}

void st_tile_combine(int32_t isa, const double *a, int32_t a_count, const double *weights,
                     int32_t adds, int64_t ahead, double *y, int32_t y_count) {
  TABLES[isa][ST_DOUBLE]->combine(a, a_count, weights, adds, ahead, y, y_count);
}

double st_probe_read(int32_t isa, const double *memory, int64_t count) {
  return TABLES[isa][ST_DOUBLE]->read(memory, count);
}
