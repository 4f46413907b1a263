/* The lower triangle of a symmetric or Hermitian matrix with irregular rows. Each entry adds to its
 * row's sum and to the output at its column, so `x` and `out` must count from the same place.
 *
 * Index stream, per window of rows: the first row and the row count; then runs of rows of equal
 * length, each as that length and the number of rows; then a 0. A run's rows come four at a time,
 * and the last few singly: first the rows, then their columns, interleaved.
 *
 * A window's values open with its main diagonal, which sets its rows, and in which -0.0 stands for
 * no entry. Nothing else is padded. The updates are scalar, since two rows may share a column.
 *
 * If `codes` is not 0, corrections start there: one for each column, in the same order. */
#include "kernels.h"

enum { GROUP = 4 };
#define EACH_ROW(r) UNROLLED for (ptrdiff_t r = 0; (r) < rows; (r)++)

struct streams {
  const void *index;
  const scalar *values;
  const void *corrections;
};

struct shape {
  bool narrow;
  bool corrected;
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

/* The twins of the next values. */
INLINE void next_twins(struct shape s, ptrdiff_t rows, struct streams *at, scalar *twins) {
  EACH_ROW (r) {
    twins[r] = at->values[r];
  }
#if !ST_IS_COMPLEX
  if (s.corrected && rows == 1) {
    twins[0] += one_correction(at->corrections, s.narrow);
  } else if (s.corrected) {
    typedef real quad __attribute__((vector_size(GROUP * sizeof(real))));
    four_floats gap = four_corrections(at->corrections, s.narrow);
    quad sums;
    memcpy(&sums, at->values, sizeof sums);
    sums += (quad){gap[0], gap[1], gap[2], gap[3]};
    EACH_ROW (r) {
      twins[r] = sums[r];
    }
  }
#endif
  at->corrections = index_skip(at->corrections, s.narrow, s.corrected ? rows : 0);
}

INLINE void add_rows(struct shape s, bool conjugate, ptrdiff_t rows, ptrdiff_t length,
                     struct streams *at, const scalar *x, scalar *out) {
  size_t row[GROUP];
  struct factor own_x[GROUP];
  struct running_sum sums[GROUP] = {0};
  prefetch_indices(at->index);
  if (s.corrected) {
    prefetch_indices(at->corrections);
  }
  next_indices(s.narrow, rows, at, row);
  EACH_ROW (r) {
    own_x[r] = factor_of(x[row[r]], conjugate);
  }
  const scalar *end = at->values + rows * length;
  do {
    size_t column[GROUP];
    scalar twins[GROUP];
    next_indices(s.narrow, rows, at, column);
    next_twins(s, rows, at, twins);
    prefetch_values(at->values);
    EACH_ROW (r) {
      sums[r] = sum_plus(sums[r], at->values[r], x[column[r]]);
      out[column[r]] = plus_multiple(out[column[r]], twins[r], own_x[r]);
    }
    at->values += rows;
  } while (at->values < end);
  EACH_ROW (r) {
    out[row[r]] += sum_total(sums[r]);
  }
}

INLINE void run_windows(struct shape s, const struct st_tile *tile, const scalar *x, scalar *out) {
  bool narrow = s.narrow;
  bool conjugate = conjugates(tile);
  struct streams at = {tile->index, tile->values, index_skip(tile->index, narrow, tile->codes)};
  for (int32_t left = tile->count; left > 0; left--) {
    ptrdiff_t first = index_at(at.index, narrow, 0);
    set_diagonal(&at, index_at(at.index, narrow, 1), x + first, out + first);
    at.index = index_skip(at.index, narrow, 2);
    for (ptrdiff_t length; (length = index_at(at.index, narrow, 0)) > 0;) {
      ptrdiff_t rows = index_at(at.index, narrow, 1);
      at.index = index_skip(at.index, narrow, 2);
      for (; rows >= GROUP; rows -= GROUP) {
        add_rows(s, conjugate, GROUP, length, &at, x, out);
      }
      for (; rows > 0; rows--) {
        add_rows(s, conjugate, 1, length, &at, x, out);
      }
    }
    at.index = index_skip(at.index, narrow, 1);
  }
}

void PER_BUILD(mirrored_rows)(const struct st_tile *tile, const scalar *x, scalar *out) {
  bool narrow = tile->index_code == ST_INDEX_U16;
  bool corrected = !ST_IS_COMPLEX && tile->codes > 0;
  if (narrow && corrected) {
    run_windows((struct shape){true, true}, tile, x, out);
  } else if (narrow) {
    run_windows((struct shape){true, false}, tile, x, out);
  } else if (corrected) {
    run_windows((struct shape){false, true}, tile, x, out);
  } else {
    run_windows((struct shape){false, false}, tile, x, out);
  }
}
