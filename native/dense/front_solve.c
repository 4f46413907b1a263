/* Substitution with one front's factor. Row i of w holds `lanes` right-hand sides: one, or a
 * multiple of eight. Their real parts come before any imaginary ones. */
#include "trapezoid.h"

/* Going backward, so many columns are read from each strip at a time. */
enum { COLUMN_BLOCK = 128, AHEAD_BYTES = STREAM_AHEAD_BYTES / 2 };

enum { COLUMN_BYTES = COLUMN * sizeof(stored) };

/* One number for each row of a strip. */
typedef struct {
  numbers part[PARTS];
} numbers8;

#define RETURN_NUMBERS8(expression)                                                                \
  numbers8 eight;                                                                                  \
  EACH_PART (p) {                                                                                  \
    eight.part[p] = (expression);                                                                  \
  }                                                                                                \
  return eight

INLINE numbers8 numbers8_zero(void) { RETURN_NUMBERS8(numbers_zero()); }

INLINE numbers8 numbers8_splat(number a) { RETURN_NUMBERS8(numbers_splat(a)); }

INLINE numbers8 add_column_times(const stored *column, numbers8 factor, numbers8 sum) {
  RETURN_NUMBERS8(numbers_fma(entries_load(column + p * LANES), factor.part[p], sum.part[p]));
}

INLINE number numbers8_sum(numbers8 v) {
  numbers total = v.part[0];
  UNROLLED for (int p = 1; p < PARTS; p++) { total = numbers_add(total, v.part[p]); }
  return numbers_sum(total);
}

INLINE number row_at(const real *w, ptrdiff_t row) { return number_at(w + row * PLANES, 1); }
INLINE void set_row(real *w, ptrdiff_t row, number x) { number_store(w + row * PLANES, 1, x); }

/* Reads the first eight rows of a single vector. */
INLINE numbers8 load_rows(const real *w) {
  real planes[COLUMN];
  EACH_LANE (i) {
    number_store(planes + i, HEIGHT, row_at(w, i));
  }
  RETURN_NUMBERS8(numbers_load((IS_COMPLEX ? planes : w) + p * LANES, HEIGHT));
}

INLINE void store_rows(real *w, numbers8 v) {
  real planes[COLUMN];
  EACH_PART (p) {
    numbers_store((IS_COMPLEX ? planes : w) + p * LANES, HEIGHT, v.part[p]);
  }
  UNROLLED for (ptrdiff_t i = 0; IS_COMPLEX && i < HEIGHT; i++) {
    set_row(w, i, number_at(planes + i, HEIGHT));
  }
}

/* Finishes one row of w: subtracts `count` other rows times their entries, and scales it. */
INLINE void finish_row(real *row, const real *others, ptrdiff_t lanes, const stored *entries,
                       ptrdiff_t entry_step, ptrdiff_t count, number scale) {
  for (ptrdiff_t lane = 0; lane < lanes; lane += HEIGHT) {
    numbers x[PARTS];
    EACH_PART (p) {
      x[p] = numbers_load(row + lane + p * LANES, lanes);
    }
    for (ptrdiff_t k = 0; k < count; k++) {
      numbers factor = numbers_splat(number_scaled(entry_at(entries + k * entry_step), -1));
      EACH_PART (p) {
        const real *other = others + k * lanes * PLANES + lane + p * LANES;
        x[p] = numbers_fma(numbers_load(other, lanes), factor, x[p]);
      }
    }
    EACH_PART (p) {
      numbers_store(row + lane + p * LANES, lanes, numbers_times(x[p], scale));
    }
  }
}

/* Returns a strip's rows of w, less the product of some of its columns with their rows. */
INLINE numbers8 rest_of_strip(const stored *strip, const real *w, ptrdiff_t top, ptrdiff_t from,
                              ptrdiff_t to) {
  numbers8 even = numbers8_zero();
  numbers8 odd = even;
  ptrdiff_t j = from;
  for (; j + 1 < to; j += 2) {
    UNROLLED_FOR (line, 2 * COLUMN_BYTES / LINE_BYTES) {
      prefetch_at(strip + j * COLUMN, AHEAD_BYTES + line * LINE_BYTES);
    }
    even = add_column_times(strip + j * COLUMN, numbers8_splat(row_at(w, j)), even);
    odd = add_column_times(strip + (j + 1) * COLUMN, numbers8_splat(row_at(w, j + 1)), odd);
  }
  if (j < to) {
    prefetch_column(strip + j * COLUMN, AHEAD_BYTES);
    even = add_column_times(strip + j * COLUMN, numbers8_splat(row_at(w, j)), even);
  }
  numbers8 given = load_rows(w + top * PLANES);
  RETURN_NUMBERS8(numbers_sub(given.part[p], numbers_add(even.part[p], odd.part[p])));
}

static void forward_one(const stored *factor, ptrdiff_t width, real *w, ptrdiff_t row_from,
                        ptrdiff_t row_to, ptrdiff_t column_from, ptrdiff_t column_to) {
  for (ptrdiff_t top = strip_start(row_from); top < row_to; top += HEIGHT) {
    const stored *strip = factor + place(width, top, 0);
    /* A strip whose wanted rows all lie under the columns is a plain product. */
    bool is_below = larger(top, row_from) >= column_to;
    numbers8 rest = rest_of_strip(strip, w, top, column_from, is_below ? column_to : top);
    if (is_below && top >= row_from) {
      store_rows(w + top * PLANES, rest);
      continue;
    }
    real x[COLUMN];
    store_rows(x, rest);
    ptrdiff_t pivots = is_below ? 0 : column_to - top;
    EACH_LANE (j) {
      if (j < pivots) {
        const stored *column = strip + (top + j) * COLUMN;
        prefetch_column(column, AHEAD_BYTES);
        number known = number_mul(row_at(x, j), entry_at(column + j));
        set_row(x, j, known);
        UNROLLED for (ptrdiff_t i = j + 1; i < HEIGHT; i++) {
          set_row(x, i, number_sub(row_at(x, i), number_mul(entry_at(column + i), known)));
        }
      }
    }
    EACH_LANE (i) {
      if (top + i >= row_from) {
        set_row(w, top + i, row_at(x, i));
      }
    }
  }
}

INLINE void forward_patch(ptrdiff_t tall, const stored *strip, real *w, ptrdiff_t lanes,
                          ptrdiff_t row, ptrdiff_t from, ptrdiff_t to) {
  real *vectors[TALL];
  UNROLLED_FOR (t, tall) {
    vectors[t] = w + t * LANES;
  }
  patch p;
  patch_clear(&p, tall);
  for (ptrdiff_t j = from; j < to; j++) {
    prefetch_column(strip + j * COLUMN, AHEAD_BYTES);
    patch_add(&p, tall, (const real *const *)vectors, j * lanes * PLANES, lanes, strip + j * COLUMN,
              1);
  }
  patch_subtract(&p, tall, vectors, row * lanes * PLANES, lanes, 0, WIDE, false);
}

void PER_BUILD(front_forward)(const void *factor, int32_t width, real *w, int32_t lanes,
                              int32_t row_from, int32_t row_to, int32_t column_from,
                              int32_t column_to) {
  if (lanes == 1) {
    forward_one(factor, width, w, row_from, row_to, column_from, column_to);
    return;
  }
  for (ptrdiff_t top = row_from; top < row_to; top += HEIGHT) {
    const stored *strip = (const stored *)factor + place(width, top, 0);
    ptrdiff_t left = smaller(top, column_to);
    for (ptrdiff_t lane = 0; lane < lanes && left > column_from; lane += (ptrdiff_t)TALL * LANES) {
      for (ptrdiff_t i = 0; i < HEIGHT; i += WIDE) {
        WITH_TALL((lanes - lane) / LANES, forward_patch, strip + i, w + lane, lanes, top + i,
                  column_from, left);
      }
    }
    ptrdiff_t pivots = column_to - top;
    for (ptrdiff_t i = 0; i < HEIGHT && pivots > 0; i++) {
      const stored *entries = strip + top * COLUMN + i;
      prefetch_column(entries + i * COLUMN, AHEAD_BYTES);
      finish_row(w + (top + i) * lanes * PLANES, w + top * lanes * PLANES, lanes, entries, COLUMN,
                 smaller(i, pivots), i < pivots ? entry_at(entries + i * COLUMN) : number_of(1));
    }
  }
}

/* Going backward, how many bytes further on is what will be read a little later? Fronts lie in the
 * order of their elimination, so it is above: in this front, or in the one before. */
INLINE ptrdiff_t bytes_behind(ptrdiff_t width, ptrdiff_t top, ptrdiff_t columns) {
  ptrdiff_t rows = strip_end(AHEAD_BYTES / (COLUMN_BYTES / HEIGHT) / columns);
  ptrdiff_t entries = top >= rows ? place(width, top, 0) - place(width, top - rows, 0) : 0;
  return -larger(entries * (ptrdiff_t)sizeof(stored), AHEAD_BYTES);
}

static void backward_one(const stored *factor, ptrdiff_t width, real *w, ptrdiff_t row_from,
                         ptrdiff_t row_to, ptrdiff_t from, ptrdiff_t to) {
  numbers8 sums[COLUMN_BLOCK];
  for (ptrdiff_t j = 0; j < to - from; j++) {
    sums[j] = numbers8_zero();
  }
  ptrdiff_t behind = bytes_behind(width, strip_start(row_to - 1), to - from);
  for (ptrdiff_t top = strip_start(row_to - 1); top >= larger(row_from, from); top -= HEIGHT) {
    const stored *strip = factor + place(width, top, 0);
    if (top < width && width > COLUMN_BLOCK) {
      behind = bytes_behind(width, top, to - from);
    }
    if (top < to) {
      real x[COLUMN];
      memcpy(x, w + top * PLANES, sizeof x);
      UNROLLED for (ptrdiff_t j = HEIGHT - 1; j >= 0; j--) {
        if (top + j < to) {
          const stored *column = strip + (top + j) * COLUMN;
          prefetch_column(column, behind);
          number rest = number_sub(row_at(x, j), numbers8_sum(sums[top + j - from]));
          UNROLLED for (ptrdiff_t i = HEIGHT - 1; i > j; i--) {
            rest = number_sub(rest, number_mul(entry_at(column + i), row_at(x, i)));
          }
          set_row(x, j, number_mul(rest, entry_at(column + j)));
          set_row(w, top + j, row_at(x, j));
        }
      }
    }
    numbers8 known = load_rows(w + top * PLANES);
    for (ptrdiff_t j = smaller(top, to) - 1; j >= from; j--) {
      prefetch_column(strip + j * COLUMN, behind);
      sums[j - from] = add_column_times(strip + j * COLUMN, known, sums[j - from]);
    }
  }
  for (ptrdiff_t j = from; j < smaller(to, row_from); j++) {
    set_row(w, j, number_sub(row_at(w, j), numbers8_sum(sums[j - from])));
  }
}

INLINE void backward_patch(ptrdiff_t tall, const stored *factor, ptrdiff_t width, real *w,
                           ptrdiff_t lanes, ptrdiff_t row_from, ptrdiff_t row_to, ptrdiff_t column,
                           ptrdiff_t count, ptrdiff_t behind) {
  real *vectors[TALL];
  UNROLLED_FOR (t, tall) {
    vectors[t] = w + t * LANES;
  }
  patch p;
  patch_clear(&p, tall);
  for (ptrdiff_t top = row_from; top < row_to; top += HEIGHT) {
    const stored *tile = factor + place(width, top, column);
    _Pragma("GCC unroll 1") for (ptrdiff_t i = 0; i < HEIGHT; i++) {
      prefetch_column(tile + i * COLUMN, behind);
      patch_add(&p, tall, (const real *const *)vectors, (top + i) * lanes * PLANES, lanes, tile + i,
                COLUMN);
    }
  }
  patch_subtract(&p, tall, vectors, column * lanes * PLANES, lanes, 0, count, false);
}

static void backward_many(const stored *factor, ptrdiff_t width, real *w, ptrdiff_t lanes,
                          ptrdiff_t row_from, ptrdiff_t row_to, ptrdiff_t from, ptrdiff_t to) {
  for (ptrdiff_t left = strip_start(to - 1); left >= from; left -= HEIGHT) {
    ptrdiff_t count = smaller(HEIGHT, to - left);
    ptrdiff_t below = larger(row_from, left + HEIGHT);
    /* The next column of tiles, or else the end of the front before this one. */
    ptrdiff_t behind = left > 0 ? -HEIGHT * COLUMN_BYTES
                                : -place(width, strip_end(row_to), 0) * (ptrdiff_t)sizeof(stored);
    for (ptrdiff_t lane = 0; lane < lanes && below < row_to; lane += (ptrdiff_t)TALL * LANES) {
      for (ptrdiff_t j = 0; j < count; j += WIDE) {
        WITH_TALL((lanes - lane) / LANES, backward_patch, factor, width, w + lane, lanes, below,
                  row_to, left + j, count - j, behind);
      }
    }
    for (ptrdiff_t j = count - 1; j >= 0 && left >= row_from; j--) {
      const stored *diagonal = factor + place(width, left + j, left + j);
      real *row = w + (left + j) * lanes * PLANES;
      finish_row(row, row + lanes * PLANES, lanes, diagonal + 1, 1, HEIGHT - 1 - j,
                 entry_at(diagonal));
    }
  }
}

void PER_BUILD(front_backward)(const void *factor, int32_t width, real *w, int32_t lanes,
                               int32_t row_from, int32_t row_to, int32_t column_from,
                               int32_t column_to) {
  if (lanes > 1) {
    backward_many(factor, width, w, lanes, row_from, row_to, column_from, column_to);
    return;
  }
  for (ptrdiff_t to = column_to; to > column_from;) {
    ptrdiff_t from = column_from + (to - column_from - 1) / COLUMN_BLOCK * COLUMN_BLOCK;
    backward_one(factor, width, w, row_from, row_to, from, to);
    to = from;
  }
}
