/* The entry points that each instruction set's build provides. */
#ifndef ST_ISA_TABLE_H
#define ST_ISA_TABLE_H

#include "include/sparsetune.h"

struct st_isa_table {
  /* `y` points at row 0 of the whole matrix. */
  void (*run_task)(const struct st_task *task, double alpha, const void *x, double beta, void *y,
                   void *work, void *sums);
  void (*run_many)(const int64_t *matrix, int32_t rows, int32_t count, int32_t ahead,
                   int32_t streamed, const void *x, void *y);
  double (*read)(const void *memory, int64_t count);
};

typedef int32_t st_sweeper(const struct st_sweep *sweep, const int32_t *sources, int32_t count);
st_sweeper st_sweep_portable, st_sweep_neon, st_sweep_avx2, st_sweep_avx512;

extern const struct st_isa_table st_table_portable, st_table_neon, st_table_avx2, st_table_avx512,
    st_table_floats;

#endif
