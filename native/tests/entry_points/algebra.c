/* Gathers, transposes, sums and products, against the same on dense arrays. */
#include <math.h>
#include <string.h>

#include "harness.h"

enum { TRIALS = 12, MAX_ROWS = 40, MAX_COLS = 700, PARTS = 3, MAX_TWINS = 8 };

/* Holds a matrix both ways. In the dense array, NaN stands for no entry. */
struct matrix {
  int32_t rows;
  int32_t cols;
  double *dense;
  int64_t *row_ptr;
  int32_t *columns;
  double *values; /* null if all are 1 */
};

static double *entry(struct matrix a, int32_t row, int32_t column) {
  return a.dense + (ptrdiff_t)row * a.cols + column;
}

static struct matrix empty(int32_t rows, int32_t cols) {
  struct matrix a = {.rows = rows, .cols = cols, .dense = NEW(double, (ptrdiff_t)rows *cols)};
  for (int32_t i = 0; i < rows * cols; i++) {
    a.dense[i] = NAN;
  }
  return a;
}

static void add_to(double *sum, double term) {
  *sum = isnan(*sum) ? term : isnan(term) ? *sum : *sum + term;
}

static struct matrix compressed(struct matrix a) {
  int64_t entries = 0;
  for (int32_t i = 0; i < a.rows * a.cols; i++) {
    entries += !isnan(a.dense[i]);
  }
  a.row_ptr = NEW(int64_t, a.rows + 1);
  a.columns = NEW(int32_t, entries);
  a.values = NEW(double, entries);
  for (int32_t i = 0, k = 0; i < a.rows * a.cols; i++) {
    if (!isnan(a.dense[i])) {
      a.columns[k] = i % a.cols;
      a.values[k++] = a.dense[i];
    }
    a.row_ptr[i / a.cols + 1] = k;
  }
  return a;
}

/* Draws a matrix, and writes its three addresses. */
static struct matrix draw_matrix(int32_t rows, int32_t cols, int64_t *addresses) {
  struct matrix a = empty(rows, cols);
  bool ones = draw(4) == 0;
  int32_t longest = 1 + draw(MAX_ROWS);
  for (int32_t row = 0; row < rows; row++) {
    bool is_twin = row > 0 && draw(2) == 0;
    for (int32_t column = 0; is_twin && column < cols; column++) {
      *entry(a, row, column) = isnan(*entry(a, row - 1, column)) ? NAN : ones ? 1.0 : draw(9) - 4;
    }
    for (int32_t left = is_twin ? 0 : draw(longest + 1); left > 0; left--) {
      *entry(a, row, draw(cols)) = ones ? 1 : draw(9) - 4;
    }
  }
  a = compressed(a);
  addresses[0] = (intptr_t)a.row_ptr;
  addresses[1] = (intptr_t)a.columns;
  addresses[2] = ones ? 0 : (intptr_t)a.values;
  return a;
}

/* Compares the entries of rows [from, to), and unless they are null their lengths and columns. */
static void expect_rows(struct matrix expected, int32_t from, int32_t to, const int64_t *lengths,
                        const int32_t *columns, const double *values) {
  int64_t start = expected.row_ptr[from];
  int64_t entries = expected.row_ptr[to] - start;
  for (int32_t row = from; lengths && row < to; row++) {
    EXPECT(lengths[row] == expected.row_ptr[row + 1] - expected.row_ptr[row]);
  }
  EXPECT(!columns || memcmp(columns, expected.columns + start, entries * sizeof *columns) == 0);
  EXPECT_EQUAL(values, expected.values + start, entries);
}

TEST(count_columns) {
  const int32_t columns[] = {2, 0, 2, 3, 2, 1};
  int64_t counts[] = {0, 0, 0, 5};
  st_count_columns(build.isa, columns, 5, 0, counts);
  EXPECT(counts[0] == 1 && counts[1] == 0 && counts[2] == 3 && counts[3] == 6);
  st_count_columns(build.isa, columns, 6, 1, counts);
  EXPECT(counts[0] == 3 && counts[1] == 4 && counts[2] == 3);
}

TEST(place_columns) {
  int64_t counts[] = {1, 0, 9, 2, 3, 9};
  int64_t starts[2];
  EXPECT(st_place_columns(build.isa, counts, 3, 2, 2, 10, NULL) == 16);
  EXPECT(st_place_columns(build.isa, counts, 3, 2, 2, 10, starts) == 16);
  const int64_t positions[] = {10, 13, 9, 11, 13, 9};
  EXPECT(starts[0] == 10 && starts[1] == 13 && memcmp(counts, positions, sizeof counts) == 0);
}

static void expect_transpose(int32_t isa, int32_t shift) {
  int64_t addresses[3];
  struct matrix a = draw_matrix(1 + draw(MAX_ROWS), 1 + draw(MAX_ROWS), addresses);
  struct matrix t = empty(a.cols, a.rows);
  for (int32_t i = 0; i < a.rows * a.cols; i++) {
    *entry(t, i % a.cols, i / a.cols) = a.dense[i];
  }
  t = compressed(t);
  int64_t *next = NEW(int64_t, t.rows);
  for (int32_t first = 0; first < t.rows; first += 1 << shift) {
    next[first >> shift] = t.row_ptr[first];
  }
  int32_t *rows = draw(3) == 0 ? NULL : NEW(int32_t, t.row_ptr[t.rows]);
  double *values = draw(3) == 0 ? NULL : NEW(double, t.row_ptr[t.rows]);
  uint16_t *offsets = shift == 0 ? NULL : NEW(uint16_t, t.row_ptr[t.rows]);
  for (int32_t part = 0; part < PARTS; part++) {
    st_scatter_rows(isa, addresses, a.rows * part / PARTS, a.rows * (part + 1) / PARTS, shift, next,
                    rows, values, offsets);
  }
  for (int32_t first = 0; shift > 0 && first < t.rows; first += 1 << shift) {
    int32_t columns = t.rows - first < 1 << shift ? t.rows - first : 1 << shift;
    int64_t from = t.row_ptr[first];
    int64_t to = t.row_ptr[first + columns];
    int64_t *starts = NEW(int64_t, columns);
    st_sort_group(isa, offsets, from, to, columns, starts, rows, values,
                  new_block(12 * (to - from)));
    EXPECT(memcmp(starts, t.row_ptr + first, columns * sizeof *starts) == 0);
  }
  expect_rows(t, 0, t.rows, NULL, rows, values ? values : t.values);
}

TEST(scatter_rows) {
  for (int32_t trial = 0; trial < TRIALS; trial++) {
    expect_transpose(build.isa, 0);
  }
}

TEST(sort_group) {
  for (int32_t trial = 0; trial < TRIALS; trial++) {
    expect_transpose(build.isa, 1 + trial % 4);
  }
}

/* Draws A and B, and returns A - 3 B. */
static struct matrix draw_sum(int64_t *addresses) {
  struct matrix a = draw_matrix(1 + draw(MAX_ROWS), 1 + draw(MAX_ROWS), addresses);
  struct matrix b = draw_matrix(a.rows, a.cols, addresses + 3);
  struct matrix sum = empty(a.rows, a.cols);
  for (int32_t i = 0; i < a.rows * a.cols; i++) {
    sum.dense[i] = a.dense[i];
    add_to(sum.dense + i, -3 * b.dense[i]);
  }
  return compressed(sum);
}

TEST(count_sum) {
  for (int32_t trial = 0; trial < TRIALS; trial++) {
    int64_t addresses[6];
    struct matrix sum = draw_sum(addresses);
    int32_t from = draw(sum.rows);
    int64_t *lengths = NEW(int64_t, sum.rows);
    st_count_sum(build.isa, addresses, from, sum.rows, lengths);
    expect_rows(sum, from, sum.rows, lengths, NULL, sum.values + sum.row_ptr[from]);
  }
}

TEST(add_rows) {
  for (int32_t trial = 0; trial < TRIALS; trial++) {
    int64_t addresses[6];
    struct matrix sum = draw_sum(addresses);
    int32_t from = draw(sum.rows);
    int64_t entries = sum.row_ptr[sum.rows] - sum.row_ptr[from];
    int32_t *columns = NEW(int32_t, entries);
    double *values = NEW(double, entries);
    st_add_rows(build.isa, addresses, -3, from, sum.rows, columns, values);
    expect_rows(sum, from, sum.rows, NULL, columns, values);
  }
}

static struct matrix product_of(struct matrix a, struct matrix b) {
  struct matrix c = empty(a.rows, b.cols);
  for (int32_t i = 0; i < a.rows; i++) {
    for (int64_t k = a.row_ptr[i]; k < a.row_ptr[i + 1]; k++) {
      for (int64_t n = b.row_ptr[a.columns[k]]; n < b.row_ptr[a.columns[k] + 1]; n++) {
        add_to(entry(c, i, b.columns[n]), a.values[k] * b.values[n]);
      }
    }
  }
  return compressed(c);
}

static bool are_twins(struct matrix a, int32_t row, int32_t other) {
  bool same = true;
  for (int32_t column = 0; column < a.cols; column++) {
    same &= !isnan(*entry(a, row, column)) == !isnan(*entry(a, other, column));
  }
  return same;
}

TEST(multiply_rows) {
  for (int32_t trial = 0; trial < TRIALS; trial++) {
    int64_t addresses[9];
    struct matrix a = draw_matrix(1 + draw(MAX_ROWS), 1 + draw(MAX_ROWS), addresses);
    struct matrix b = draw_matrix(a.cols, 1 + draw(MAX_COLS / (1 + trial % 2 * 9)), addresses + 3);
    struct matrix c = product_of(a, b);
    int32_t c_cols = trial % 2 ? 1 + draw(MAX_COLS) : -1;
    c = c_cols < 0 ? c : product_of(c, draw_matrix(b.cols, c_cols, addresses + 6));

    int64_t slots = ST_MIN_SLOTS;
    void *table = new_block(slots * ST_BYTES_PER_SLOT);
    int64_t *lengths = draw(3) == 0 ? NULL : NEW(int64_t, a.rows);
    for (int32_t from = 0, to = 0; from < a.rows; from = to) {
      int64_t room = draw((MAX_TWINS + 1) * MAX_COLS);
      int32_t *columns = lengths ? NEW(int32_t, room) : NULL;
      double *values = NEW(double, room);
      int64_t entries = -1;
      to = st_multiply_rows(build.isa, addresses, b.cols, c_cols, from, a.rows, table, slots, room,
                            &entries, lengths, columns, values);
      if (to < 0) {
        EXPECT(slots < (int64_t)MAX_TWINS * MAX_COLS);
        to = ~to;
        slots *= 2;
        table = new_block(slots * ST_BYTES_PER_SLOT);
      } else {
        int32_t end = to + 1;
        while (end < a.rows && end < to + MAX_TWINS && are_twins(a, to, end)) {
          end++;
        }
        EXPECT(to == a.rows || c.row_ptr[end] - c.row_ptr[from] > room);
      }
      EXPECT(entries == c.row_ptr[to] - c.row_ptr[from]);
      expect_rows(c, from, to, lengths, columns, values);
    }
  }
}

TEST(gather_rows) {
  for (int32_t trial = 0; trial < TRIALS; trial++) {
    int64_t addresses[3];
    struct matrix a = draw_matrix(1 + draw(MAX_ROWS), 1 + draw(MAX_COLS), addresses);
    int32_t count = draw(2 * MAX_ROWS);
    int32_t room = draw(MAX_COLS);
    int32_t *rows = NEW(int32_t, count);
    for (int32_t i = 0; i < count; i++) {
      rows[i] = draw(a.rows);
    }
    int32_t most = count < room ? count : room;
    int32_t *starts = NEW(int32_t, most + 1);
    int64_t *positions = NEW(int64_t, most);
    int32_t *columns = NEW(int32_t, room);
    double *values = trial % 2 ? NEW(double, room) : NULL;
    int32_t done =
        st_gather_rows(build.isa, addresses, rows, count, room, starts, positions, columns, values);
    EXPECT(done == most || a.row_ptr[rows[done] + 1] - a.row_ptr[rows[done]] > room - starts[done]);
    for (int32_t i = 0; i < done; i++) {
      int64_t start = a.row_ptr[rows[i]];
      int64_t length = a.row_ptr[rows[i] + 1] - start;
      EXPECT(positions[i] == start && starts[i + 1] - starts[i] == length);
      for (int64_t k = 0; k < length; k++) {
        EXPECT(columns[starts[i] + k] == a.columns[start + k]);
        EXPECT(!values || values[starts[i] + k] == a.values[start + k]);
      }
    }
  }
}

TEST(gather_values) {
  enum { COUNT = 300, VALUES = 20 };
  double *values = draw_reals(VALUES);
  values[0] = -0.0;
  values[1] = -1e-300;
  int32_t *sources = NEW(int32_t, COUNT);
  for (int32_t i = 0; i < COUNT; i++) {
    sources[i] = draw(VALUES + 1) - 1;
  }
  for (int32_t trial = 0; trial < 4; trial++) {
    int32_t precision = trial % 2 ? ST_FLOAT : ST_DOUBLE;
    bool ones = trial >= 2;
    void *to = narrowed(precision, NEW(double, COUNT), COUNT);
    st_gather_values(build.isa, ones ? NULL : values, sources, COUNT, precision == ST_FLOAT, to);
    const double *actual = widened(precision, to, COUNT);
    for (int32_t i = 0; i < COUNT; i++) {
      double expected = sources[i] < 0 ? 0 : ones ? 1 : rounded(precision, values[sources[i]]);
      EXPECT(actual[i] == expected);
      EXPECT(expected != 0 || (signbit(actual[i]) != 0) == (sources[i] < 0));
    }
  }
}
