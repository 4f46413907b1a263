/* Rows of A + alpha B, each a merge of two ascending lists of columns. */
#include "ints.h"

/* The next columns of a row, with a negative filler after its end. Memory ends at `limit`. */
INLINE void load_columns(const int32_t *columns, int64_t k, int64_t end, int64_t limit,
                         int32_t filler, ints *block) {
  ints lanes;
  UNROLLED for (int lane = 0; lane < INT_LANES; lane++) { lanes[lane] = lane; }
  ints loaded = {0};
  if (k + INT_LANES <= limit) {
    loaded = *(const ints *)(columns + k);
  } else {
    int32_t last[INT_LANES] = {0};
    memcpy(last, columns + k, (limit - k) * sizeof *columns);
    loaded = *(const ints *)last;
  }
  ints inside = lanes < (int32_t)(end - k);
  *block = (loaded & inside) | (filler & ~inside);
}

INLINE int32_t last_of_block(const int32_t *columns, int64_t k, int64_t end) {
  return columns[(k + INT_LANES < end ? k + INT_LANES : end) - 1];
}

/* Compares all pairs of a block from each row, and moves on in the row whose block ends first. On
 * Zen 4 that takes a third of the time of a merge. */
void PER_BUILD(count_sum)(const int64_t *matrices, int32_t from, int32_t to, int64_t *lengths) {
  struct matrix_view a = matrix_at(matrices, 0);
  struct matrix_view b = matrix_at(matrices, 1);
  for (int32_t row = from; row < to; row++) {
    int64_t i = a.row_ptr[row];
    int64_t j = b.row_ptr[row];
    int64_t a_end = a.row_ptr[row + 1];
    int64_t b_end = b.row_ptr[row + 1];
    int64_t length = a_end - i + b_end - j;
    ints shared = {0};
    while (i < a_end && j < b_end) {
      ints own;
      ints other;
      load_columns(a.columns, i, a_end, a.row_ptr[to], -1, &own);
      load_columns(b.columns, j, b_end, b.row_ptr[to], -2, &other);
      UNROLLED for (int lane = 0; lane < INT_LANES; lane++) { shared -= own == other[lane]; }
      int32_t a_last = last_of_block(a.columns, i, a_end);
      int32_t b_last = last_of_block(b.columns, j, b_end);
      i += (int64_t)INT_LANES * (a_last <= b_last);
      j += (int64_t)INT_LANES * (b_last <= a_last);
    }
    int32_t twice = 0;
    UNROLLED for (int lane = 0; lane < INT_LANES; lane++) { twice += shared[lane]; }
    lengths[row] = length - twice;
  }
}

INLINE void merge(struct matrix_view a, double alpha, struct matrix_view b, int32_t from,
                  int32_t to, int32_t *columns, double *values) {
  int64_t i = a.row_ptr[from];
  int64_t j = b.row_ptr[from];
  int64_t k = 0;
  for (int32_t row = from; row < to; row++) {
    int64_t a_end = a.row_ptr[row + 1];
    int64_t b_end = b.row_ptr[row + 1];
    for (; i < a_end && j < b_end; k++) {
      int32_t a_column = a.columns[i];
      int32_t b_column = b.columns[j];
      if (a_column == b_column) {
        columns[k] = a_column;
        values[k] = entry_value(a, i++) + alpha * entry_value(b, j++);
      } else if (a_column < b_column) {
        columns[k] = a_column;
        values[k] = entry_value(a, i++);
      } else {
        columns[k] = b_column;
        values[k] = alpha * entry_value(b, j++);
      }
    }
    for (; i < a_end; i++, k++) {
      columns[k] = a.columns[i];
      values[k] = entry_value(a, i);
    }
    for (; j < b_end; j++, k++) {
      columns[k] = b.columns[j];
      values[k] = alpha * entry_value(b, j);
    }
  }
}

void PER_BUILD(add_rows)(const int64_t *matrices, double alpha, int32_t from, int32_t to,
                         int32_t *columns, double *values) {
  struct matrix_view a = matrix_at(matrices, 0);
  struct matrix_view b = matrix_at(matrices, 1);
  if (a.values && b.values) { /* NOLINT(*-branch-clone): this copy has no tests in its loops */
    merge(a, alpha, b, from, to, columns, values);
  } else {
    merge(a, alpha, b, from, to, columns, values);
  }
}
