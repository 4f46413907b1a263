/* The six slice layouts, after SELL-C-sigma (Kreutzer et al.). A slice is a list of steps, and a
 * step multiplies eight values by eight entries of x. The layouts differ only in where a step finds
 * its x (the source) and where the eight sums go (the sink).
 *
 * Index stream, per slice: the step count, the sink's rows, then each step's columns. Rows 4..11
 * of a tridiagonal matrix, as DIAGONALS, are {3, 4, 3, 4, 5} with 24 values.
 *
 * An unused lane has the value -0.0, and a stored zero is always +0.0. Unused lanes add nothing
 * while x is finite, so they are masked only in a slice whose sum came out as NaN. */
#include "kernels.h"

enum source { GATHERED, CONSECUTIVE, BROADCAST };
enum sink { SCATTERED_ROWS, CONSECUTIVE_ROWS, ONE_ROW };

struct shape {
  enum source source;
  enum sink sink;
  enum st_value_code value_code;
  bool narrow;
  bool prefetch;
};

struct streams {
  const void *index;
  const void *values; /* with a dictionary, the next offset into it */
};

INLINE vec8 next_x(struct shape s, struct streams *at, const real *x) {
  const void *index = at->index;
  at->index = index_skip(index, s.narrow, s.source == GATHERED ? HEIGHT : 1);
  if (s.source == GATHERED) {
    if (s.prefetch) {
      prefetch_at(index, STREAM_AHEAD_BYTES / 2);
    }
    return gather_at(x, index, s.narrow);
  }
  const real *from = x + index_at(index, s.narrow, 0);
  return s.source == CONSECUTIVE ? vec8_load(from) : vec8_splat(*from);
}

INLINE vec8 next_values(struct shape s, struct streams *at, const real *dictionary) {
  const void *values = at->values;
  if (s.value_code == ST_VALUE_DICTIONARY) {
    at->values = index_skip(values, s.narrow, 1);
    return vec8_load(dictionary + index_at(values, s.narrow, 0));
  }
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
  vec8 operand = next_x(s, at, x);
  vec8 values = next_values(s, at, dictionary);
  return vec8_fma(values, masked ? vec8_skip_padding(operand, values) : operand, sum);
}

INLINE vec8 slice_sums(struct shape s, bool masked, struct streams *at, ptrdiff_t steps,
                       const real *dictionary, const real *x) {
  vec8 sum = vec8_splat(0);
  if (s.source == GATHERED) {
    for (; steps > 0; steps--) {
      sum = step(s, masked, at, dictionary, x, sum);
    }
    return sum;
  }
  /* These steps are quicker than one multiply-add's latency, so two chains share them. */
  vec8 other = sum;
  if (steps & 1) {
    sum = step(s, masked, at, dictionary, x, sum);
  }
  for (steps >>= 1; steps > 0; steps--) {
    other = step(s, masked, at, dictionary, x, other);
    sum = step(s, masked, at, dictionary, x, sum);
  }
  return vec8_add(sum, other);
}

/* Spare lanes of a scattered slice repeat lane 0's row, which is written last. */
INLINE void deliver(struct shape s, bool add, const void *rows, vec8 sums, real *out) {
  real *first = out + index_at(rows, s.narrow, 0);
  if (s.sink == ONE_ROW) {
    *first = add ? *first + vec8_sum(sums) : vec8_sum(sums);
  } else if (s.sink == CONSECUTIVE_ROWS) {
    vec8_store(first, add ? vec8_add(vec8_load(first), sums) : sums);
  } else {
    real *to[HEIGHT];
    EACH_LANE (lane) {
      to[lane] = out + index_at(rows, s.narrow, lane);
    }
    vec8_scatter(to, add ? vec8_add(vec8_gather((const real *const *)to), sums) : sums);
  }
}

INLINE void run_slices(struct shape s, const struct st_tile *tile, const real *x, real *out) {
  const real *dictionary = tile->values;
  bool add = (tile->flags & ST_FLAG_ADD) != 0;
  bool coded = s.value_code == ST_VALUE_DICTIONARY;
  struct streams at = {tile->index,
                       coded ? index_skip(tile->index, s.narrow, tile->codes) : tile->values};
  for (int32_t left = tile->count; left > 0; left--) {
    ptrdiff_t steps = index_at(at.index, s.narrow, 0);
    const void *rows = index_skip(at.index, s.narrow, 1);
    at.index = index_skip(rows, s.narrow, s.sink == SCATTERED_ROWS ? HEIGHT : 1);
    struct streams start = at;
    vec8 sums = slice_sums(s, false, &at, steps, dictionary, x);
    if (__builtin_expect(vec8_any_nan(sums), 0)) {
      sums = slice_sums(s, true, &start, steps, dictionary, x);
    }
    deliver(s, add, rows, sums, out);
  }
}

/* Each variant is a function of its own, so that the compiler gives its loop every register. */
#define VARIANT(name, ...)                                                                         \
  static void name(const struct st_tile *tile, const real *x, real *out) {                         \
    run_slices((struct shape){__VA_ARGS__}, tile, x, out);                                         \
  }

#define VARIANTS(name, ...)                                                                        \
  VARIANT(name##_wide, __VA_ARGS__, false, false)                                                  \
  VARIANT(name##_wide_far, __VA_ARGS__, false, true)                                               \
  VARIANT(name##_narrow, __VA_ARGS__, true, false)                                                 \
  VARIANT(name##_narrow_far, __VA_ARGS__, true, true)                                              \
  static st_kernel *const name[2][2] = {{name##_wide, name##_wide_far},                            \
                                        {name##_narrow, name##_narrow_far}};

#define LAYOUT(name, source, sink)                                                                 \
  VARIANTS(name##_f64, source, sink, ST_VALUE_F64)                                                 \
  VARIANTS(name##_f32, source, sink, ST_VALUE_F32)                                                 \
  VARIANTS(name##_coded, source, sink, ST_VALUE_DICTIONARY)                                        \
  void PER_ISA(name)(const struct st_tile *tile, const real *x, real *out) {                       \
    static st_kernel *const(*const by_value_code[])[2] = {name##_f64, name##_f32, name##_coded};   \
    bool narrow = tile->index_code == ST_INDEX_U16;                                                \
    by_value_code[tile->value_code][narrow][(tile->flags & ST_FLAG_PREFETCH) != 0](tile, x, out);  \
  }

LAYOUT(sorted_slices, GATHERED, SCATTERED_ROWS)
LAYOUT(slices, GATHERED, CONSECUTIVE_ROWS)
LAYOUT(long_rows, GATHERED, ONE_ROW)
LAYOUT(diagonals, CONSECUTIVE, CONSECUTIVE_ROWS)
LAYOUT(columns, BROADCAST, CONSECUTIVE_ROWS)
LAYOUT(runs, CONSECUTIVE, ONE_ROW)
