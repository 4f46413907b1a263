/* The six slice layouts, after SELL-C-sigma (Kreutzer et al.). A slice is a list of steps, and a
 * step multiplies eight values by eight entries of x. The layouts differ only in where a step finds
 * its x (the source) and where the eight sums go (the sink).
 *
 * Index stream, per slice: the step count, the sink's rows, then each step's columns. Rows 4..11
 * of a tridiagonal matrix, as DIAGONALS, are {3, 4, 3, 4, 5} with 24 values.
 *
 * An unused lane has the value -0.0, and a stored zero is always +0.0. Unused lanes add nothing
 * while x is finite, so they are masked only in a slice whose sum came out as NaN.
 *
 * A DICTIONARY code is the offset of a step's eight values. CONSTANT is a dictionary whose first
 * vector needs no codes: each slice's codes open with the count of leading steps that use it. */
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

INLINE vec8 next_x(struct shape s, struct streams *at, const real *x) {
  if (s.source != GATHERED) {
    const real *from = x + next_index(s, &at->index);
    return s.source == CONSECUTIVE ? vec8_load(from) : vec8_splat(*from);
  }
  const void *index = at->index;
  at->index = index_skip(index, s.narrow, HEIGHT);
  return gather_at(x, index, s.narrow);
}

INLINE vec8 next_values(struct shape s, struct streams *at, const real *dictionary) {
  if (s.value_code >= ST_VALUE_DICTIONARY) {
    return vec8_load(dictionary + next_index(s, &at->values));
  }
  const void *values = at->values;
  if (s.prefetch) {
    prefetch_at(values, STREAM_AHEAD_BYTES);
  }
  if (s.value_code == ST_VALUE_F32) {
    at->values = (const float *)values + HEIGHT;
    return vec8_load_f32(values);
  }
  at->values = (const real *)values + HEIGHT;
  return vec8_load(values);
}

INLINE vec8 step(struct shape s, bool masked, struct streams *at, const real *dictionary,
                 const real *x, vec8 sum) {
  if (s.prefetch && s.source == GATHERED) {
    prefetch_at(at->index, STREAM_AHEAD_BYTES / 2);
  }
  vec8 operand = next_x(s, at, x);
  vec8 values = next_values(s, at, dictionary);
  return vec8_fma(values, masked ? vec8_skip_padding(operand, values) : operand, sum);
}

/* Spare lanes of a scattered slice repeat lane 0's row, which is written last. */
INLINE void deliver(struct shape s, const void *rows, vec8 sums, real *out) {
  if (s.sink == SCATTERED_ROWS) {
    size_t at[HEIGHT];
    real *to[HEIGHT];
    read_indices(rows, s.narrow, at);
    EACH_LANE (lane) {
      to[lane] = out + at[lane];
    }
    vec8_scatter(to, s.add ? vec8_add(vec8_gather((const real *const *)to), sums) : sums);
    return;
  }
  real *first = out + index_at(rows, s.narrow, 0);
  if (s.sink == ONE_ROW) {
    *first = s.add ? *first + vec8_sum(sums) : vec8_sum(sums);
  } else {
    vec8_store(first, s.add ? vec8_add(vec8_load(first), sums) : sums);
  }
}

/* Runs one slice and moves past it. Unless it is masked, a NaN makes it return false, undone. */
INLINE bool run_slice(struct shape s, bool masked, struct streams *at, const real *dictionary,
                      vec8 constant, const real *x, real *out) {
  ptrdiff_t steps = next_index(s, &at->index);
  const void *rows = at->index;
  at->index = index_skip(rows, s.narrow, s.sink == SCATTERED_ROWS ? HEIGHT : 1);
  ptrdiff_t step_indices = s.source == GATHERED ? HEIGHT : 1;
  const void *end = index_skip(at->index, s.narrow, steps * step_indices);
  vec8 sum = vec8_splat(0);
  if (s.value_code == ST_VALUE_CONSTANT) {
    const void *last = index_skip(at->index, s.narrow, next_index(s, &at->values) * step_indices);
    while (at->index < last) {
      sum = vec8_fma(constant, next_x(s, at, x), sum);
    }
  }
  if (s.source == GATHERED) {
    while (at->index < end) {
      sum = step(s, masked, at, dictionary, x, sum);
    }
  } else {
    /* These steps are quicker than one multiply-add's latency, so two chains share them. */
    vec8 other = vec8_splat(0);
    if (steps & 1) {
      sum = step(s, masked, at, dictionary, x, sum);
    }
    while (at->index < end) {
      other = step(s, masked, at, dictionary, x, other);
      sum = step(s, masked, at, dictionary, x, sum);
    }
    sum = vec8_add(sum, other);
  }
  if (!masked && __builtin_expect(vec8_any_nan(sum), 0)) {
    return false;
  }
  deliver(s, rows, sum, out);
  return true;
}

INLINE struct streams tile_start(struct shape s, const struct st_tile *tile) {
  bool coded = s.value_code >= ST_VALUE_DICTIONARY;
  return (struct streams){tile->index,
                          coded ? index_skip(tile->index, s.narrow, tile->codes) : tile->values};
}

INLINE vec8 tile_constant(struct shape s, const struct st_tile *tile) {
  return vec8_splat(s.value_code == ST_VALUE_CONSTANT ? *(const real *)tile->values : 0);
}

/* Finishes a tile with masks, from the slice that met a NaN. It finds its place again from the
 * tile's start, so that the fast loop need not remember it. One copy serves every shape. */
static __attribute__((noinline, cold)) void run_masked(struct shape s, const struct st_tile *tile,
                                                       int32_t left, const real *x, real *out) {
  struct streams at = tile_start(s, tile);
  for (int32_t slice = tile->count; slice > 0; slice--) {
    if (slice <= left) {
      run_slice(s, true, &at, tile->values, tile_constant(s, tile), x, out);
      continue;
    }
    ptrdiff_t steps = next_index(s, &at.index);
    at.index = index_skip(at.index, s.narrow,
                          (s.sink == SCATTERED_ROWS ? HEIGHT : 1) +
                              steps * (s.source == GATHERED ? HEIGHT : 1));
    steps -= s.value_code == ST_VALUE_CONSTANT ? next_index(s, &at.values) : 0;
    for (; steps > 0; steps--) {
      next_values(s, &at, tile->values);
    }
  }
}

INLINE void run_slices(struct shape s, const struct st_tile *tile, const real *x, real *out) {
  const real *dictionary = tile->values;
  vec8 constant = tile_constant(s, tile);
  struct streams at = tile_start(s, tile);
  for (int32_t left = tile->count; left > 0; left--) {
    if (!run_slice(s, false, &at, dictionary, constant, x, out)) {
      run_masked(s, tile, left, x, out);
      return;
    }
  }
}

/* Each variant is a function of its own, so that the compiler gives its loop every register. */
#define VARIANT(name, ...)                                                                         \
  static void name(const struct st_tile *tile, const real *x, real *out) {                         \
    run_slices((struct shape){__VA_ARGS__}, tile, x, out);                                         \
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

#define GATHERED_MODE(name, sink, add)                                                             \
  STREAMED_AND_CODED(name, GATHERED, sink, add)                                                    \
  VARIANTS(name##_constant, GATHERED, sink, ST_VALUE_CONSTANT, add)                                \
  static st_kernel *const *const name[] = {name##_f64, name##_f32, name##_coded, name##_constant};

#define GATHERED_LAYOUT(name, sink)                                                                \
  GATHERED_MODE(name##_set, sink, false)                                                           \
  GATHERED_MODE(name##_add, sink, true)                                                            \
  void PER_ISA(name)(const struct st_tile *tile, const real *x, real *out) {                       \
    run_variant((tile->flags & ST_FLAG_ADD) ? name##_add : name##_set, tile, x, out);              \
  }

GATHERED_LAYOUT(sorted_slices, SCATTERED_ROWS)
GATHERED_LAYOUT(slices, CONSECUTIVE_ROWS)
GATHERED_LAYOUT(long_rows, ONE_ROW)
SHARED_LAYOUT(diagonals, CONSECUTIVE, CONSECUTIVE_ROWS)
SHARED_LAYOUT(columns, BROADCAST, CONSECUTIVE_ROWS)
SHARED_LAYOUT(runs, CONSECUTIVE, ONE_ROW)
