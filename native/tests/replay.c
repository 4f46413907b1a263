/* Runs tasks that the Java tests send on stdin, and sends back y, the work buffer and each task's
 * dot product. Each stream and vector gets an allocation of its exact size, so the sanitizers see
 * any stray access; and as a plain program it also runs under an emulator. ReplayKernels.java
 * writes the other end. */
#include <stdio.h>
#include <stdlib.h>

#include "../include/sparsetune.h"

enum { ALIGNMENT = 64, MAX_BLOCKS = 1 << 20 };

static void *blocks[MAX_BLOCKS];
static int block_count;

/* The kernels free nothing. Holding freed blocks back, and noting who made each, only costs time.
 */
ST_API const char *__asan_default_options(void) { /* NOLINT: the sanitizer looks for this name */
  return "quarantine_size_mb=0:malloc_context_size=0";
}

static void *allocate(size_t bytes) {
  if (block_count == MAX_BLOCKS || posix_memalign(&blocks[block_count], ALIGNMENT, bytes) != 0) {
    abort();
  }
  return blocks[block_count++];
}

static void read_into(void *to, size_t bytes) {
  if (fread(to, 1, bytes, stdin) != bytes) {
    abort();
  }
}

/* Reads a length in bytes and that many bytes. */
static void *read_block(int32_t *bytes) {
  read_into(bytes, sizeof *bytes);
  void *block = allocate(*bytes);
  read_into(block, *bytes);
  return block;
}

static void read_task(struct st_task *task) {
  read_into(task, sizeof *task);
  struct st_tile *tiles = allocate(task->tile_count * sizeof *tiles);
  for (int32_t t = 0; t < task->tile_count; t++) {
    int32_t bytes = 0;
    read_into(&tiles[t], sizeof *tiles);
    tiles[t].index = read_block(&bytes);
    tiles[t].values = read_block(&bytes);
  }
  task->tiles = tiles;
}

struct request {
  int32_t isa, precision, epilogue, tasks;
  double alpha, beta;
};

static void write_from(const void *from, size_t bytes) {
  if (fwrite(from, 1, bytes, stdout) != bytes || fflush(stdout) != 0) {
    abort();
  }
}

static const size_t ENTRY_BYTES[] = {
    [ST_DOUBLE] = sizeof(double), [ST_FLOAT] = sizeof(float), [ST_COMPLEX] = 2 * sizeof(double)};

static void serve(struct request r) {
  struct st_task *tasks = allocate(r.tasks * sizeof *tasks);
  for (int32_t t = 0; t < r.tasks; t++) {
    read_task(&tasks[t]);
  }
  int32_t bytes = 0;
  int32_t y_bytes = 0;
  int32_t work_bytes = 0;
  const void *x = read_block(&bytes);
  const void *b = read_block(&bytes);
  const void *d = read_block(&bytes);
  void *y = read_block(&y_bytes);
  void *work = read_block(&work_bytes);
  double *dots = allocate(r.tasks * sizeof *dots);
  for (int32_t t = 0; t < r.tasks; t++) {
    void *sums = allocate(tasks[t].rows * ENTRY_BYTES[r.precision]);
    struct st_worker worker = {r.isa, r.precision, work, sums, NULL};
    dots[t] = st_run_task(&tasks[t], &worker, r.epilogue, r.alpha, r.beta, x, 0, y, 0, b, d);
  }
  write_from(y, y_bytes);
  write_from(work, work_bytes);
  write_from(dots, r.tasks * sizeof *dots);
  while (block_count > 0) {
    free(blocks[--block_count]);
  }
}

int main(void) {
  struct request r;
  while (fread(&r, sizeof r, 1, stdin) == 1 && st_supports(r.isa)) {
    serve(r);
  }
  return feof(stdin) ? EXIT_SUCCESS : EXIT_FAILURE;
}
