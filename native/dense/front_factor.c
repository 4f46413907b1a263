/* Factorises and assembles fronts. */
#include "trapezoid.h"

/* BLOCK_ROWS by DEPTH entries of a stay in the second-level cache, and a strip of b in the first.
 */
enum { BLOCK_ROWS = 192, DEPTH = 256 / PLANES, TILE_LINES = WIDE * COLUMN * sizeof(real) / 64 };

/* A front's pivots: first their values, or their sizes if they are complex, and then the signs of
 * complex ones. A sign is the pivot over its size. */
struct pivots {
  double *values;
  double *complex_signs;
  bool is_hermitian;
};

INLINE struct pivots pivots_from(double *pivots, ptrdiff_t width, ptrdiff_t first,
                                 bool is_hermitian) {
  return (struct pivots){pivots + first, IS_COMPLEX ? pivots + width + first * PLANES : NULL,
                         IS_COMPLEX && is_hermitian};
}

INLINE number sign_of(struct pivots pivots, ptrdiff_t k) {
  RETURN_PLANES(number, (real)(IS_COMPLEX ? pivots.complex_signs[k * PLANES + q]
                                          : copysign(1, pivots.values[k])));
}

INLINE void update_patch(ptrdiff_t tall, const real *const *a, ptrdiff_t a_offset, const real *b,
                         ptrdiff_t depth, real *const *c, ptrdiff_t c_offset, ptrdiff_t from,
                         ptrdiff_t to, bool overwrites, const real *next_b) {
  const real *rows[TALL * STACK];
  real *targets[TALL * STACK];
  UNROLLED_FOR (v, tall * STACK) {
    /* NOLINTNEXTLINE(*.UndefinedBinaryOperatorResult): a row_block fills its last stack */
    rows[v] = a[v] + a_offset;
    targets[v] = c[v] + c_offset;
  }
  patch p;
  patch_clear(&p, tall);
  ptrdiff_t k = 0;
  enum { SLOTS = 4 * STACK, STEPS = SLOTS * TILE_LINES };
  if (depth >= STEPS) {
    /* Spread over the first steps, these prefetches do not hold up the loads of a. */
    for (; k < STEPS; k++) {
      prefetch_at(targets[smaller(k & (SLOTS - 1), tall * STACK - 1)],
                  (ptrdiff_t)((size_t)k / SLOTS) * LINE_BYTES);
      prefetch_at(next_b, k * LINE_BYTES);
      patch_add(&p, tall, rows, k * COLUMN, HEIGHT, b + k * COLUMN, 1);
    }
  }
  for (; k < depth; k++) {
    patch_add(&p, tall, rows, k * COLUMN, HEIGHT, b + k * COLUMN, 1);
  }
  patch_subtract(&p, tall, targets, 0, HEIGHT, from, to, overwrites);
}

/* Multiplies each column of a strip, or its conjugate, by the sign of its pivot. */
INLINE const real *with_signs(const real *strip, struct pivots pivots, ptrdiff_t depth,
                              real *copy) {
  for (ptrdiff_t k = 0; k < depth; k++) {
    number sign = sign_of(pivots, k);
    EACH_PART (p) {
      ptrdiff_t at = k * COLUMN + p * LANES;
      numbers mirrored = numbers_conjugate_if(pivots.is_hermitian, entries_load(strip + at));
      numbers_store(copy + at, HEIGHT, numbers_times(mirrored, sign));
    }
  }
  return copy;
}

INLINE bool any_negative(const double *values, ptrdiff_t count) {
  bool found = false;
  for (ptrdiff_t k = 0; k < count; k++) {
    found |= values[k] < 0;
  }
  return found;
}

/* Where each vector of up to BLOCK_ROWS rows starts, in a and in c. The last one is listed twice,
 * to fill its stack. */
struct row_block {
  ptrdiff_t first;
  ptrdiff_t vectors;
  const real *a[BLOCK_ROWS / LANES + 1];
  real *c[BLOCK_ROWS / LANES + 1];
};

/* Subtracts the block's rows of a, times one strip of b, from the columns `from` to `to` of the
 * tiles whose first column is `column`. */
static void update_tiles(const struct row_block *block, ptrdiff_t column, ptrdiff_t from,
                         ptrdiff_t to, ptrdiff_t c_origin, ptrdiff_t depth_from, ptrdiff_t depth,
                         const real *b, const real *next_b, bool overwrites) {
  enum { VECTORS = TALL * STACK };
  for (ptrdiff_t v = larger(column - block->first, 0) / LANES; v < block->vectors; v += VECTORS) {
    for (ptrdiff_t j = 0; j < to; j += WIDE) {
      WITH_TALL((block->vectors - v + STACK - 1) / STACK, update_patch, block->a + v,
                depth_from * COLUMN, b + j, depth, block->c + v, (column - c_origin + j) * COLUMN,
                from - j, to - j, overwrites,
                next_b + v / VECTORS % HEIGHT * 4 * WIDE * STACK * COLUMN);
    }
  }
}

void PER_BUILD(front_update)(void *c, int32_t c_width, int32_t c_origin, const void *a,
                             const void *b, int32_t width, double *pivots, int32_t is_hermitian,
                             int32_t depth_from, int32_t depth_to, int32_t row_from, int32_t row_to,
                             int32_t column_from, int32_t column_to, int32_t overwrites) {
  _Alignas(LINE_BYTES) real copy[DEPTH * COLUMN];
  const real *right = b;
  struct row_block block;
  for (block.first = row_from; block.first < row_to; block.first += BLOCK_ROWS) {
    ptrdiff_t end = smaller(block.first + BLOCK_ROWS, strip_end(row_to));
    block.vectors = (end - block.first) / LANES;
    for (ptrdiff_t v = 0; v < block.vectors + STACK - 1; v++) {
      ptrdiff_t row = smaller(block.first + v * LANES, end - LANES);
      block.a[v] = (const real *)a + place(width, row, 0);
      block.c[v] = (real *)c + place(c_width, row - c_origin, 0);
    }
    ptrdiff_t k = depth_from;
    do {
      ptrdiff_t left = depth_to - k;
      ptrdiff_t depth = left <= DEPTH ? left : smaller(DEPTH, left / 2);
      struct pivots signs = pivots_from(pivots, width, k, is_hermitian);
      bool is_signed = a == b && (IS_COMPLEX || any_negative(signs.values, depth));
      ptrdiff_t last = smaller(column_to, end);
      for (ptrdiff_t j = strip_start(column_from); j < last; j += HEIGHT) {
        const real *strip = right + place(width, j, k);
        const real *next = j + HEIGHT < last ? right + place(width, j + HEIGHT, k) : strip;
        update_tiles(&block, j, column_from - j, smaller(last - j, HEIGHT), c_origin, k, depth,
                     is_signed ? with_signs(strip, signs, depth, copy) : strip, next,
                     overwrites && k == depth_from);
      }
      k += depth;
    } while (k < depth_to);
  }
}

/* Rounds a factor's floats to multiples of 2^-54. No product of two is then denormal, which some
 * CPUs take a hundred times as long for. */
INLINE numbers coarsened(numbers v) {
  if (sizeof(real) == sizeof(float)) {
    v.plane[RE] = v.plane[RE] + (real)0x1p-30 - (real)0x1p-30;
  }
  return v;
}

INLINE void scale_column(real *column, number factor) {
  EACH_PART (p) {
    real *at = column + p * LANES;
    numbers_store(at, HEIGHT, coarsened(numbers_times(entries_load(at), factor)));
  }
}

/* Adds a column of a tile, times a factor and each of some multipliers, to the columns after it. */
INLINE void sweep_tile(real *tile, ptrdiff_t pivot, ptrdiff_t count, const real *multipliers,
                       number factor, bool conjugates) {
  numbers column[PARTS];
  EACH_PART (p) {
    column[p] = entries_load(tile + pivot * COLUMN + p * LANES);
  }
  for (ptrdiff_t j = pivot + 1; j < count; j++) {
    number multiplier = conjugate_if(conjugates, entry_at(multipliers + j));
    numbers share = numbers_splat(number_mul(multiplier, factor));
    EACH_PART (p) {
      real *at = tile + j * COLUMN + p * LANES;
      numbers_store(at, HEIGHT, numbers_fma(column[p], share, entries_load(at)));
    }
  }
}

/* Factorises a diagonal tile up to its first small pivot, and returns how far it came. */
INLINE ptrdiff_t factor_tile(real *lower, real *upper, ptrdiff_t count, real min_pivot,
                             struct pivots pivots, real *squares) {
  for (ptrdiff_t j = 0; j < count; j++) {
    real *l = lower + j * COLUMN;
    real *u = upper + j * COLUMN;
    bool is_real = !IS_COMPLEX || pivots.is_hermitian;
    number pivot = is_real ? number_of(l[j]) : entry_at(l + j);
    real value = is_real ? l[j] : (real)sqrt(number_square(pivot));
    if (!(fabs(value) >= min_pivot)) {
      return j;
    }
    /* The next pivot waits only for this division, and not for the root. */
    real inverse = 1 / value;
    number sign = is_real ? number_of((real)copysign(1, value)) : number_scaled(pivot, inverse);
    number factor =
        is_real ? number_of(-inverse) : number_scaled(conjugate_if(true, sign), -inverse);
    sweep_tile(lower, j, count, u, factor, pivots.is_hermitian);
    real root = (real)sqrt(fabs(inverse));
    number signed_root = number_scaled(conjugate_if(true, sign), root);
    if (lower != upper) {
      sweep_tile(upper, j, count, l, factor, false);
      scale_column(u, number_of(root));
      number_store(u + j, HEIGHT, signed_root);
    }
    scale_column(l, signed_root);
    EACH_LANE (i) {
      squares[j] += i > j ? number_square(entry_at(l + i)) : 0;
    }
    number_store(l + j, HEIGHT, number_of(root));
    pivots.values[j] = value;
    for (ptrdiff_t q = 0; IS_COMPLEX && q < PLANES; q++) {
      pivots.complex_signs[j * PLANES + q] = sign.plane[q];
    }
  }
  return count;
}

/* Divides some rows of a column of tiles by the other factor's diagonal tile and, if the front is
 * symmetric, by the signs. It adds up the squares in each column. */
INLINE void divide_tiles(real *factor, ptrdiff_t width, ptrdiff_t row_from, ptrdiff_t row_to,
                         ptrdiff_t column, ptrdiff_t count, const real *tile, struct pivots pivots,
                         bool is_symmetric, real *squares) {
  number unsigning[HEIGHT];
  vec sums[HEIGHT];
  EACH_LANE (j) {
    number sign = is_symmetric && j < count ? sign_of(pivots, j) : number_of(1);
    unsigning[j] = number_scaled(conjugate_if(true, sign), -1);
    sums[j] = vec_splat(0);
  }
  for (ptrdiff_t row = row_from; row < strip_end(row_to); row += LANES) {
    real *at = factor + place(width, row, column);
    numbers negated[HEIGHT];
    EACH_LANE (j) {
      if (j >= count) {
        break;
      }
      /* To divide by the tile's conjugate is to conjugate before and after. */
      numbers x = numbers_conjugate_if(pivots.is_hermitian, entries_load(at + j * COLUMN));
      UNROLLED_FOR (k, j) {
        x = numbers_fma(negated[k], numbers_splat(entry_at(tile + k * COLUMN + j)), x);
      }
      negated[j] = numbers_times(x, number_scaled(entry_at(tile + j * COLUMN + j), -1));
      numbers entries = coarsened(numbers_times(negated[j], unsigning[j]));
      sums[j] = add_squares(entries, sums[j]);
      numbers_store(at + j * COLUMN, HEIGHT, numbers_conjugate_if(pivots.is_hermitian, entries));
    }
  }
  EACH_LANE (j) {
    squares[j] += vec_sum(sums[j]);
  }
}

INLINE void save_tiles(const real *factor, ptrdiff_t width, ptrdiff_t row_from, ptrdiff_t row_to,
                       ptrdiff_t column, ptrdiff_t count, real *backup, ptrdiff_t row_step) {
  for (ptrdiff_t row = row_from; row < row_to; row += HEIGHT) {
    const real *tile = factor + place(width, row, column);
    UNROLLED_FOR (j, COLUMN) {
      if (j < count * PLANES) {
        vec8_store(backup + (row - row_from) * row_step + j * HEIGHT, vec8_load(tile + j * HEIGHT));
      }
    }
  }
}

int32_t PER_BUILD(front_eliminate)(void *lower, void *upper, int32_t width, double *pivots,
                                   int32_t is_hermitian, int32_t pending, int32_t row_from,
                                   int32_t row_to, int32_t column_from, int32_t column_to,
                                   void *backup, int32_t span, double min_pivot, double threshold,
                                   double growth) {
  real *const factors[] = {lower, upper};
  ptrdiff_t sides = lower == upper ? 1 : 2;
  for (int32_t j = column_from; j < column_to; j += HEIGHT) {
    ptrdiff_t count = smaller(HEIGHT, column_to - j);
    int32_t top = (int32_t)larger(row_from, j);
    for (ptrdiff_t side = 0; side < sides; side++) {
      ptrdiff_t saved = ((top - column_from) * sides + side * HEIGHT) * span * PLANES;
      save_tiles(factors[side], width, top, row_to, j, count,
                 (real *)backup + saved + (ptrdiff_t)(j - column_from) * COLUMN,
                 sides * span * PLANES);
      if (j > pending) {
        PER_BUILD(front_update)
        (factors[side], width, 0, factors[side], factors[1 - side], width, pivots, is_hermitian,
         pending, j, top, row_to, j, j + (int32_t)count, false);
      }
    }
    ptrdiff_t diagonal = place(width, j, j);
    struct pivots own = pivots_from(pivots, width, j, is_hermitian);
    real squares[2][HEIGHT] = {{0}};
    ptrdiff_t good = count;
    if (top == j) {
      good = factor_tile(factors[0] + diagonal, factors[1] + diagonal, count, (real)min_pivot, own,
                         squares[0]);
      top += HEIGHT;
    }
    for (ptrdiff_t side = 0; side < sides; side++) {
      divide_tiles(factors[side], width, top, row_to, j, good, factors[1 - side] + diagonal, own,
                   sides == 1, squares[side]);
    }
    for (int32_t k = 0; k < count; k++) {
      real sum = squares[0][k];
      if (k == good || !(sum <= growth || sum * threshold * threshold <= fabs(own.values[k]))) {
        return j + k;
      }
    }
  }
  return column_to;
}

/* Some rows of one strip that all go to one strip of the parent. */
struct row_run {
  ptrdiff_t first;  /* a lane of the child */
  ptrdiff_t end;    /* the lane after the last */
  unsigned reached; /* a bit for each lane of the parent */
  lane_number source_of[HEIGHT];
  ptrdiff_t target_of[HEIGHT];
};

INLINE void add_run(real *to, const real *from, const struct row_run *run) {
  for (ptrdiff_t q = 0; q < PLANES; q++, to += HEIGHT, from += HEIGHT) {
#ifdef HAS_VEC_PICK
    vec_store(to, vec_add(vec_load(to), vec_pick(vec_load(from), run->source_of, run->reached)));
#else
    for (ptrdiff_t lane = run->first; lane < run->end; lane++) {
      to[run->target_of[lane]] += from[lane];
    }
#endif
  }
}

void PER_BUILD(front_extend_add)(void *to, int32_t to_width, int32_t to_origin, const void *from,
                                 int32_t from_width, int32_t from_origin, const int32_t *map,
                                 int32_t map_origin, int32_t row_from, int32_t row_to,
                                 int32_t column_from, int32_t column_to) {
  for (ptrdiff_t row = larger(row_from, column_from); row < row_to;) {
    ptrdiff_t top = strip_start(row);
    ptrdiff_t target_top = strip_start(map[row - map_origin]);
    ptrdiff_t limit = smaller(row_to, top + HEIGHT);
    struct row_run run = {.first = row - top};
    ptrdiff_t end = row;
    for (; end < limit && map[end - map_origin] < target_top + HEIGHT; end++) {
      ptrdiff_t lane = map[end - map_origin] - target_top;
      run.reached |= 1U << lane;
      run.source_of[lane] = (lane_number)(end - top);
      run.target_of[end - top] = lane;
    }
    run.end = end - top;
    real *target = (real *)to + place(to_width, target_top - to_origin, 0);
    const real *source =
        (const real *)from + place(from_width, top - from_origin, column_from - from_origin);
    ptrdiff_t j = column_from;
    for (ptrdiff_t last = smaller(column_to, row + 1); j < last; j++, source += COLUMN) {
      prefetch_column(source, STREAM_AHEAD_BYTES / 4);
      add_run(target + (ptrdiff_t)(map[j - map_origin] - to_origin) * COLUMN, source, &run);
    }
    /* Each further column starts one row later. */
    for (ptrdiff_t last = smaller(column_to, end); j < last; j++, source += COLUMN) {
      run.first++;
      run.reached &= run.reached - 1;
      add_run(target + (ptrdiff_t)(map[j - map_origin] - to_origin) * COLUMN, source, &run);
    }
    row = end;
  }
}
