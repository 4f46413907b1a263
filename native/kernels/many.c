/* CSR times several interleaved vectors: entry j of vector v is x[j * count + v]. Each sum runs
 * from left to right, with no fused multiply-add. */
#include "kernels.h"

struct product {
  struct matrix_view matrix;
  ptrdiff_t rows;
  ptrdiff_t count;
  ptrdiff_t ahead;
  ptrdiff_t span; /* entries to prefetch with each row: a fixed number, for the branch predictor */
  const real *x;
  real *y;
};

/* Multiplies `width` of the vectors, at most eight. */
INLINE void run_width(ptrdiff_t width, bool ones, bool far, struct product p) {
  const int32_t *columns = p.matrix.columns;
  ptrdiff_t last_fetch = p.matrix.row_ptr[p.rows] - p.ahead;
  for (ptrdiff_t row = 0, k = p.matrix.row_ptr[0]; row < p.rows; row++, p.y += p.count) {
    for (ptrdiff_t ahead = k; ahead < k + p.span; ahead += HEIGHT) {
      prefetch_at(columns, ahead * 4 + STREAM_AHEAD_BYTES / 4);
      if (!ones) {
        prefetch_at(p.matrix.values, ahead * (ptrdiff_t)sizeof(double) + STREAM_AHEAD_BYTES / 2);
      }
    }
    vec8 wide = vec8_splat(0);
    real narrow[HEIGHT / 2] = {0};
    for (ptrdiff_t end = p.matrix.row_ptr[row + 1]; k < end; k++) {
      if (far && k < last_fetch) {
        __builtin_prefetch(p.x + columns[k + p.ahead] * p.count);
      }
      const real *from = p.x + columns[k] * p.count;
      real value = ones ? 1 : (real)p.matrix.values[k];
      if (width == HEIGHT) {
        wide = vec8_mul_add(vec8_splat(value), vec8_load(from), wide);
      } else {
        UNROLLED for (ptrdiff_t v = 0; v < width; v++) { narrow[v] += value * from[v]; }
      }
    }
    if (width == HEIGHT) {
      vec8_store(p.y, wide);
    } else {
      UNROLLED for (ptrdiff_t v = 0; v < width; v++) { p.y[v] = narrow[v]; }
    }
  }
}

INLINE void run_widths(bool ones, bool far, struct product p) {
  ptrdiff_t left = p.count;
  if (left == HEIGHT) {
    p.count = HEIGHT; /* a constant, which saves a multiply an entry */
    run_width(HEIGHT, ones, far, p);
    return;
  }
  UNROLLED for (ptrdiff_t width = HEIGHT; width > 0; width /= 2) {
    for (; left >= width; left -= width, p.x += width, p.y += width) {
      run_width(width, ones, far, p);
    }
  }
}

void PER_BUILD(run_many)(const int64_t *matrix, int32_t from, int32_t to, int32_t count,
                         int32_t ahead, int32_t streamed, const void *x, void *y) {
  struct product p = {.rows = to - from, .count = count, .ahead = ahead, .x = x};
  memcpy(&p.matrix, matrix, sizeof p.matrix);
  p.matrix.row_ptr += from;
  p.y = (real *)y + (ptrdiff_t)from * count;
  if (streamed) {
    p.span = (p.matrix.row_ptr[p.rows] - p.matrix.row_ptr[0]) / p.rows;
  }
  bool far = ahead > 0;
  if (p.matrix.values == NULL) {
    far ? run_widths(true, true, p) : run_widths(true, false, p);
  } else {
    far ? run_widths(false, true, p) : run_widths(false, false, p);
  }
}
