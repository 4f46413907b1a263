/* Rows of a sparse product, by Gustavson's method: row i of A B is the sum of a[i][k] times row k
 * of B. With three factors, that row at once multiplies C, so A B is never stored or sorted.
 *
 * Terms are summed in a table, in the order in which they come and starting from +0. A column is
 * its own slot if the table is large enough, and is hashed otherwise. No branch asks whether a
 * column is new or where it belongs in its row, since no processor could predict that. */
#include "ints.h"

enum {
  /* Rows of a factor are fetched so many entries ahead, and their pointers twice as far. */
  AHEAD = 6,
  /* With so many slots for each column of a row, few collide. */
  SLOTS_PER_COLUMN = 4,
  /* Counting the smaller columns is quadratic, but on Zen 4 beats a radix sort up to here. */
  MAX_RANKED = 192,
  RANKED_AT_ONCE = 16,
  MAX_DIGIT_BITS = 9
};

/* 2^32 over the golden ratio, which spreads evenly spaced columns evenly. */
static const uint32_t SPREAD = 0x9E3779B9;

struct entries {
  int32_t *columns;
  double *values;
};

struct table {
  int64_t slots;
  int32_t *keys; /* a slot's column plus 1, or 0 if it is free */
  double *sums;
  int32_t *used;      /* the slots, as they were claimed */
  struct entries row; /* the last row that was taken out */
};

/* The two lists at the end have room for some entries more than there are slots. */
static struct table lay_out(void *memory, int64_t slots) {
  double *doubles = memory;
  int32_t *ints = (int32_t *)(doubles + 2 * slots);
  return (struct table){
      slots, ints, doubles, ints + slots, {ints + 2 * slots + slots / 2, doubles + slots}};
}

INLINE void fetch_row(struct matrix_view b, const int32_t *rows) {
  __builtin_prefetch(b.row_ptr + rows[2 * (ptrdiff_t)AHEAD]);
  int64_t start = b.row_ptr[rows[AHEAD]];
  prefetch_at(b.columns, start * 4);
  prefetch_at(b.columns, start * 4 + LINE_BYTES / 2);
  if (b.values) {
    prefetch_at(b.values, start * 8);
    prefetch_at(b.values, start * 8 + LINE_BYTES);
  }
}

/* Adds each of some rows of B times its factor, and returns the number of slots in use, or -1 if
 * they are too few. The list of rows may be read up to `listed`. */
INLINE ptrdiff_t add_terms(bool hashed, struct table t, struct matrix_view terms, ptrdiff_t count,
                           ptrdiff_t listed, struct matrix_view b) {
  int shift = __builtin_clzll(t.slots) - 31;
  ptrdiff_t size = 0;
  for (ptrdiff_t i = 0; i < count; i++) {
    if (i + 2 * (ptrdiff_t)AHEAD < listed) {
      fetch_row(b, terms.columns + i);
    }
    int64_t k = b.row_ptr[terms.columns[i]];
    int64_t end = b.row_ptr[terms.columns[i] + 1];
    if (hashed && SLOTS_PER_COLUMN * (size + end - k) > t.slots) {
      return -1;
    }
    for (double factor = entry_value(terms, i); k < end; k++) {
      int32_t key = b.columns[k] + 1;
      ptrdiff_t slot = hashed ? (uint32_t)key * SPREAD >> shift : (uint32_t)b.columns[k];
      /* One branch tests that the slot is neither free nor the column's own. */
      while (hashed && __builtin_expect((int64_t)t.keys[slot] * (t.keys[slot] - key) != 0, 0)) {
        slot = (slot + 1) & (t.slots - 1);
      }
      t.used[size] = (int32_t)slot;
      size += t.keys[slot] == 0;
      t.keys[slot] = key;
      t.sums[slot] += factor * entry_value(b, k);
    }
  }
  return size;
}

/* Leaves such a sum in the table's `row`, in any order, and returns its length or -1. */
static ptrdiff_t combine(const struct table *table, struct matrix_view terms, ptrdiff_t count,
                         ptrdiff_t listed, const struct matrix_view *matrix, int32_t cols) {
  struct table t = *table;
  struct matrix_view b = *matrix;
  ptrdiff_t size = b.values == NULL ? add_terms(cols > t.slots, t, terms, count, listed, b)
                   : cols > t.slots ? add_terms(true, t, terms, count, listed, b)
                                    : add_terms(false, t, terms, count, listed, b);
  for (ptrdiff_t i = 0; i < size; i++) {
    int32_t slot = t.used[i];
    t.row.columns[i] = t.keys[slot] - 1;
    t.row.values[i] = t.sums[slot];
    t.keys[slot] = 0;
    t.sums[slot] = 0;
  }
  return size;
}

/* Moves each entry to the place that the number of smaller columns gives. */
INLINE void sort_by_rank(struct entries from, ptrdiff_t size, struct entries to) {
  enum { VECTORS = RANKED_AT_ONCE / INT_LANES };
  int32_t ranks[MAX_RANKED];
  for (ptrdiff_t first = 0; first < size; first += RANKED_AT_ONCE) {
    const ints *own = (const ints *)(from.columns + first);
    ints smaller[VECTORS] = {0};
    for (ptrdiff_t j = 0; j < size; j++) {
      UNROLLED for (int v = 0; v < VECTORS; v++) { smaller[v] -= own[v] > from.columns[j]; }
    }
    UNROLLED for (int v = 0; v < VECTORS; v++) { ((ints *)(ranks + first))[v] = smaller[v]; }
  }
  for (ptrdiff_t i = 0; i < size; i++) {
    to.columns[ranks[i]] = from.columns[i];
    to.values[ranks[i]] = from.values[i];
  }
}

/* Sorts by the lowest digit of each column's distance from the least, and then by each higher. */
static void sort_by_digits(struct entries from, ptrdiff_t size, struct entries to) {
  int32_t least = INT32_MAX;
  int32_t most = 0;
  for (ptrdiff_t i = 0; i < size; i++) {
    least = from.columns[i] < least ? from.columns[i] : least;
    most = from.columns[i] > most ? from.columns[i] : most;
  }
  int bits = 32 - __builtin_clz(most - least);
  int passes = (bits + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
  int digit_bits = (bits + passes - 1) / passes;
  int32_t mask = (1 << digit_bits) - 1;
  for (int pass = 0, shift = 0; pass < passes; pass++, shift += digit_bits) {
    int32_t next[1 << MAX_DIGIT_BITS] = {0};
    for (ptrdiff_t i = 0; i < size; i++) {
      next[(from.columns[i] - least) >> shift & mask]++;
    }
    for (int32_t digit = 0, start = 0; digit <= mask; digit++) {
      int32_t count = next[digit];
      next[digit] = start;
      start += count;
    }
    for (ptrdiff_t i = 0; i < size; i++) {
      int32_t place = next[(from.columns[i] - least) >> shift & mask]++;
      to.columns[place] = from.columns[i];
      to.values[place] = from.values[i];
    }
    struct entries sorted = to;
    to = from;
    from = sorted;
  }
  if (passes % 2 == 0) {
    memcpy(to.columns, from.columns, size * sizeof *to.columns);
    memcpy(to.values, from.values, size * sizeof *to.values);
  }
}

int32_t PER_BUILD(multiply_rows)(const int64_t *matrices, int32_t b_cols, int32_t c_cols,
                                 int32_t from, int32_t to, void *table, int64_t slots, int64_t room,
                                 int64_t *entries, int64_t *lengths, int32_t *columns,
                                 double *values) {
  struct table t = lay_out(table, slots);
  struct matrix_view a = matrix_at(matrices, 0);
  struct matrix_view b = matrix_at(matrices, 1);
  struct matrix_view c = matrix_at(matrices, c_cols < 0 ? 1 : 2);
  *entries = 0;
  for (int32_t row = from; row < to; row++) {
    int64_t k = a.row_ptr[row];
    ptrdiff_t size = a.row_ptr[row + 1] - k;
    if (size > 0) {
      struct matrix_view terms = {NULL, a.columns + k, a.values ? a.values + k : NULL};
      size = combine(&t, terms, size, a.row_ptr[to] - k, &b, b_cols);
    }
    if (size > 0 && c_cols >= 0) {
      struct matrix_view terms = {NULL, t.row.columns, t.row.values};
      size = combine(&t, terms, size, size, &c, c_cols);
    }
    if (size < 0 || size > room - *entries) {
      return size < 0 ? ~row : row;
    }
    if (size > 0) {
      struct entries sorted = {columns ? columns + *entries : t.used, values + *entries};
      size <= MAX_RANKED ? sort_by_rank(t.row, size, sorted) : sort_by_digits(t.row, size, sorted);
    }
    if (lengths) {
      lengths[row] = size;
    }
    *entries += size;
  }
  return to;
}
