/* The steps of a counting sort by column. Transpose.java shares them among the threads, and says
 * when it first sorts by groups of columns. */
#include "../kernels/kernels.h"

void PER_BUILD(count_columns)(const int32_t *columns, int64_t entries, int32_t shift,
                              int64_t *counts) {
  for (int64_t k = 0; k < entries; k++) {
    counts[columns[k] >> shift]++;
  }
}

int64_t PER_BUILD(place_columns)(int64_t *counts, int64_t stride, int32_t parts, int32_t columns,
                                 int64_t start, int64_t *starts) {
  if (starts == NULL) {
    for (int32_t part = 0; part < parts; part++, counts += stride) {
      for (int32_t column = 0; column < columns; column++) {
        start += counts[column];
      }
    }
    return start;
  }
  for (int32_t column = 0; column < columns; column++) {
    starts[column] = start;
    for (int64_t part = 0, at = column; part < parts; part++, at += stride) {
      int64_t count = counts[at];
      counts[at] = start;
      start += count;
    }
  }
  return start;
}

struct target {
  int64_t *next;
  int32_t *rows;
  double *values;
  uint16_t *offsets;
};

INLINE void scatter(struct matrix_view a, int32_t from, int32_t to, int32_t shift,
                    struct target t) {
  int64_t k = a.row_ptr[from];
  for (int32_t row = from; row < to; row++) {
    for (int64_t end = a.row_ptr[row + 1]; k < end; k++) {
      int32_t column = a.columns[k];
      int64_t position = t.next[column >> shift]++;
      if (t.rows) {
        t.rows[position] = row;
      }
      if (t.values) {
        t.values[position] = entry_value(a, k);
      }
      if (shift > 0) { /* the groups are more streams than the hardware would follow */
        t.offsets[position] = column & ((1 << shift) - 1);
        prefetch_at(t.offsets, position * 2 + LINE_BYTES);
        if (t.rows) {
          prefetch_at(t.rows, position * 4 + LINE_BYTES);
        }
        if (t.values) {
          prefetch_at(t.values, position * 8 + LINE_BYTES);
        }
      }
    }
  }
}

void PER_BUILD(scatter_rows)(const int64_t *matrix, int32_t from, int32_t to, int32_t shift,
                             int64_t *next, int32_t *rows, double *values, uint16_t *offsets) {
  struct matrix_view a = matrix_at(matrix, 0);
  struct target t = {next, rows, values, offsets};
  if (rows && values && a.values) { /* these copies have no tests for them in their loops */
    shift > 0 ? scatter(a, from, to, shift, t) : scatter(a, from, to, 0, t);
  } else {
    scatter(a, from, to, shift, t);
  }
}

void PER_BUILD(sort_group)(const uint16_t *offsets, int64_t from, int64_t to, int32_t columns,
                           int64_t *starts, int32_t *rows, double *values, void *scratch) {
  int64_t entries = to - from;
  double *old_values = scratch;
  int32_t *old_rows = (int32_t *)(old_values + entries);
  if (values) {
    memcpy(old_values, values + from, entries * sizeof *values);
  }
  if (rows) {
    memcpy(old_rows, rows + from, entries * sizeof *rows);
  }
  for (int64_t k = from; k < to; k++) {
    starts[offsets[k]]++;
  }
  for (int64_t column = 0, end = from; column < columns; column++) {
    end += starts[column];
    starts[column] = end;
  }
  for (int64_t k = entries - 1; k >= 0; k--) {
    int64_t position = --starts[offsets[from + k]];
    if (values) {
      values[position] = old_values[k];
    }
    if (rows) {
      rows[position] = old_rows[k];
    }
  }
}
