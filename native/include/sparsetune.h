/* The whole C interface, and the only input of jextract. It uses no plain `long`, so one set of
 * bindings serves every 64-bit platform. Java checks all arguments; nothing is checked here.
 * docs/layouts.md describes the streams. */
#ifndef SPARSETUNE_H
#define SPARSETUNE_H

#include <stdint.h>

#ifdef _WIN32
#define ST_API __declspec(dllexport)
#else
#define ST_API __attribute__((visibility("default")))
#endif

enum { ST_ABI_VERSION = 2 };

/* FLOATS is the single-precision build, for AVX2 or NEON: all its vectors and values are floats. */
enum st_isa { ST_ISA_PORTABLE, ST_ISA_NEON, ST_ISA_AVX2, ST_ISA_AVX512, ST_ISA_FLOATS };

enum st_layout {
  ST_LAYOUT_CSR,
  ST_LAYOUT_SORTED_SLICES,
  ST_LAYOUT_SLICES,
  ST_LAYOUT_LONG_ROWS,
  ST_LAYOUT_DIAGONALS,
  ST_LAYOUT_COLUMNS,
  ST_LAYOUT_RUNS,
  ST_LAYOUT_STENCILS,
  ST_LAYOUT_BLOCKS,
  ST_LAYOUT_MIRRORED_DIAGONALS,
  ST_LAYOUT_PACK,
  ST_LAYOUT_IN_PLACE
};

enum st_index_code { ST_INDEX_U16, ST_INDEX_I32, ST_INDEX_I64, ST_INDEX_DELTA8, ST_INDEX_DELTA16 };

enum st_value_code { ST_VALUE_F64, ST_VALUE_F32, ST_VALUE_DICTIONARY, ST_VALUE_CONSTANT };

enum st_flag {
  ST_FLAG_ADD = 1,       /* add to the output in place of setting it */
  ST_FLAG_FROM_WORK = 2, /* read the work buffer in place of x */
  ST_FLAG_PREFETCH = 4,  /* CSR: prefetch x; other layouts: prefetch the streams */
  ST_FLAG_UNROLL = 8     /* CSR: use SIMD along each row */
};



enum st_schedule { ST_SCHEDULE_STATIC, ST_SCHEDULE_DYNAMIC, ST_SCHEDULE_GUIDED, ST_SCHEDULE_AUTO };

/* Some entries of a few neighbouring rows, in one layout. */
struct st_tile {
  int32_t layout;
  int32_t index_code;
  int32_t value_code;
  int32_t flags;
  int32_t count;  /* rows, slices, block rows, strips or runs */
  int32_t row;    /* added to each row in the stream; counted from the task's first row */
  int32_t column; /* added to each column in the stream */
  int32_t warm;   /* entries of x, from `column`, to read in order before they are gathered */
  int32_t block;  /* BLOCKS: the side of a block. CSR: how many entries ahead to prefetch */
  int32_t codes;  /* DICTIONARY, CONSTANT: where in `index` the value codes start */
  const void *index;
  const void *values; /* followed by at least 8 readable bytes */
};

/* Tiles that run in order on one thread and together write one range of the output. */
struct st_task {
  const struct st_tile *tiles;
  int32_t tile_count;
  int32_t row;
  int32_t rows;
  int32_t to_work; /* write plain sums to the work buffer in place of y */
};

ST_API int32_t st_abi_version(void);

/* Whether this build has the instruction set, and both CPU and operating system support it. */
ST_API int32_t st_supports(int32_t isa);

/* y = alpha A x + beta y on the task's rows. Offsets count doubles. Unless alpha is 1 and beta is
 * 0, `sums` needs room for the task's rows. */
ST_API void st_run_task(int32_t isa, const struct st_task *task, double alpha, const double *x,
                        int64_t x_offset, double beta, double *y, int64_t y_offset, double *work,
                        double *sums);

/* Runs `count` tasks on an OpenMP team. Thread t uses `sums + t * sums_stride`. */
ST_API void st_run_team(int32_t isa, const struct st_task *tasks, int32_t count, int32_t schedule,
                        int32_t threads, double alpha, const double *x, int64_t x_offset,
                        double beta, double *y, int64_t y_offset, double *work, double *sums,
                        int64_t sums_stride);

/* Sets `rows` rows of Y = A X, for `count` interleaved vectors. `matrix` holds the addresses of the
 * first row's pointer, columns and values (0 if all are 1). X is prefetched `ahead` entries ahead,
 * unless that is 0, and the matrix if it is `streamed`. */
ST_API void st_run_many(int32_t isa, const int64_t *matrix, int32_t rows, int32_t count,
                        int32_t ahead, int32_t streamed, const double *x, double *y, int64_t y_offset);

/* Untouched, page-aligned memory, or null. With `huge` it lies on huge pages where the system grants
 * them, and without it never does. Java owns it and must hand it to st_release. */
ST_API void *st_reserve(int64_t bytes, int32_t huge);
ST_API void st_release(void *memory, int64_t bytes);

/* Reads `count` entries, a multiple of 32, as fast as it can and returns their sum. */
ST_API double st_probe_read(int32_t isa, const double *memory, int64_t count);

/* Follows i = next[i] from 0 for `hops` hops and returns where it ends. */
ST_API int64_t st_probe_chase(const int64_t *next, int64_t hops);

enum { ST_LOOK_AHEAD = 1024, ST_PLAIN_STREAMS = 128, ST_SWEEP_LANES = 8 };

/* RandomAccess: applies the `steps` updates that follow each of `queues` words of the stream, each
 * prefetched `length` steps ahead. There are at most ST_LOOK_AHEAD queues. */
ST_API void st_update_table(int64_t *table, int64_t mask, const int64_t *starts, int32_t queues,
                            int32_t length, int64_t steps);

/* The same as the specification's OpenMP loop has it. It advances ST_PLAIN_STREAMS words. */
ST_API void st_update_plainly(int64_t *table, int64_t mask, int64_t *words, int64_t steps,
                              int32_t threads);

/* A graph, and one thread's arrays for its betweenness. Lengths are for each vertex. */
struct st_sweep {
  const int32_t *out_start;
  const int32_t *out_neighbours;
  const int32_t *in_start;
  const int32_t *in_neighbours;
  double *counts; /* ST_SWEEP_LANES */
  uint8_t *seen;  /* one, zero between calls */
  uint8_t *marks; /* likewise */
  void *visits;   /* ST_SWEEP_LANES + 1 of 8 bytes, and one more in all */
  double *scores; /* one, added to */
  int32_t vertices;
  int32_t ahead; /* how many lines to prefetch ahead, or 0 */
  int32_t pulls; /* whether large levels may be pulled in place of pushed */
};

/* Adds the dependencies of up to ST_SWEEP_LANES distinct sources to the scores. Returns 0, and adds
 * nothing, if there are too many paths for a double to count. */
ST_API int32_t st_sweep_from(int32_t isa, const struct st_sweep *sweep, const int32_t *sources,
                             int32_t count);

#endif
