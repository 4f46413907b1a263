/* CSR times several interleaved vectors: entry j of vector v is x[j * count + v]. Each sum runs
 * from left to right, with no fused multiply-add.
 *
 * A Java array starts anywhere in a cache line. So loads take four entries, of which most then lie
 * in one line, and a prefetch names both ends of a row of x. */
#ifndef ST_MANY_H
#define ST_MANY_H

#include "kernels.h"

enum { QUAD = 4 };
typedef real quad
    __attribute__((vector_size(QUAD * sizeof(real)), aligned(sizeof(real)), may_alias));

/* One entry of each of 1, 2, 4 or 8 vectors. */
struct lanes {
  quad quads[HEIGHT / QUAD];
  real singles[QUAD / 2];
};

#define EACH_QUAD(q) UNROLLED for (ptrdiff_t q = 0; (q) < width / QUAD; (q)++)
#define EACH_SINGLE(v) UNROLLED for (ptrdiff_t v = 0; (v) < width % QUAD; (v)++)

struct product {
  struct matrix_view matrix;
  ptrdiff_t rows;
  ptrdiff_t count;
  ptrdiff_t ahead;
  ptrdiff_t span; /* entries to prefetch with each row: a fixed number, for the branch predictor */
  ptrdiff_t intercept;
  const real *x;
  real *y;
};

INLINE void gather(ptrdiff_t width, struct lanes *sums, real value, const real *x) {
  EACH_QUAD (q) {
    sums->quads[q] += value * ((const quad *)x)[q];
  }
  EACH_SINGLE (v) {
    sums->singles[v] += value * x[v];
  }
}

/* Adds a multiple of the sums to y, or sets y to them. */
INLINE void scatter(ptrdiff_t width, bool adds, const struct lanes *sums, real value, real *y) {
  EACH_QUAD (q) {
    if (adds) {
      ((quad *)y)[q] += value * sums->quads[q];
    } else {
      ((quad *)y)[q] = sums->quads[q];
    }
  }
  EACH_SINGLE (v) {
    y[v] = adds ? y[v] + value * sums->singles[v] : sums->singles[v];
  }
}

INLINE void fetch_ends(ptrdiff_t width, const real *row) {
  __builtin_prefetch(row);
  __builtin_prefetch(row + width - 1);
}

/* Multiplies `width` of the vectors. For `gram`, each row's sums at once go back through it. */
INLINE void run_width(ptrdiff_t width, bool gram, bool ones, bool far, struct product p) {
  const int32_t *columns = p.matrix.columns;
  ptrdiff_t last_fetch = p.matrix.row_ptr[p.rows] - p.ahead;
  for (ptrdiff_t row = 0, k = p.matrix.row_ptr[0]; row < p.rows; row++) {
    ptrdiff_t start = k;
    ptrdiff_t end = p.matrix.row_ptr[row + 1];
    if (p.span > 0) {
      for (ptrdiff_t ahead = k; ahead < k + p.span; ahead += HEIGHT) {
        prefetch_at(columns, ahead * 4 + STREAM_AHEAD_BYTES / 4);
        if (!ones) {
          prefetch_at(p.matrix.values, ahead * (ptrdiff_t)sizeof(double) + STREAM_AHEAD_BYTES / 2);
        }
      }
      if (!gram) {
        prefetch_vector(p.y + row * p.count);
      }
      if (!gram && !far && k < end) { /* in a band, the last column is the one that is new */
        prefetch_vector(p.x + columns[end - 1] * p.count);
      }
    }
    struct lanes sums = {0};
    for (; k < end; k++) {
      if (far && k < last_fetch) {
        fetch_ends(width, p.x + columns[k + p.ahead] * p.count);
        if (gram) {
          __builtin_prefetch(p.y + columns[k + p.ahead] * p.count, 1);
        }
      }
      gather(width, &sums, ones ? 1 : (real)p.matrix.values[k], p.x + columns[k] * p.count);
    }
    if (!gram) {
      scatter(width, false, &sums, 1, p.y + row * p.count);
      continue;
    }
    if (p.intercept >= 0) {
      gather(width, &sums, 1, p.x + p.intercept * p.count);
      scatter(width, true, &sums, 1, p.y + p.intercept * p.count);
    }
    for (ptrdiff_t j = start; j < end; j++) {
      scatter(width, true, &sums, ones ? 1 : (real)p.matrix.values[j], p.y + columns[j] * p.count);
    }
  }
}

INLINE void run_widths(bool gram, bool ones, bool far, struct product p) {
  ptrdiff_t left = p.count;
  if (left == HEIGHT && !gram) {
    p.count = HEIGHT; /* a constant, which saves a multiply an entry */
    run_width(HEIGHT, gram, ones, far, p);
    return;
  }
  UNROLLED for (ptrdiff_t width = HEIGHT; width > 0; width /= 2) {
    for (; left >= width; left -= width, p.x += width, p.y += width) {
      run_width(width, gram, ones, far, p);
    }
  }
}

INLINE void run(bool gram, const int64_t *matrix, int32_t from, bool streamed, struct product p) {
  p.matrix = matrix_at(matrix, 0);
  p.matrix.row_ptr += from;
  if (streamed && p.rows > 0) {
    p.span = 1 + (p.matrix.row_ptr[p.rows] - p.matrix.row_ptr[0]) / p.rows;
  }
  bool far = p.ahead > 0;
  if (p.matrix.values == NULL) {
    far ? run_widths(gram, true, true, p) : run_widths(gram, true, false, p);
  } else {
    far ? run_widths(gram, false, true, p) : run_widths(gram, false, false, p);
  }
}

#endif
