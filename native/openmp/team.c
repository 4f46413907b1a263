/* Runs tasks on an OpenMP team, for the published remedies and the baseline. It guards the host
 * program from two habits of the OpenMP runtime: ending the process when it cannot make a thread,
 * and pinning the thread that leads a team. */
#define _GNU_SOURCE /* NOLINT: asks for sched_getaffinity */
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stddef.h>

#include "../include/sparsetune.h"

enum { MAX_THREADS = 4096, SPARE_THREADS = 2 };

static void *wait_for(void *gate) {
  pthread_mutex_lock(gate);
  pthread_mutex_unlock(gate);
  return NULL;
}

static bool can_make_threads(int32_t count) {
  pthread_t made[MAX_THREADS + SPARE_THREADS];
  pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  int32_t started = 0;
  pthread_mutex_lock(&gate);
  while (started < count && pthread_create(&made[started], NULL, wait_for, &gate) == 0) {
    started++;
  }
  pthread_mutex_unlock(&gate);
  for (int32_t t = 0; t < started; t++) {
    pthread_join(made[t], NULL);
  }
  return started == count;
}

int32_t st_run_team(const void *run_task, const struct st_task *tasks, int32_t count,
                    int32_t schedule, const struct st_worker *workers, int32_t threads,
                    double alpha, double beta, const void *x, int64_t x_offset, void *y,
                    int64_t y_offset) {
  /* The runtime keeps the threads of each leader's last team, and makes those that it lacks. */
  static _Thread_local int32_t last_team = 1;
  if (threads > last_team && !can_make_threads(threads - last_team + SPARE_THREADS)) {
    return 0;
  }
  last_team = threads;
#ifdef __linux__
  cpu_set_t allowed[MAX_THREADS / CPU_SETSIZE];
  bool pins = omp_get_num_places() > 0 && sched_getaffinity(0, sizeof allowed, allowed) == 0;
#endif

  __typeof__(st_run_task) *run = run_task;
  omp_set_schedule((omp_sched_t)schedule, 0);
#pragma omp parallel for schedule(runtime) num_threads(threads)
  for (int32_t t = 0; t < count; t++) {
    run(&tasks[t], &workers[omp_get_thread_num()], 0, alpha, beta, x, x_offset, y, y_offset, NULL,
        NULL);
  }

#ifdef __linux__
  if (pins) {
    sched_setaffinity(0, sizeof allowed, allowed);
  }
#endif
  return 1;
}
