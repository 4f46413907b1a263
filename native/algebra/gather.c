/* Reads rows or values from all over a matrix. Unlike Java, C can prefetch, and is as quick on its
 * first call as later. */
#include "../kernels/kernels.h"

enum { ROWS_AHEAD = 12, VALUES_AHEAD = 256 };

/* The hardware follows a longer row by itself. */
INLINE void prefetch_row(const void *array, ptrdiff_t entry_bytes, int64_t start, int64_t end) {
  prefetch_at(array, start * entry_bytes);
  prefetch_at(array, (start + end) / 2 * entry_bytes);
  prefetch_at(array, (end - 1) * entry_bytes);
}

int32_t PER_BUILD(gather_rows)(const int64_t *matrix, const int32_t *rows, int32_t count,
                               int32_t room, int32_t *starts, int64_t *positions, int32_t *columns,
                               double *values) {
  struct matrix_view a = matrix_at(matrix, 0);
  int32_t at = 0;
  for (int32_t i = -2 * ROWS_AHEAD; i < count; i++) {
    if (i < count - 2 * ROWS_AHEAD) {
      __builtin_prefetch(a.row_ptr + rows[i + 2 * ROWS_AHEAD]);
    }
    if (i >= -ROWS_AHEAD && i < count - ROWS_AHEAD) {
      const int64_t *soon = a.row_ptr + rows[i + ROWS_AHEAD];
      prefetch_row(a.columns, sizeof *columns, soon[0], soon[1]);
      if (values && a.values) {
        prefetch_row(a.values, sizeof *values, soon[0], soon[1]);
      }
    }
    if (i < 0) {
      continue;
    }
    int64_t start = a.row_ptr[rows[i]];
    int64_t length = a.row_ptr[rows[i] + 1] - start;
    if (i == room || length > room - at) {
      return i;
    }
    for (int64_t k = 0; k < length; k++) {
      columns[at + k] = a.columns[start + k];
    }
    for (int64_t k = 0; values && k < length; k++) {
      values[at + k] = entry_value(a, start + k);
    }
    at += (int32_t)length;
    positions[i] = start;
    starts[i + 1] = at;
  }
  return count;
}

/* Padding is erratic, so it reads a -0.0 of its own where a branch would be mispredicted. */
INLINE void gather(const double *values, const int32_t *sources, ptrdiff_t count, bool as_floats,
                   void *to) {
  static const double CONSTANTS[] = {1, -0.0};
  static const double ZEROS[] = {0.0, -0.0};
  for (ptrdiff_t i = 0; i < count; i++) {
    if (values && i + VALUES_AHEAD < count) {
      prefetch_at(values, sources[i + VALUES_AHEAD] * (ptrdiff_t)sizeof *values);
    }
    size_t is_padding = sources[i] < 0;
    const double *from[] = {values ? values + (is_padding ? 0 : sources[i]) : CONSTANTS,
                            CONSTANTS + 1};
    if (as_floats) {
      ((float *)to)[i] = (float)*from[is_padding] + (float)ZEROS[is_padding];
    } else {
      ((double *)to)[i] = *from[is_padding] + ZEROS[is_padding];
    }
  }
}

void PER_BUILD(gather_values)(const double *values, const int32_t *sources, int32_t count,
                              int32_t as_floats, void *to) {
  if (values && !as_floats) { /* this copy has no tests in its loop */
    gather(values, sources, count, false, to);
  } else {
    gather(values, sources, count, as_floats, to);
  }
}
