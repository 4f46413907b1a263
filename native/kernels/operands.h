/* What st_run_task hands to its builds. */
#ifndef ST_OPERANDS_H
#define ST_OPERANDS_H

#include "../include/sparsetune.h"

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

#define RUN_TASK_PARAMETERS                                                                        \
  (const struct st_task *task, const struct st_worker *worker, const struct st_operands *o)

#endif
