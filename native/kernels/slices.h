/* What the slice kernels share: their streams, and a compiled variant for each shape of tile.
 * slices.c describes the streams. A file that includes this one defines run_slices. */
#include "kernels.h"

enum source { GATHERED, CONSECUTIVE, BROADCAST };
enum sink { SCATTERED_ROWS, CONSECUTIVE_ROWS, ONE_ROW };

struct shape {
  enum source source;
  enum sink sink;
  enum st_value_code value_code;
  bool narrow;
  bool prefetch;
  bool add;
};

struct streams {
  const void *index;
  const void *values; /* with a dictionary, the next code */
};

INLINE ptrdiff_t next_index(struct shape s, const void **stream) {
  ptrdiff_t value = index_at(*stream, s.narrow, 0);
  *stream = index_skip(*stream, s.narrow, 1);
  return value;
}

INLINE vec8 next_values(struct shape s, struct streams *at, const real *dictionary) {
  if (s.value_code >= ST_VALUE_DICTIONARY) {
    return vec8_load(dictionary + next_index(s, &at->values));
  }
  const void *values = at->values;
  if (s.prefetch) {
    prefetch_values(values);
  }
  if (s.value_code == ST_VALUE_F32) {
    at->values = (const float *)values + HEIGHT;
    return vec8_load_f32(values);
  }
  at->values = (const real *)values + HEIGHT;
  return vec8_load(values);
}

INLINE struct streams tile_start(struct shape s, const struct st_tile *tile) {
  bool coded = s.value_code >= ST_VALUE_DICTIONARY;
  return (struct streams){tile->index,
                          coded ? index_skip(tile->index, s.narrow, tile->codes) : tile->values};
}

/* Runs a tile, but for the rows of its first `done` slices. Returns how many slices are then done:
 * fewer than all if it was not masked and met a NaN. */
INLINE int32_t run_slices(struct shape s, bool masked, int32_t done, const struct st_tile *tile,
                          const real *x, real *out);

/* One slow copy serves every shape. */
static __attribute__((noinline, cold)) void
run_masked(struct shape s, int32_t done, const struct st_tile *tile, const real *x, real *out) {
  run_slices(s, true, done, tile, x, out);
}

INLINE void run_tile(struct shape s, const struct st_tile *tile, const real *x, real *out) {
  int32_t done = run_slices(s, false, 0, tile, x, out);
  if (done < tile->count) {
    run_masked(s, done, tile, x, out);
  }
}

/* Each variant is a function of its own, so that the compiler gives its loop every register. */
#define VARIANT(name, ...)                                                                         \
  static void name(const struct st_tile *tile, const real *x, real *out) {                         \
    run_tile((struct shape){__VA_ARGS__}, tile, x, out);                                           \
  }

/* The index into such a table is 2 narrow + prefetch. */
#define VARIANTS(name, source, sink, code, add)                                                    \
  VARIANT(name##_wide, source, sink, code, false, false, add)                                      \
  VARIANT(name##_wide_far, source, sink, code, false, true, add)                                   \
  VARIANT(name##_narrow, source, sink, code, true, false, add)                                     \
  VARIANT(name##_narrow_far, source, sink, code, true, true, add)                                  \
  static st_kernel *const name[] = {name##_wide, name##_wide_far, name##_narrow, name##_narrow_far};

#define STREAMED_AND_CODED(name, source, sink, add)                                                \
  VARIANTS(name##_f64, source, sink, ST_VALUE_F64, add)                                            \
  VARIANTS(name##_f32, source, sink, ST_VALUE_F32, add)                                            \
  VARIANTS(name##_coded, source, sink, ST_VALUE_DICTIONARY, add)

INLINE void run_variant(st_kernel *const *const *by_value_code, const struct st_tile *tile,
                        const real *x, real *out) {
  int variant = 2 * (tile->index_code == ST_INDEX_U16) + ((tile->flags & ST_FLAG_PREFETCH) != 0);
  by_value_code[tile->value_code][variant](tile, x, out);
}

/* Layouts that share indices only ever set their rows, and have no CONSTANT code. */
#define SHARED_LAYOUT(name, source, sink)                                                          \
  STREAMED_AND_CODED(name, source, sink, false)                                                    \
  void PER_ISA(name)(const struct st_tile *tile, const real *x, real *out) {                       \
    static st_kernel *const *const kernels[] = {name##_f64, name##_f32, name##_coded};             \
    run_variant(kernels, tile, x, out);                                                            \
  }
