/* Runs a task's tiles, then applies alpha and beta. */
#include "../probes/read.h"
#include "kernels.h"

static st_kernel *const KERNELS[] = {
    [ST_LAYOUT_CSR] = PER_ISA(csr),
    [ST_LAYOUT_SORTED_SLICES] = PER_ISA(sorted_slices),
    [ST_LAYOUT_SLICES] = PER_ISA(slices),
    [ST_LAYOUT_LONG_ROWS] = PER_ISA(long_rows),
    [ST_LAYOUT_DIAGONALS] = PER_ISA(diagonals),
    [ST_LAYOUT_COLUMNS] = PER_ISA(columns),
    [ST_LAYOUT_RUNS] = PER_ISA(runs),
    [ST_LAYOUT_STENCILS] = PER_ISA(stencils),
    [ST_LAYOUT_BLOCKS] = PER_ISA(blocks),
    [ST_LAYOUT_MIRRORED_DIAGONALS] = PER_ISA(mirrored_diagonals),
    [ST_LAYOUT_PACK] = PER_ISA(pack),
    [ST_LAYOUT_IN_PLACE] = PER_ISA(in_place),
};

/* Lines that arrive in order cost a fraction of those that a gather misses one by one. These are
 * loads, since Zen drops prefetches that come in a burst. */
static void warm(const real *x, ptrdiff_t count) {
  for (ptrdiff_t i = 0; i < count; i += LINE_BYTES / sizeof(real)) {
    (void)((const volatile real *)x)[i];
  }
}

static void scale_into(real *restrict y, real alpha, const real *restrict sums, real beta,
                       ptrdiff_t rows) {
  if (beta == 0) {
    for (ptrdiff_t i = 0; i < rows; i++) {
      y[i] = alpha * sums[i];
    }
  } else {
    for (ptrdiff_t i = 0; i < rows; i++) {
      y[i] = alpha * sums[i] + beta * y[i];
    }
  }
}

static void run_task(const struct st_task *task, double alpha, const void *x, double beta, void *y,
                     void *work, void *sums) {
  bool scaled = !task->to_work && (alpha != 1 || beta != 0);
  real *out = scaled ? sums : (real *)(task->to_work ? work : y) + task->row;
  for (int32_t t = 0; t < task->tile_count; t++) {
    const struct st_tile *tile = &task->tiles[t];
    const real *source =
        (const real *)((tile->flags & ST_FLAG_FROM_WORK) ? work : x) + tile->column;
    warm(source, tile->warm);
    KERNELS[tile->layout](tile, source, out + tile->row);
  }
  if (scaled) {
    scale_into((real *)y + task->row, (real)alpha, sums, (real)beta, task->rows);
  }
}

const struct st_isa_table PER_ISA(table) = {run_task, PER_ISA(many), probe_read};
