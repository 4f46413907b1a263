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

/* ---- libsparsetune: kernels, memory and probes ---- */

enum { ST_ABI_VERSION = 10, ST_KERNEL_NAMES_BYTES = 512 };

enum st_isa { ST_ISA_PORTABLE, ST_ISA_NEON, ST_ISA_AVX2, ST_ISA_AVX512, ST_ISA_COUNT };

/* The type of the vectors and of the arithmetic. A complex number is two doubles, the real part
 * first. Only the fronts and st_run_task take those. Its epilogue treats each part as an entry. */
enum st_precision { ST_DOUBLE, ST_FLOAT, ST_COMPLEX };

enum st_index_code { ST_INDEX_U16, ST_INDEX_I32, ST_INDEX_I64, ST_INDEX_DELTA8, ST_INDEX_DELTA16 };

/* PLAIN values have the kernel's precision. NARROW values are floats that a double kernel widens,
 * or real doubles that a complex one does. */
enum st_value_code { ST_VALUE_PLAIN, ST_VALUE_NARROW, ST_VALUE_DICTIONARY, ST_VALUE_CONSTANT };

enum st_flag {
  ST_FLAG_ADD = 1,       /* add to the output in place of setting it */
  ST_FLAG_FROM_WORK = 2, /* read the work buffer in place of x */
  ST_FLAG_PREFETCH = 4,  /* CSR: prefetch x; other layouts: prefetch the streams */
  ST_FLAG_UNROLL = 8,    /* CSR: use SIMD along each row */
  ST_FLAG_CONJUGATE = 16 /* mirrored layouts: an entry's twin is its conjugate */
};

/* What is done with a task's sums s. With none of these, y = alpha s + beta y. */
enum st_epilogue {
  ST_EPILOGUE_B = 1,      /* y = alpha s + beta b */
  ST_EPILOGUE_RELAX = 2,  /* y = x + d (alpha s + beta b), entry by entry */
  ST_EPILOGUE_DOT = 4,    /* also return the task's part of the dot product of x and y */
  ST_EPILOGUE_DOUBLES = 8 /* x, y, b and d are doubles, and the float kernels read rounded_x */
};

/* Some entries of a few neighbouring rows, in one layout. */
struct st_tile {
  int32_t kernel; /* its place in st_kernel_names */
  int32_t index_code;
  int32_t value_code;
  int32_t flags;
  int32_t count;  /* rows, slices, block rows, strips or runs */
  int32_t row;    /* added to each row in the stream; counted from the task's first row */
  int32_t column; /* added to each column in the stream */
  int32_t warm;   /* entries of x, from `column`, to read in order before they are gathered */
  int32_t block;  /* blocks: the side of a block. CSR: how many entries ahead to prefetch */
  int32_t codes;  /* where in `index` the value codes start, or CSR's row pointers */
  const void *index;
  const void *values;
};

/* Tiles that run in order on one thread and together write one range of the output. */
struct st_task {
  const struct st_tile *tiles;
  int32_t tile_count;
  int32_t row;
  int32_t rows;
  int32_t to_work; /* write plain sums to the work buffer in place of y */
};

/* The kernels to run, and one thread's scratch memory for them. */
struct st_worker {
  int32_t isa;
  int32_t precision;
  void *work;            /* shared by the threads of one multiply */
  void *sums;            /* room for a task's rows; not needed for y = s */
  const void *rounded_x; /* only for ST_EPILOGUE_DOUBLES */
};

ST_API extern const int32_t st_abi_version;

/* The name of each tile kernel, followed by a space. */
ST_API extern const char st_kernel_names[ST_KERNEL_NAMES_BYTES];

/* Likewise, those that also take ST_COMPLEX. */
ST_API extern const char st_complex_kernel_names[ST_KERNEL_NAMES_BYTES];

/* Whether this build has the instruction set, and both CPU and operating system support it. */
ST_API int32_t st_supports(int32_t isa);

/* Runs a task's tiles and then its epilogue. Offsets count bytes. If beta is 0, b is not read. */
ST_API double st_run_task(const struct st_task *task, const struct st_worker *worker,
                          int32_t epilogue, double alpha, double beta, const void *x,
                          int64_t x_offset, void *y, int64_t y_offset, const void *b,
                          const void *d);

/* Sets rows [from, to) of Y = A X, for `count` interleaved vectors. `matrix` holds the addresses of
 * the row pointers, the columns and the values (0 if all are 1). X is prefetched `ahead` entries
 * ahead, unless that is 0, and the matrix if it is `streamed`. */
ST_API void st_run_many(int32_t isa, int32_t precision, const int64_t *matrix, int32_t from,
                        int32_t to, int32_t count, int32_t ahead, int32_t streamed, const void *x,
                        void *y);

/* Adds A^T A X to Y, where A is rows [from, to) of such a matrix. Unless `intercept` is negative, A
 * also has a column of ones with that number. */
ST_API void st_run_gram(int32_t isa, const int64_t *matrix, int32_t from, int32_t to, int32_t count,
                        int32_t ahead, int32_t intercept, const double *x, double *y);

/* Copies the first of `count` listed rows one behind the other, and returns how many: at most
 * `room`, and with at most `room` entries. Row i ends at starts[i + 1], and comes from positions[i]
 * in the matrix. `values` may be null. */
ST_API int32_t st_gather_rows(int32_t isa, const int64_t *matrix, const int32_t *rows,
                              int32_t count, int32_t room, int32_t *starts, int64_t *positions,
                              int32_t *columns, double *values);

/* Sets to[i] = values[sources[i]], as doubles or floats. A zero becomes +0.0, and a negative source
 * gives -0.0. If `values` is null, all are 1. */
ST_API void st_gather_values(int32_t isa, const double *values, const int32_t *sources,
                             int32_t count, int32_t as_floats, void *to);

/* The steps of a transpose. A group is the columns that are equal once shifted by at most 16 bits.
 * The first step counts the entries of each group in a list. */
ST_API void st_count_columns(int32_t isa, const int32_t *columns, int64_t entries, int32_t shift,
                             int64_t *counts);

/* Takes such counts for some parts of a matrix, `stride` apart, and returns `start` plus their sum.
 * Unless `starts` is null, it lays the entries out from `start`, by group and then by part. Each
 * count becomes the position of its first entry, and `starts` receives that of each group. */
ST_API int64_t st_place_columns(int32_t isa, int64_t *counts, int64_t stride, int32_t parts,
                                int32_t columns, int64_t start, int64_t *starts);

/* Writes each entry of rows [from, to) at its group's next position, which it then advances. With a
 * shift, `offsets` receives its column within the group. `rows` and `values` may be null. */
ST_API void st_scatter_rows(int32_t isa, const int64_t *matrix, int32_t from, int32_t to,
                            int32_t shift, int64_t *next, int32_t *rows, double *values,
                            uint16_t *offsets);

/* Sorts one group's positions [from, to) by those offsets, and writes where each of its columns
 * starts over zeros. `scratch` has 12 bytes for each position. */
ST_API void st_sort_group(int32_t isa, const uint16_t *offsets, int64_t from, int64_t to,
                          int32_t columns, int64_t *starts, int32_t *rows, double *values,
                          void *scratch);

/* Sets the lengths of rows [from, to) of A + B. `matrices` holds the addresses of A and then of B,
 * and `lengths` is indexed by row. */
ST_API void st_count_sum(int32_t isa, const int64_t *matrices, int32_t from, int32_t to,
                         int64_t *lengths);

/* Writes those rows of A + alpha B one behind the other. */
ST_API void st_add_rows(int32_t isa, const int64_t *matrices, double alpha, int32_t from,
                        int32_t to, int32_t *columns, double *values);

enum { ST_BYTES_PER_SLOT = 32, ST_MIN_SLOTS = 64 };

/* Does both for A B, or for A B C if `c_cols` is not negative, until `room` entries do not hold
 * the next row, with up to seven more that have its columns in A. It sets `*entries`, and returns
 * the row after the last. `lengths` and `columns` may be null. `table` has a power of two of slots,
 * and starts as zeros. If a row needs more slots, the result is the complement of its number, and
 * the table is of no further use. */
ST_API int32_t st_multiply_rows(int32_t isa, const int64_t *matrices, int32_t b_cols,
                                int32_t c_cols, int32_t from, int32_t to, void *table,
                                int64_t slots, int64_t room, int64_t *entries, int64_t *lengths,
                                int32_t *columns, double *values);

/* Consecutive slices of eight rows, for st_run_chunk. kernels/substitution.c describes the streams.
 */
struct st_chunk {
  int32_t slices;
  int32_t row;    /* the first row of the first slice */
  int32_t step;   /* from one slice's first row to the next one's: 8 or -8 */
  int32_t column; /* added to each of `columns` */
  int32_t narrow; /* whether `columns` has 16 bits an entry, and not 32 */
  const int32_t *shapes;
  const void *columns;
  const void *values;
};

/* Sets a chunk's rows of y = plus - minus + A x, in order. `plus` and `minus` may be null, and any
 * of the vectors may be y. */
ST_API void st_run_chunk(int32_t isa, int32_t precision, const struct st_chunk *chunk,
                         const void *plus, const void *minus, const void *x, void *y);

/* The same for eight interleaved vectors. */
ST_API void st_run_chunk_wide(int32_t isa, int32_t precision, const struct st_chunk *chunk,
                              const void *plus, const void *minus, const void *x, void *y);

/* The transpose of st_run_chunk with x for `plus` and y: it adds to x at the chunk's columns. */
ST_API void st_run_chunk_transposed(int32_t isa, int32_t precision, const struct st_chunk *chunk,
                                    void *x);

/* A tile of a tall dense matrix holds so many entries of each of its columns in turn. The next tile
 * of `a` lies `ahead` bytes further on, and is prefetched. */
enum { ST_TILE_ROWS = 264 };

/* Adds the dot product of column i of a and column j of b to sums[j * a_count + i]. */
ST_API void st_tile_gram(int32_t isa, const double *a, int32_t a_count, const double *b,
                         int32_t b_count, int64_t ahead, double *sums);

/* Sets column j of y to the sum of weights[j * a_count + i] times column i of a, or `adds` that to
 * it. Only if y has at most four columns may it overlap a. */
ST_API void st_tile_combine(int32_t isa, const double *a, int32_t a_count, const double *weights,
                            int32_t adds, int64_t ahead, double *y, int32_t y_count);

/* The direct solver's fronts are trapezoids: the first `width` columns of a lower triangle, in
 * strips of eight rows. A strip holds eight entries of each column in turn, up to the end of its
 * diagonal tile. What lies above the diagonal means nothing, the rows that fill the last strip are
 * zero, and 64 more entries must be readable. A factor holds the reciprocals of its diagonal.
 * A complex strip has a column's eight real parts before its eight imaginary ones. `pivots` and `w`
 * are doubles in every precision. FrontKernels.java states what each function computes. */
ST_API void st_front_update(int32_t isa, int32_t precision, void *c, int32_t c_width,
                            int32_t c_origin, const void *a, const void *b, int32_t width,
                            double *pivots, int32_t is_hermitian, int32_t depth_from,
                            int32_t depth_to, int32_t row_from, int32_t row_to, int32_t column_from,
                            int32_t column_to, int32_t overwrites);

ST_API int32_t st_front_eliminate(int32_t isa, int32_t precision, void *lower, void *upper,
                                  int32_t width, double *pivots, int32_t is_hermitian,
                                  int32_t pending, int32_t row_from, int32_t row_to,
                                  int32_t column_from, int32_t column_to, void *backup,
                                  int32_t span, double min_pivot, double threshold, double growth);

ST_API void st_front_extend_add(int32_t isa, int32_t precision, void *to, int32_t to_width,
                                int32_t to_origin, const void *from, int32_t from_width,
                                int32_t from_origin, const int32_t *map, int32_t map_origin,
                                int32_t row_from, int32_t row_to, int32_t column_from,
                                int32_t column_to);

ST_API void st_front_forward(int32_t isa, int32_t precision, const void *factor, int32_t width,
                             double *w, int32_t lanes, int32_t row_from, int32_t row_to,
                             int32_t column_from, int32_t column_to);

ST_API void st_front_backward(int32_t isa, int32_t precision, const void *factor, int32_t width,
                              double *w, int32_t lanes, int32_t row_from, int32_t row_to,
                              int32_t column_from, int32_t column_to);

/* Like realloc, for a block of `bytes` that starts on a cache line: 0 bytes are no block. It
 * returns null, and leaves the block alone, if the system refuses. A new block is zeroed. From 2
 * MiB it is untouched, and lies on huge pages only with `huge`. */
ST_API void *st_resize(void *memory, int64_t bytes, int64_t new_bytes, int32_t huge);

/* Reads `count` entries, a multiple of 32, as fast as it can and returns their sum. */
ST_API double st_probe_read(int32_t isa, const double *memory, int64_t count);

/* Follows i = next[i] from 0 for `hops` hops and returns where it ends. */
ST_API int64_t st_probe_chase(const int64_t *next, int64_t hops);

enum { ST_LOOK_AHEAD = 1024 };

/* RandomAccess: applies the `steps` updates that follow each of `queues` words of the stream, each
 * prefetched `length` steps ahead. There are at most ST_LOOK_AHEAD queues. */
ST_API void st_update_table(int64_t *table, int64_t mask, const int64_t *starts, int32_t queues,
                            int32_t length, int64_t steps);

/* ---- libsparsetune-openmp ---- */

/* Runs y = alpha A x + beta y for `count` tasks on an OpenMP team, in which thread t uses
 * `workers[t]`. `run_task` is the address of st_run_task, and `schedule` an omp_sched_t. It returns
 * 0, and does nothing, if the system would not give it the threads. */
ST_API int32_t st_run_team(const void *run_task, const struct st_task *tasks, int32_t count,
                           int32_t schedule, const struct st_worker *workers, int32_t threads,
                           double alpha, double beta, const void *x, int64_t x_offset, void *y,
                           int64_t y_offset);

/* ---- libsparsetune-graph ---- */

enum { ST_SWEEP_LANES = 8, ST_ARC_PADDING = 8 };

/* ST_ARC_PADDING entries past the end of each list of neighbours may be read. */
struct st_graph {
  const int32_t *out_start;
  const int32_t *out_neighbours;
  const int32_t *in_start; /* only st_sweep_from follows edges backwards */
  const int32_t *in_neighbours;
  const double *lengths; /* beside out_neighbours; null if all are 1 */
  const double *sizes;   /* how many targets each vertex stands for; null if all are 1 */
  int32_t vertices;
  /* If set, the pair (s, t) gives v its share times 2 d(s, v) / d(s, t). With (t, s) that evens
   * out. */
  int32_t scales_by_distance;
};

/* What a source gives to each vertex, or to each entry of out_neighbours. */
enum st_tally_kind {
  ST_TALLY_VERTEX, /* its dependency */
  ST_TALLY_EDGE,
  ST_TALLY_REACH, /* 1 if it is reached; this and the next two are wanted together or not at all */
  ST_TALLY_DISTANCE,
  ST_TALLY_HARMONIC,
  ST_TALLY_COUNT
};

/* Sums over the sources. Each is null if it is not wanted. */
struct st_tally {
  double *sums;
  double *squares;
};

/* One thread's arrays for st_sweep_from. Lengths are for each vertex. */
struct st_sweep {
  double *counts; /* ST_SWEEP_LANES */
  uint8_t *seen;  /* one, zero between calls */
  uint8_t *marks; /* likewise */
  void *visits;   /* ST_SWEEP_LANES + 1 of 8 bytes, and one more in all */
  int32_t ahead;  /* how many lines to prefetch ahead */
};

/* Tallies the vertices for up to ST_SWEEP_LANES distinct sources, each times its weight, in a graph
 * without lengths. Returns how many sources shared a step of the search, on average. Returns 0, and
 * adds nothing, if there are too many paths for a double to count. */
ST_API double st_sweep_from(int32_t isa, const struct st_graph *graph, const struct st_sweep *sweep,
                            const struct st_tally *tallies, const int32_t *sources,
                            const double *weights, int32_t count);

/* One thread's arrays for st_search_from. Each has an entry for each vertex, and ST_ARC_PADDING
 * more. */
struct st_search {
  uint64_t *arcs; /* but this has one for each edge */
  int32_t *order;
  uint8_t *seen; /* zero between calls */
  double *paths; /* likewise */
  double *shares;
  double *distances; /* with lengths, infinite between calls */
  double *heap_keys; /* likewise */
  int32_t *heap_vertices;
  int32_t *heap_places;
};

/* Adds to each tally for one source, whose weight multiplies only ST_TALLY_VERTEX. Returns 0, and
 * adds nothing, if there are too many paths for a double to count. */
ST_API int32_t st_search_from(int32_t isa, const struct st_graph *graph,
                              const struct st_search *search, const struct st_tally *tallies,
                              int32_t source, double weight);

#endif
