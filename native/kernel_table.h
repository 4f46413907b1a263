/* The entry points that the kernels have for each instruction set and precision. */
#ifndef ST_KERNEL_TABLE_H
#define ST_KERNEL_TABLE_H

#include "include/sparsetune.h"

/* The operands of one multiply. Each vector points at its entry 0. */
struct st_operands {
  int32_t epilogue;
  double alpha;
  double beta;
  const void *x;
  void *y;
  const void *b;
  const void *d;
};

typedef void st_many_kernel(const int64_t *matrix, int32_t from, int32_t to, int32_t count,
                            int32_t ahead, int32_t streamed, const void *x, void *y);

typedef void st_chunk_kernel(const struct st_chunk *chunk, const void *plus, const void *minus,
                             const void *x, void *y);

typedef void st_transposed_chunk_kernel(const struct st_chunk *chunk, void *x);

typedef void st_gram_kernel(const void *a, int32_t a_count, const void *b, int32_t b_count,
                            int64_t ahead, void *sums);

typedef void st_combine_kernel(const void *a, int32_t a_count, const void *weights, int32_t adds,
                               int64_t ahead, void *y, int32_t y_count);

struct st_kernel_table {
  double (*run_task)(const struct st_task *task, const struct st_worker *worker,
                     const struct st_operands *operands);
  st_many_kernel *run_many;
  st_chunk_kernel *run_chunk;
  st_chunk_kernel *run_chunk_wide;
  st_transposed_chunk_kernel *run_chunk_transposed;
  st_gram_kernel *gram;
  st_combine_kernel *combine;
  double (*read)(const void *memory, int64_t count);
};

extern const struct st_kernel_table st_table_portable_double, st_table_portable_float,
    st_table_neon_double, st_table_neon_float, st_table_avx2_double, st_table_avx2_float,
    st_table_avx512_double, st_table_avx512_float;

#endif
