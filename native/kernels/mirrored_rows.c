/* The lower triangle of a symmetric or Hermitian matrix with irregular rows. Each entry adds to its
 * row's sum and to the output at its column, so `x` and `out` must count from the same place.
 *
 * Index stream, per window of rows: the first row and the row count; then runs of rows of equal
 * length, each as that length and the number of rows; then a 0. A run's rows come four at a time,
 * and the last few singly: first the rows, then their columns, interleaved.
 *
 * A window's values open with its main diagonal, which sets its rows, and in which -0.0 stands for
 * no entry. Nothing else is padded. The updates are scalar, since two rows may share a column. */
#include "kernels.h"

enum { GROUP = 4 };
#define EACH_ROW(r) UNROLLED for (ptrdiff_t r = 0; (r) < rows; (r)++)

struct streams {
  const void *index;
  const scalar *values;
};

INLINE void next_indices(bool narrow, ptrdiff_t rows, struct streams *at, size_t *into) {
  if (rows == 1) {
    into[0] = index_at(at->index, narrow, 0);
  } else {
    read_indices(at->index, narrow, rows, into);
  }
  at->index = index_skip(at->index, narrow, rows);
}

INLINE void set_diagonal(struct streams *at, ptrdiff_t rows, const scalar *x, scalar *out) {
  ptrdiff_t i = 0;
  for (; i + HEIGHT <= rows; i += HEIGHT) {
    prefetch_step(at->values + i);
    prefetch_vector(x + i);
    prefetch_vector(out + i);
    vec8 values = vec8_load(at->values + i);
    vec8_store(out + i, vec8_fma(values, vec8_skip_padding(vec8_load(x + i), values), vec8_zero()));
  }
  for (; i < rows; i++) {
    real part = real_part(at->values[i]);
    out[i] = part == 0 && signbit(part) ? from_real(0) : product(at->values[i], x[i]);
  }
  at->values += rows;
}

INLINE void add_rows(bool narrow, bool conjugate, ptrdiff_t rows, ptrdiff_t length,
                     struct streams *at, const scalar *x, scalar *out) {
  size_t row[GROUP];
  struct factor own_x[GROUP];
  struct running_sum sums[GROUP] = {0};
  prefetch_indices(at->index);
  next_indices(narrow, rows, at, row);
  EACH_ROW (r) {
    own_x[r] = factor_of(x[row[r]], conjugate);
  }
  const scalar *end = at->values + rows * length;
  do {
    size_t column[GROUP];
    next_indices(narrow, rows, at, column);
    prefetch_values(at->values);
    EACH_ROW (r) {
      scalar value = at->values[r];
      sums[r] = sum_plus(sums[r], value, x[column[r]]);
      out[column[r]] = plus_multiple(out[column[r]], value, own_x[r]);
    }
    at->values += rows;
  } while (at->values < end);
  EACH_ROW (r) {
    out[row[r]] += sum_total(sums[r]);
  }
}

INLINE void run_windows(bool narrow, const struct st_tile *tile, const scalar *x, scalar *out) {
  bool conjugate = conjugates(tile);
  struct streams at = {tile->index, tile->values};
  for (int32_t left = tile->count; left > 0; left--) {
    ptrdiff_t first = index_at(at.index, narrow, 0);
    set_diagonal(&at, index_at(at.index, narrow, 1), x + first, out + first);
    at.index = index_skip(at.index, narrow, 2);
    for (ptrdiff_t length; (length = index_at(at.index, narrow, 0)) > 0;) {
      ptrdiff_t rows = index_at(at.index, narrow, 1);
      at.index = index_skip(at.index, narrow, 2);
      for (; rows >= GROUP; rows -= GROUP) {
        add_rows(narrow, conjugate, GROUP, length, &at, x, out);
      }
      for (; rows > 0; rows--) {
        add_rows(narrow, conjugate, 1, length, &at, x, out);
      }
    }
    at.index = index_skip(at.index, narrow, 1);
  }
}

void PER_BUILD(mirrored_rows)(const struct st_tile *tile, const scalar *x, scalar *out) {
  if (tile->index_code == ST_INDEX_U16) {
    run_windows(true, tile, x, out);
  } else {
    run_windows(false, tile, x, out);
  }
}
