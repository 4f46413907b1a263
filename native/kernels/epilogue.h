/* What is done with a task's sums while they are in the cache. sparsetune.h lists the forms.
 * `wide` says that the vectors are doubles, whatever the precision of the sums. */
#include "kernels.h"
#include "operands.h"

INLINE double entry(bool wide, const void *vector, ptrdiff_t i) {
  return wide ? ((const double *)vector)[i] : ((const real *)vector)[i];
}

INLINE void combine(bool wide, bool adds, bool relaxes, struct st_operands o, const real *sums,
                    ptrdiff_t first, ptrdiff_t rows) {
  /* y may be b, but each entry is read before it is written. */
#pragma omp simd
  for (ptrdiff_t i = first; i < first + rows; i++) {
    double result = o.alpha * sums[i - first];
    result = adds ? result + o.beta * entry(wide, o.b, i) : result;
    result = relaxes ? entry(wide, o.x, i) + entry(wide, o.d, i) * result : result;
    if (wide) {
      ((double *)o.y)[i] = result;
    } else {
      ((real *)o.y)[i] = (real)result;
    }
  }
}

/* Sixteen sums side by side, so that the order is fixed and additions need not wait. */
INLINE double dot(bool wide, const void *x, const void *y, ptrdiff_t first, ptrdiff_t end) {
  enum { SUMS = 16 };
  double sums[SUMS] = {0};
  ptrdiff_t i = first;
  for (; i + SUMS <= end; i += SUMS) {
#pragma omp simd
    for (ptrdiff_t lane = 0; lane < SUMS; lane++) {
      sums[lane] += entry(wide, x, i + lane) * entry(wide, y, i + lane);
    }
  }
  double total = 0;
  for (ptrdiff_t lane = 0; lane < SUMS; lane++) {
    total += sums[lane];
  }
  for (; i < end; i++) {
    total += entry(wide, x, i) * entry(wide, y, i);
  }
  return total;
}

/* Without `sums`, the tiles have written y themselves. */
INLINE double run_epilogue(bool wide, const struct st_operands *o, const real *sums,
                           ptrdiff_t first, ptrdiff_t rows) {
  if (sums != NULL && (o->epilogue & ST_EPILOGUE_RELAX)) {
    combine(wide, true, true, *o, sums, first, rows);
  } else if (sums != NULL && o->beta != 0) {
    combine(wide, true, false, *o, sums, first, rows);
  } else if (sums != NULL) {
    combine(wide, false, false, *o, sums, first, rows);
  }
  return (o->epilogue & ST_EPILOGUE_DOT) ? dot(wide, o->x, o->y, first, first + rows) : 0;
}
