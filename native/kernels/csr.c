/* CSR with the remedies of Elafrou, Goumas and Koziris, in any combination.
 *
 * The index stream holds the columns, and from int32 number `codes` on, count + 1 row pointers.
 * With deltas, a column is its distance from the one before, and each row's first column (int32)
 * follows the pointers: row {3, 4, 9} is first 3, deltas {0, 1, 5}.
 *
 * Without ST_FLAG_UNROLL a row is summed left to right with no fused multiply-add, which gives
 * the same bits on every CPU. */
#include "kernels.h"

struct variant {
  enum st_index_code code;
  bool prefetch;
  bool unroll;
  bool ones;    /* every value is 1, and none is stored */
  bool doubles; /* the values are the matrix's own doubles, whatever the precision */
};

INLINE scalar value_at(struct variant v, const void *values, ptrdiff_t k) {
  return v.ones      ? from_real(1)
         : v.doubles ? from_real((real)((const double *)values)[k])
                     : ((const scalar *)values)[k];
}

INLINE vec8 values_at(struct variant v, const void *values, ptrdiff_t k) {
  if (v.ones) {
    return vec8_splat(from_real(1));
  }
  if (!v.doubles || sizeof(scalar) == sizeof(double)) {
    return vec8_load((const scalar *)values + k);
  }
  scalar rounded[HEIGHT];
  EACH_LANE (lane) {
    rounded[lane] = value_at(v, values, k + lane);
  }
  return vec8_load(rounded);
}

INLINE bool is_delta(struct variant v) {
  return v.code == ST_INDEX_DELTA8 || v.code == ST_INDEX_DELTA16;
}

INLINE ptrdiff_t next_column(struct variant v, const void *columns, ptrdiff_t k, ptrdiff_t last) {
  switch (v.code) {
  case ST_INDEX_DELTA8:
    return last + ((const uint8_t *)columns)[k];
  case ST_INDEX_DELTA16:
    return last + ((const uint16_t *)columns)[k];
  case ST_INDEX_I64:
    return ((const int64_t *)columns)[k];
  default:
    return ((const int32_t *)columns)[k];
  }
}

struct cursor {
  const void *columns;
  ptrdiff_t entries;
  ptrdiff_t column;
  ptrdiff_t distance;
  ptrdiff_t ahead; /* the column `distance` entries further on */
};

INLINE const scalar *next_x(struct variant v, struct cursor *at, const scalar *x, ptrdiff_t k) {
  at->column = next_column(v, at->columns, k, at->column);
  if (v.prefetch && k + at->distance < at->entries) {
    at->ahead = next_column(v, at->columns, k + at->distance, at->ahead);
    prefetch_at(x, at->ahead * (ptrdiff_t)sizeof(scalar));
  }
  return x + at->column;
}

INLINE scalar row_sum(struct variant v, struct cursor *at, const void *values, const scalar *x,
                      ptrdiff_t k, ptrdiff_t end) {
  if (v.prefetch && is_delta(v) && end - k > at->distance) {
    at->ahead = at->column;
    for (ptrdiff_t i = 0; i < at->distance; i++) {
      at->ahead = next_column(v, at->columns, k + i, at->ahead);
    }
  }
  struct running_sum sum = {0};
  if (v.unroll && end - k >= HEIGHT) {
    vec8 sums = vec8_zero();
    for (; end - k >= HEIGHT; k += HEIGHT) {
      const scalar *from[HEIGHT];
      EACH_LANE (lane) {
        from[lane] = next_x(v, at, x, k + lane);
      }
      sums = vec8_fma(values_at(v, values, k), vec8_gather(from), sums);
    }
    sum = sum_from(vec8_sum(sums));
  }
  for (; k < end; k++) {
    sum = sum_plus(sum, value_at(v, values, k), *next_x(v, at, x, k));
  }
  return sum_total(sum);
}

INLINE void run_rows(struct variant v, const struct st_tile *tile, const scalar *x, scalar *out) {
  ptrdiff_t rows = tile->count;
  const int32_t *row_ptr = (const int32_t *)tile->index + tile->codes;
  const int32_t *first = row_ptr + rows + 1;
  struct cursor at = {tile->index, row_ptr[rows], 0, tile->block, 0};
  for (ptrdiff_t row = 0; row < rows; row++) {
    if (is_delta(v)) {
      at.column = first[row];
      at.entries = row_ptr[row + 1]; /* deltas cannot be followed into the next row */
    }
    out[row] = row_sum(v, &at, tile->values, x, row_ptr[row], row_ptr[row + 1]);
  }
}

INLINE void run_code(enum st_index_code code, const struct st_tile *tile, const scalar *x,
                     scalar *out) {
  switch (tile->flags & (ST_FLAG_PREFETCH | ST_FLAG_UNROLL)) {
  case 0:
    run_rows((struct variant){.code = code}, tile, x, out);
    break;
  case ST_FLAG_PREFETCH:
    run_rows((struct variant){.code = code, .prefetch = true}, tile, x, out);
    break;
  case ST_FLAG_UNROLL:
    run_rows((struct variant){.code = code, .unroll = true}, tile, x, out);
    break;
  default:
    run_rows((struct variant){.code = code, .prefetch = true, .unroll = true}, tile, x, out);
  }
}

void PER_BUILD(csr)(const struct st_tile *tile, const scalar *x, scalar *out) {
  switch (tile->index_code) {
  case ST_INDEX_DELTA8:
    run_code(ST_INDEX_DELTA8, tile, x, out);
    break;
  case ST_INDEX_DELTA16:
    run_code(ST_INDEX_DELTA16, tile, x, out);
    break;
  case ST_INDEX_I64:
    run_code(ST_INDEX_I64, tile, x, out);
    break;
  default:
    run_code(ST_INDEX_I32, tile, x, out);
  }
}

#if !ST_IS_COMPLEX
INLINE void run_view(bool unroll, bool ones, struct matrix_view view, ptrdiff_t rows,
                     const scalar *x, scalar *out) {
  struct variant v = {.code = ST_INDEX_I32, .unroll = unroll, .ones = ones, .doubles = true};
  struct cursor at = {.columns = view.columns};
  for (ptrdiff_t row = 0; row < rows; row++) {
    out[row] = row_sum(v, &at, view.values, x, view.row_ptr[row], view.row_ptr[row + 1]);
  }
}

/* The index stream is a matrix_view that starts at the tile's first row. */
void PER_BUILD(in_place)(const struct st_tile *tile, const scalar *x, scalar *out) {
  struct matrix_view view = *(const struct matrix_view *)tile->index;
  bool unroll = (tile->flags & ST_FLAG_UNROLL) != 0;
  if (view.values == NULL) {
    run_view(unroll, true, view, tile->count, x, out);
  } else {
    run_view(unroll, false, view, tile->count, x, out);
  }
}
#endif
