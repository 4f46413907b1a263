/* The six slice layouts, after SELL-C-sigma (Kreutzer et al.). A slice is a list of steps, and a
 * step multiplies eight values by eight entries of x. The layouts differ only in where a step finds
 * its x (the source) and where the eight sums go (the sink).
 *
 * Index stream, per slice: the step count, the sink's rows, then each step's columns. Rows 4..11
 * of a tridiagonal matrix, as DIAGONALS, are {3, 4, 3, 4, 5} with 24 values.
 *
 * An unused lane has the value -0.0, and a stored zero is always +0.0. Unused lanes add nothing
 * while x is finite, so they are masked only in a tile where a sum came out as NaN.
 *
 * A row that has one lane is summed from left to right with no fused multiply-add, which gives the
 * same bits on every CPU.
 *
 * A DICTIONARY code is the offset of a step's eight values. CONSTANT is a dictionary whose first
 * vector needs no codes: each slice's codes open with the count of leading steps that use it. */
#include "slices.h"

/* Left to itself, the compiler works out where a slice ends from its step count. That chains each
 * slice to a load in the one before, at twelve cycles a slice. */
INLINE vec8 next_x(struct shape s, struct streams *at, const scalar *x) {
  const void *index = at->index;
  at->index = index_skip(index, s.narrow, s.source == GATHERED ? HEIGHT : 1);
  OPAQUE(at->index);
  if (s.source == GATHERED) {
    return gather_at(x, index, s.narrow);
  }
  const scalar *from = x + index_at(index, s.narrow, 0);
  return s.source == CONSECUTIVE ? vec8_load(from) : vec8_splat(*from);
}

INLINE sum8 step(struct shape s, bool masked, struct streams *at, const scalar *dictionary,
                 const scalar *x, sum8 sum) {
  if (s.prefetch && s.source == GATHERED) {
    prefetch_indices(at->index);
  }
  vec8 operand = next_x(s, at, x);
  vec8 values = next_values(s, at, dictionary);
  OPAQUE(at->values);
  return sum8_plus(sum, values, masked ? vec8_skip_padding(operand, values) : operand);
}

/* Spare lanes of a scattered slice repeat lane 0's row, which is written last. */
INLINE void deliver(struct shape s, const void *rows, vec8 sums, scalar *out) {
  if (s.sink == SCATTERED_ROWS) {
    size_t at[HEIGHT];
    scalar *to[HEIGHT];
    read_indices(rows, s.narrow, HEIGHT, at);
    EACH_LANE (lane) {
      to[lane] = out + at[lane];
    }
    vec8_scatter(to, s.add ? vec8_add(vec8_gather((const scalar *const *)to), sums) : sums);
    return;
  }
  scalar *first = out + index_at(rows, s.narrow, 0);
  if (s.sink == ONE_ROW) {
    scalar sum = vec8_sum(sums);
    if (s.add) {
      sum += *first;
    }
    *first = sum;
  } else {
    vec8_store(first, s.add ? vec8_add(vec8_load(first), sums) : sums);
  }
}

/* Sums one slice, from just after its rows, and moves past it. */
INLINE vec8 slice_sums(struct shape s, bool masked, ptrdiff_t steps, struct streams *at,
                       const scalar *dictionary, vec8 constant, const scalar *x) {
  ptrdiff_t step_indices = s.source == GATHERED ? HEIGHT : 1;
  const void *end = index_skip(at->index, s.narrow, steps * step_indices);
  sum8 sum = sum8_zero();
  if (s.value_code == ST_VALUE_CONSTANT) {
    const void *last = index_skip(at->index, s.narrow, next_index(s, &at->values) * step_indices);
    while (at->index < last) {
      sum = sum8_plus(sum, constant, next_x(s, at, x));
    }
  }
  if (s.source == GATHERED || s.sink != ONE_ROW) {
    while (at->index < end) {
      sum = step(s, masked, at, dictionary, x, sum);
    }
    return sum8_total(sum);
  }
  /* A long row's steps are quicker than one addition's latency, so two chains share them. */
  sum8 other = sum8_zero();
  if (steps & 1) {
    sum = step(s, masked, at, dictionary, x, sum);
  }
  while (at->index < end) {
    other = step(s, masked, at, dictionary, x, other);
    sum = step(s, masked, at, dictionary, x, sum);
  }
  return vec8_add(sum8_total(sum), sum8_total(other));
}

INLINE int32_t run_slices(struct shape s, bool masked, int32_t done, const struct st_tile *tile,
                          const scalar *x, scalar *out) {
  const scalar *dictionary = tile->values;
  vec8 constant = vec8_splat(s.value_code == ST_VALUE_CONSTANT ? dictionary[0] : from_real(0));
  struct streams at = tile_start(s, tile);
  vec8 total = vec8_zero();
  for (int32_t left = tile->count; left > 0; left--) {
    ptrdiff_t steps = next_index(s, &at.index);
    const void *rows = at.index;
    at.index = index_skip(rows, s.narrow, s.sink == SCATTERED_ROWS ? HEIGHT : 1);
    vec8 sums = slice_sums(s, masked, steps, &at, dictionary, constant, x);
    /* Rows that are set can be set again, so one check at the end will do for them. */
    if (!masked && s.add && __builtin_expect(vec8_any_nan(sums), 0)) {
      return tile->count - left;
    }
    total = vec8_add(total, sums);
    if (!masked || left <= tile->count - done) {
      deliver(s, rows, sums, out);
    }
  }
  return !masked && !s.add && vec8_any_nan(total) ? 0 : tile->count;
}

VARIANTS(set_sorted_slices, GATHERED, SCATTERED_ROWS, false);
VARIANTS(add_sorted_slices, GATHERED, SCATTERED_ROWS, true);

void PER_BUILD(sorted_slices)(const struct st_tile *tile, const scalar *x, scalar *out) {
  run_variant((tile->flags & ST_FLAG_ADD) ? add_sorted_slices : set_sorted_slices, tile, x, out);
}

VARIANTS(set_slices, GATHERED, CONSECUTIVE_ROWS, false);
VARIANTS(add_slices, GATHERED, CONSECUTIVE_ROWS, true);

void PER_BUILD(slices)(const struct st_tile *tile, const scalar *x, scalar *out) {
  run_variant((tile->flags & ST_FLAG_ADD) ? add_slices : set_slices, tile, x, out);
}

VARIANTS(set_long_rows, GATHERED, ONE_ROW, false);
VARIANTS(add_long_rows, GATHERED, ONE_ROW, true);

void PER_BUILD(long_rows)(const struct st_tile *tile, const scalar *x, scalar *out) {
  run_variant((tile->flags & ST_FLAG_ADD) ? add_long_rows : set_long_rows, tile, x, out);
}

/* The layouts that share indices only ever set their rows. */
VARIANTS(set_diagonals, CONSECUTIVE, CONSECUTIVE_ROWS, false);

void PER_BUILD(diagonals)(const struct st_tile *tile, const scalar *x, scalar *out) {
  run_variant(set_diagonals, tile, x, out);
}

VARIANTS(set_columns, BROADCAST, CONSECUTIVE_ROWS, false);

void PER_BUILD(columns)(const struct st_tile *tile, const scalar *x, scalar *out) {
  run_variant(set_columns, tile, x, out);
}

VARIANTS(set_runs, CONSECUTIVE, ONE_ROW, false);

void PER_BUILD(runs)(const struct st_tile *tile, const scalar *x, scalar *out) {
  run_variant(set_runs, tile, x, out);
}
