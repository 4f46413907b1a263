/* Runs a task's tiles, and then its epilogue. */
#include "epilogue.h"

static st_kernel *const KERNELS[] = {
#define KERNEL(name) PER_BUILD(name),
#if ST_IS_COMPLEX
#define REAL_KERNEL(name) NULL,
#else
#define REAL_KERNEL KERNEL
#endif
#include "list.h"
};

/* Lines that arrive in order cost a fraction of those that a gather misses one by one. These are
 * loads, since Zen drops prefetches that come in a burst. */
static void warm(const scalar *x, ptrdiff_t count) {
  for (ptrdiff_t i = 0; i < count; i += LINE_BYTES / sizeof(scalar)) {
    (void)*(const volatile real *)(x + i);
  }
}

static void run_tiles(const struct st_task *task, const scalar *x, const scalar *work,
                      scalar *out) {
  for (int32_t t = 0; t < task->tile_count; t++) {
    const struct st_tile *tile = &task->tiles[t];
    const scalar *source = ((tile->flags & ST_FLAG_FROM_WORK) ? work : x) + tile->column;
    warm(source, tile->warm);
    KERNELS[tile->kernel](tile, source, out + tile->row);
  }
}

double PER_BUILD(run_task) RUN_TASK_PARAMETERS {
  bool wide = sizeof(real) < sizeof(double) && (o->epilogue & ST_EPILOGUE_DOUBLES);
  const scalar *x = wide ? worker->rounded_x : o->x;
  if (task->to_work) {
    run_tiles(task, x, worker->work, (scalar *)worker->work + task->row);
    return 0;
  }
  bool direct = o->alpha == 1 && o->beta == 0 && (o->epilogue & ~ST_EPILOGUE_DOT) == 0;
  run_tiles(task, x, worker->work, direct ? (scalar *)o->y + task->row : worker->sums);
  const real *sums = direct ? NULL : worker->sums;
  ptrdiff_t parts = ST_IS_COMPLEX ? 2 : 1;
  return wide ? run_epilogue(true, o, sums, parts * task->row, parts * task->rows)
              : run_epilogue(false, o, sums, parts * task->row, parts * task->rows);
}
