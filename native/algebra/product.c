/* Rows of a sparse product, by Gustavson's method: row i of A B is the sum of a[i][k] times row k
 * of B. With three factors, that row at once multiplies C, so A B is never stored or sorted.
 *
 * Terms are summed in a table, in the order in which they come and starting from +0. A column is
 * its own slot if the table is large enough, and is hashed otherwise. No branch asks whether a
 * column is new or where it belongs in its row, since no processor could predict that.
 *
 * Consecutive rows of A with the same columns, such as those of one node, are twins. They go
 * through together, each in one lane of a vector, and get the same bits as they would alone. */
#include "ints.h"

enum {
  /* Rows of a factor are fetched so many entries ahead, and their pointers twice as far. */
  AHEAD = 6,
  /* With so many slots for each column of a row, few collide. */
  SLOTS_PER_COLUMN = 4,
  /* Counting the smaller columns is quadratic, but on Zen 4 beats a radix sort up to here. */
  MAX_RANKED = 192,
  RANKED_AT_ONCE = 16,
  MAX_DIGIT_BITS = 9,
  /* Twins need a larger table, which they may not enlarge past this. */
  MAX_SLOTS_FOR_TWINS = 1 << 19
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
 * they are too few. The list of rows may be read up to `listed`. For twins, each factor and each
 * sum is a vector. */
INLINE ptrdiff_t add_terms(bool twins, bool hashed, struct table t, struct matrix_view terms,
                           ptrdiff_t count, ptrdiff_t listed, struct matrix_view b) {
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
    vec8 factors = twins ? vec8_load(terms.values + i * HEIGHT) : vec8_zero();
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
      if (twins) {
        double *sums = t.sums + slot * HEIGHT;
        vec8_store(sums, vec8_mul_add(factors, vec8_splat(entry_value(b, k)), vec8_load(sums)));
      } else {
        t.sums[slot] += factor * entry_value(b, k);
      }
    }
  }
  return size;
}

/* Leaves such a sum in the table's `row`, in any order, and returns its length or -1. */
INLINE ptrdiff_t combine(bool twins, struct table t, struct matrix_view terms, ptrdiff_t count,
                         ptrdiff_t listed, struct matrix_view b, int32_t cols) {
  ptrdiff_t size = b.values == NULL ? add_terms(twins, cols > t.slots, t, terms, count, listed, b)
                   : cols > t.slots ? add_terms(twins, true, t, terms, count, listed, b)
                                    : add_terms(twins, false, t, terms, count, listed, b);
  ptrdiff_t lanes = twins ? HEIGHT : 1;
  for (ptrdiff_t i = 0; i < size; i++) {
    int32_t slot = t.used[i];
    t.row.columns[i] = t.keys[slot] - 1;
    memcpy(t.row.values + i * lanes, t.sums + slot * lanes, lanes * sizeof *t.sums);
    t.keys[slot] = 0;
    memset(t.sums + slot * lanes, 0, lanes * sizeof *t.sums);
  }
  return size;
}

static ptrdiff_t combine_row(const struct table *t, struct matrix_view terms, ptrdiff_t count,
                             ptrdiff_t listed, const struct matrix_view *b, int32_t cols) {
  return combine(false, *t, terms, count, listed, *b, cols);
}

/* Takes the factors from the table's `row`. The sums of twins leave room for fewer slots. */
static ptrdiff_t combine_twins(const struct table *table, const int32_t *rows, ptrdiff_t count,
                               const struct matrix_view *b, int32_t cols) {
  struct table t = *table;
  t.slots /= HEIGHT;
  return combine(true, t, (struct matrix_view){NULL, rows, t.row.values}, count, count, *b, cols);
}

/* Returns how many rows from this one on have its columns, up to a vector's lanes. */
INLINE int32_t count_twins(struct matrix_view a, int32_t row, int32_t to) {
  const int32_t *own = a.columns + a.row_ptr[row];
  ptrdiff_t size = a.row_ptr[row + 1] - a.row_ptr[row];
  int32_t count = 1;
  while (count < HEIGHT && count < to - row &&
         a.row_ptr[row + count + 1] > a.row_ptr[row + count] && own[count * size] == own[0] &&
         a.row_ptr[row + count + 1] - a.row_ptr[row + count] == size &&
         memcmp(own + count * size, own, size * sizeof *own) == 0) {
    count++;
  }
  return count;
}

/* Moves the values of twins to the table's `row`, or returns false if they do not fit. */
static bool interleave(const struct table *t, struct matrix_view terms, ptrdiff_t size,
                       int32_t twins) {
  if (size * HEIGHT > t->slots) {
    return false;
  }
  for (ptrdiff_t i = 0; i < size; i++) {
    EACH_LANE (lane) {
      t->row.values[i * HEIGHT + lane] = lane < twins ? entry_value(terms, lane * size + i) : 0;
    }
  }
  return true;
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

static void sort(struct entries from, ptrdiff_t size, struct entries to) {
  size <= MAX_RANKED ? sort_by_rank(from, size, to) : sort_by_digits(from, size, to);
}

/* Sorts the entries' numbers, from the first twin's values to the second's, and then follows them.
 */
static void sort_twins(struct entries from, ptrdiff_t size, int32_t twins, bool with_columns,
                       struct entries to) {
  for (ptrdiff_t i = 0; i < size; i++) {
    to.values[i] = (double)i;
  }
  sort((struct entries){from.columns, to.values}, size,
       (struct entries){to.columns, to.values + size});
  for (ptrdiff_t i = 0; i < size; i++) {
    const double *lanes = from.values + (ptrdiff_t)to.values[size + i] * HEIGHT;
    for (ptrdiff_t twin = 0; twin < twins; twin++) {
      to.values[twin * size + i] = lanes[twin];
    }
  }
  for (ptrdiff_t twin = 1; with_columns && twin < twins; twin++) {
    memcpy(to.columns + twin * size, to.columns, size * sizeof *to.columns);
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
  for (int32_t row = from, twins; row < to; row += twins) {
    int64_t k = a.row_ptr[row];
    ptrdiff_t size = a.row_ptr[row + 1] - k;
    twins = size > 0 && slots < MAX_SLOTS_FOR_TWINS ? count_twins(a, row, to) : 1;
    if (size > 0) {
      struct matrix_view terms = {NULL, a.columns + k, a.values ? a.values + k : NULL};
      size = twins == 1 ? combine_row(&t, terms, size, a.row_ptr[to] - k, &b, b_cols)
             : interleave(&t, terms, size, twins)
                 ? combine_twins(&t, terms.columns, size, &b, b_cols)
                 : -1;
    }
    if (size > 0 && c_cols >= 0) {
      struct matrix_view terms = {NULL, t.row.columns, t.row.values};
      size = twins == 1 ? combine_row(&t, terms, size, size, &c, c_cols)
                        : combine_twins(&t, terms.columns, size, &c, c_cols);
    }
    if (size < 0 || twins * size > room - *entries) {
      return size < 0 ? ~row : row;
    }
    if (size > 0) {
      struct entries sorted = {columns ? columns + *entries : t.used, values + *entries};
      twins == 1 ? sort(t.row, size, sorted) : sort_twins(t.row, size, twins, columns, sorted);
    }
    for (int32_t twin = 0; lengths && twin < twins; twin++) {
      lengths[row + twin] = size;
    }
    *entries += twins * size;
  }
  return to;
}
