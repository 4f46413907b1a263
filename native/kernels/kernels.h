/* What the kernels share. Every file in this folder is compiled once per instruction set.
 * A kernel's `x` and `out` already point at its tile's first column and row. */
#ifndef ST_KERNELS_H
#define ST_KERNELS_H

#include "../isa_table.h"
#include "../simd/simd.h"

#define ST_JOIN(name, isa) st_##name##_##isa
#define ST_EXPAND(name, isa) ST_JOIN(name, isa)
#define PER_ISA(name) ST_EXPAND(name, ST_ISA)

typedef void st_kernel(const struct st_tile *tile, const real *x, real *out);

st_kernel PER_ISA(csr), PER_ISA(sorted_slices), PER_ISA(slices), PER_ISA(long_rows),
    PER_ISA(diagonals), PER_ISA(columns), PER_ISA(runs), PER_ISA(blocks),
    PER_ISA(mirrored_diagonals), PER_ISA(pack);

enum { LINE_BYTES = 64, STREAM_AHEAD_BYTES = 2048 };

/* A prefetch may name any address, but C pointer arithmetic may not leave its object. */
INLINE void prefetch_at(const void *base, ptrdiff_t bytes) {
  __builtin_prefetch((const void *)((uintptr_t)base + bytes)); /* NOLINT(*-int-to-ptr) */
}

INLINE ptrdiff_t index_at(const void *index, bool narrow, ptrdiff_t i) {
  return narrow ? ((const uint16_t *)index)[i] : ((const int32_t *)index)[i];
}

INLINE const void *index_skip(const void *index, bool narrow, ptrdiff_t count) {
  return (const char *)index + count * (narrow ? 2 : 4);
}

/* x at the next eight indices. */
INLINE vec8 gather_at(const real *x, const void *index, bool narrow) {
  const real *from[HEIGHT];
  EACH_LANE (lane) {
    from[lane] = x + index_at(index, narrow, lane);
  }
  return vec8_gather(from);
}

#endif
