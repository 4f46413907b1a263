/* The bandwidth probe. It reads as the kernels do, so it is built per instruction set too. */
#include "../kernels/kernels.h"

/* Four streams at once: one alone leaves some CPUs' prefetchers short of work. */
double PER_BUILD(probe_read)(const double *memory, int64_t count) {
  enum { STREAMS = 4 };
  ptrdiff_t length = count / STREAMS;
  vec8 sum[2] = {vec8_splat(0), vec8_splat(0)};
  for (ptrdiff_t i = 0; i < length; i += HEIGHT) {
    UNROLLED for (ptrdiff_t stream = 0; stream < STREAMS; stream++) {
      const real *from = memory + stream * length + i;
      prefetch_values(from);
      sum[stream % 2] = vec8_add(sum[stream % 2], vec8_load(from));
    }
  }
  return vec8_sum(vec8_add(sum[0], sum[1]));
}
