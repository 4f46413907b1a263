/* Factorises and assembles fronts. */
#include "trapezoid.h"

/* BLOCK_ROWS by DEPTH entries of a stay in the second-level cache, and a strip of b in the first.
 */
enum { BLOCK_ROWS = 192, DEPTH = 256 };

INLINE void update_patch(ptrdiff_t tall, const real *const *a, ptrdiff_t a_offset, const real *b,
                         ptrdiff_t depth, real *const *c, ptrdiff_t c_offset, ptrdiff_t from,
                         ptrdiff_t to, bool overwrites, const real *next_b) {
  const real *rows[TALL];
  real *targets[TALL];
  UNROLLED_FOR (t, tall) {
    rows[t] = a[t] + a_offset;
    targets[t] = c[t] + c_offset;
  }
  patch p;
  patch_clear(&p, tall);
  ptrdiff_t k = 0;
  if (depth >= 4 * WIDE) {
    /* Spread over the first steps, these prefetches do not hold up the loads of a. */
    for (; k < 4 * WIDE; k++) {
      prefetch_at(targets[smaller(k & 3, tall - 1)], (k >> 2) * LINE_BYTES);
      prefetch_at(next_b, k * LINE_BYTES);
      patch_add(&p, tall, rows, k * HEIGHT, b + k * HEIGHT, 1);
    }
  }
  for (; k < depth; k++) {
    patch_add(&p, tall, rows, k * HEIGHT, b + k * HEIGHT, 1);
  }
  patch_subtract(&p, tall, targets, 0, HEIGHT, from, to, overwrites);
}

/* Multiplies each column of a strip by the sign of its pivot. */
INLINE const real *with_signs(const real *strip, const real *signs, ptrdiff_t depth, real *copy) {
  for (ptrdiff_t k = 0; k < depth; k++) {
    vec sign = vec_splat((real)copysign(1, signs[k]));
    EACH_PART (p) {
      vec_store(copy + k * HEIGHT + p * LANES,
                vec_mul(vec_load(strip + k * HEIGHT + p * LANES), sign));
    }
  }
  return copy;
}

INLINE bool any_negative(const real *signs, ptrdiff_t count) {
  bool found = false;
  for (ptrdiff_t k = 0; k < count; k++) {
    found |= signs[k] < 0;
  }
  return found;
}

/* Where each vector of up to BLOCK_ROWS rows starts, in a and in c. */
struct row_block {
  ptrdiff_t first;
  ptrdiff_t vectors;
  const real *a[BLOCK_ROWS / LANES];
  real *c[BLOCK_ROWS / LANES];
};

/* Subtracts the block's rows of a, times one strip of b, from the columns `from` to `to` of the
 * tiles whose first column is `column`. */
static void update_tiles(const struct row_block *block, ptrdiff_t column, ptrdiff_t from,
                         ptrdiff_t to, ptrdiff_t c_origin, ptrdiff_t depth_from, ptrdiff_t depth,
                         const real *b, const real *next_b, bool overwrites) {
  for (ptrdiff_t v = larger(column - block->first, 0) / LANES; v < block->vectors; v += TALL) {
    for (ptrdiff_t j = 0; j < to; j += WIDE) {
      WITH_TALL(block->vectors - v, update_patch, block->a + v, depth_from * HEIGHT, b + j, depth,
                block->c + v, (column - c_origin + j) * HEIGHT, from - j, to - j, overwrites,
                next_b + v / TALL % HEIGHT * 4 * WIDE * HEIGHT);
    }
  }
}

void PER_BUILD(front_update)(real *c, int32_t c_width, int32_t c_origin, const real *a,
                             const real *b, int32_t width, const real *signs, int32_t depth_from,
                             int32_t depth_to, int32_t row_from, int32_t row_to,
                             int32_t column_from, int32_t column_to, int32_t overwrites) {
  _Alignas(LINE_BYTES) real copy[DEPTH * HEIGHT];
  struct row_block block;
  for (block.first = row_from; block.first < row_to; block.first += BLOCK_ROWS) {
    ptrdiff_t end = smaller(block.first + BLOCK_ROWS, strip_end(row_to));
    block.vectors = (end - block.first) / LANES;
    for (ptrdiff_t v = 0; v < block.vectors; v++) {
      block.a[v] = a + place(width, block.first + v * LANES, 0);
      block.c[v] = c + place(c_width, block.first + v * LANES - c_origin, 0);
    }
    ptrdiff_t k = depth_from;
    do {
      ptrdiff_t left = depth_to - k;
      ptrdiff_t depth = left <= DEPTH ? left : smaller(DEPTH, left / 2);
      bool is_signed = a == b && any_negative(signs + k, depth);
      ptrdiff_t last = smaller(column_to, end);
      for (ptrdiff_t j = strip_start(column_from); j < last; j += HEIGHT) {
        const real *strip = b + place(width, j, k);
        const real *next = j + HEIGHT < last ? b + place(width, j + HEIGHT, k) : strip;
        update_tiles(&block, j, column_from - j, smaller(last - j, HEIGHT), c_origin, k, depth,
                     is_signed ? with_signs(strip, signs + k, depth, copy) : strip, next,
                     overwrites && k == depth_from);
      }
      k += depth;
    } while (k < depth_to);
  }
}

INLINE vec8 scaled(vec8 v, real factor) { RETURN_PARTS(vec_mul(v.part[p], vec_splat(factor))); }

/* Subtracts a column of a tile, times each of some multipliers, from the columns after it. */
INLINE void sweep_tile(real *tile, ptrdiff_t pivot, ptrdiff_t count, vec8 column,
                       const real *multipliers, real factor) {
  for (ptrdiff_t j = pivot + 1; j < count; j++) {
    real *target = tile + j * HEIGHT;
    vec8_store(target, vec8_fma(column, vec8_splat(multipliers[j] * factor), vec8_load(target)));
  }
}

/* Factorises a diagonal tile up to its first small pivot, and returns how far it came. */
INLINE ptrdiff_t factor_tile(real *lower, real *upper, ptrdiff_t count, real min_pivot,
                             real *pivots, real *squares) {
  for (ptrdiff_t j = 0; j < count; j++) {
    real *l = lower + j * HEIGHT;
    real *u = upper + j * HEIGHT;
    real pivot = l[j];
    if (!(fabs(pivot) >= min_pivot)) {
      return j;
    }
    /* The next pivot waits only for this division, and not for the root. */
    real inverse = 1 / pivot;
    vec8 below = vec8_load(l);
    vec8 beside = vec8_load(u);
    sweep_tile(lower, j, count, below, u, -inverse);
    real root = (real)sqrt(fabs(inverse));
    real signed_root = (real)copysign(root, pivot);
    if (lower != upper) {
      sweep_tile(upper, j, count, beside, l, -inverse);
      vec8_store(u, scaled(beside, root));
      u[j] = signed_root;
    }
    vec8_store(l, scaled(below, signed_root));
    EACH_LANE (i) {
      squares[j] += i > j ? l[i] * l[i] : 0;
    }
    l[j] = root;
    pivots[j] = pivot;
  }
  return count;
}

/* Divides some rows of a column of tiles by the other factor's diagonal tile, and adds up the
 * squares in each column. */
INLINE void divide_tiles(real *factor, ptrdiff_t width, ptrdiff_t row_from, ptrdiff_t row_to,
                         ptrdiff_t column, ptrdiff_t count, const real *tile, const real *signs,
                         real *squares) {
  real sign[HEIGHT];
  vec sums[HEIGHT];
  EACH_LANE (j) {
    sign[j] = signs != NULL && j < count ? (real)copysign(1, signs[j]) : 1;
    sums[j] = vec_splat(0);
  }
  for (ptrdiff_t row = row_from; row < strip_end(row_to); row += LANES) {
    real *at = factor + place(width, row, column);
    vec negated[HEIGHT];
    EACH_LANE (j) {
      if (j >= count) {
        break;
      }
      vec x = vec_load(at + j * HEIGHT);
      UNROLLED_FOR (k, j) {
        x = vec_fma(negated[k], vec_splat(tile[k * HEIGHT + j]), x);
      }
      negated[j] = vec_mul(x, vec_splat(-tile[j * HEIGHT + j]));
      sums[j] = vec_fma(negated[j], negated[j], sums[j]);
      vec_store(at + j * HEIGHT, vec_mul(negated[j], vec_splat(-sign[j])));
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
    EACH_LANE (j) {
      if (j < count) {
        vec8_store(backup + (row - row_from) * row_step + j * HEIGHT, vec8_load(tile + j * HEIGHT));
      }
    }
  }
}

int32_t PER_BUILD(front_eliminate)(real *lower, real *upper, int32_t width, real *pivots,
                                   int32_t pending, int32_t row_from, int32_t row_to,
                                   int32_t column_from, int32_t column_to, real *backup,
                                   int32_t span, double min_pivot, double threshold,
                                   double growth) {
  real *const factors[] = {lower, upper};
  ptrdiff_t sides = lower == upper ? 1 : 2;
  for (int32_t j = column_from; j < column_to; j += HEIGHT) {
    ptrdiff_t count = smaller(HEIGHT, column_to - j);
    int32_t top = (int32_t)larger(row_from, j);
    for (ptrdiff_t side = 0; side < sides; side++) {
      ptrdiff_t saved = ((top - column_from) * sides + side * HEIGHT) * span;
      save_tiles(factors[side], width, top, row_to, j, count,
                 backup + saved + (ptrdiff_t)(j - column_from) * HEIGHT, sides * span);
      if (j > pending) {
        PER_BUILD(front_update)
        (factors[side], width, 0, factors[side], factors[1 - side], width, pivots, pending, j, top,
         row_to, j, j + (int32_t)count, false);
      }
    }
    ptrdiff_t diagonal = place(width, j, j);
    real squares[2][HEIGHT] = {{0}};
    ptrdiff_t good = count;
    if (top == j) {
      good = factor_tile(lower + diagonal, upper + diagonal, count, (real)min_pivot, pivots + j,
                         squares[0]);
      top += HEIGHT;
    }
    for (ptrdiff_t side = 0; side < sides; side++) {
      divide_tiles(factors[side], width, top, row_to, j, good, factors[1 - side] + diagonal,
                   sides == 1 ? pivots + j : NULL, squares[side]);
    }
    for (int32_t k = 0; k < count; k++) {
      real sum = squares[0][k];
      if (k == good || !(sum <= growth || sum * threshold * threshold <= fabs(pivots[j + k]))) {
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
  int64_t source_of[HEIGHT];
  ptrdiff_t target_of[HEIGHT];
};

INLINE void add_run(real *to, const real *from, const struct row_run *run) {
#ifdef HAS_VEC_PICK
  vec_store(to, vec_add(vec_load(to), vec_pick(vec_load(from), run->source_of, run->reached)));
#else
  for (ptrdiff_t lane = run->first; lane < run->end; lane++) {
    to[run->target_of[lane]] += from[lane];
  }
#endif
}

void PER_BUILD(front_extend_add)(real *to, int32_t to_width, int32_t to_origin, const real *from,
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
      run.source_of[lane] = end - top;
      run.target_of[end - top] = lane;
    }
    run.end = end - top;
    real *target = to + place(to_width, target_top - to_origin, 0);
    const real *source = from + place(from_width, top - from_origin, column_from - from_origin);
    ptrdiff_t j = column_from;
    for (ptrdiff_t last = smaller(column_to, row + 1); j < last; j++, source += HEIGHT) {
      prefetch_at(source, STREAM_AHEAD_BYTES / 4);
      add_run(target + (ptrdiff_t)(map[j - map_origin] - to_origin) * HEIGHT, source, &run);
    }
    /* Each further column starts one row later. */
    for (ptrdiff_t last = smaller(column_to, end); j < last; j++, source += HEIGHT) {
      run.first++;
      run.reached &= run.reached - 1;
      add_run(target + (ptrdiff_t)(map[j - map_origin] - to_origin) * HEIGHT, source, &run);
    }
    row = end;
  }
}
