/* What the kernels share. Every file in this folder is compiled once for each instruction set and
 * precision, and those that CMakeLists.txt names also for complex numbers.
 * A kernel's `x` and `out` already point at its tile's first column and row. */
#ifndef ST_KERNELS_H
#define ST_KERNELS_H

#include <entry_points.h>
#include <string.h>

#include "../include/sparsetune.h"
#include "../simd/simd.h"

/* Gives names such as st_csr_avx2_double. */
#define ST_JOIN(name, build) st_##name##_##build
#define ST_EXPAND(name, build) ST_JOIN(name, build)
#define PER_BUILD(name) ST_EXPAND(name, ST_BUILD)

typedef void st_kernel(const struct st_tile *tile, const scalar *x, scalar *out);

#define KERNEL(name) st_kernel PER_BUILD(name);
#define REAL_KERNEL KERNEL
#include "list.h"
#undef KERNEL
#undef REAL_KERNEL

/* Lets the compiler check each build of an entry point against sparsetune.h. */
#define NO_BUILDS(name)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are a type and a list */
#define DECLARE_BUILD(name, result, parameters, arguments) result PER_BUILD(name) parameters;
KERNEL_ENTRY_POINTS(NO_BUILDS, DECLARE_BUILD, DECLARE_BUILD)
GRAPH_ENTRY_POINTS(NO_BUILDS, DECLARE_BUILD, DECLARE_BUILD)

/* The matrix's own arrays. `row_ptr` may point at any row. */
struct matrix_view {
  const int64_t *row_ptr;
  const int32_t *columns;
  const double *values; /* null if all are 1 */
};

/* Returns one of some matrices whose addresses follow each other. */
INLINE struct matrix_view matrix_at(const int64_t *addresses, ptrdiff_t number) {
  struct matrix_view matrix;
  memcpy(&matrix, addresses + 3 * number, sizeof matrix);
  return matrix;
}

INLINE double entry_value(struct matrix_view matrix, ptrdiff_t position) {
  return matrix.values ? matrix.values[position] : 1;
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "read_indices unpacks the low bits first");

/* A server's memory answers in up to 200 ns, in which a core reads 8 KB. */
enum { LINE_BYTES = 64, STREAM_AHEAD_BYTES = 8192 };

/* Hides a variable's value from the compiler. */
#define OPAQUE(variable) __asm__("" : "+r"(variable))

/* A prefetch may name any address, but C pointer arithmetic may not leave its object. */
INLINE void prefetch_at(const void *base, ptrdiff_t bytes) {
  __builtin_prefetch((const void *)((uintptr_t)base + bytes)); /* NOLINT(*-int-to-ptr) */
}

/* A stream waits in L2, where it does not push x out of L1. That saves Zen 4 a tenth. */
INLINE void prefetch_stream(const void *now, ptrdiff_t bytes) {
  __builtin_prefetch((const void *)((uintptr_t)now + bytes), 0, 2); /* NOLINT(*-int-to-ptr) */
}

INLINE void prefetch_values(const void *now) { prefetch_stream(now, STREAM_AHEAD_BYTES); }

/* Eight complex numbers take two lines. */
INLINE void prefetch_eight(const void *base, ptrdiff_t bytes) {
  prefetch_at(base, bytes);
  if (ST_IS_COMPLEX) {
    prefetch_at(base, bytes + LINE_BYTES);
  }
}

/* For the values of a step. */
INLINE void prefetch_step(const void *now) {
  prefetch_values(now);
  if (ST_IS_COMPLEX) {
    prefetch_stream(now, STREAM_AHEAD_BYTES + LINE_BYTES);
  }
}

/* For eight entries of x or y where they are read in order. Arrays lie on small pages, at whose
 * ends the CPU's own prefetcher stops. */
INLINE void prefetch_vector(const void *now) { prefetch_eight(now, STREAM_AHEAD_BYTES / 4); }

INLINE void prefetch_indices(const void *now) { prefetch_stream(now, STREAM_AHEAD_BYTES / 4); }

INLINE ptrdiff_t index_at(const void *index, bool narrow, ptrdiff_t i) {
  return narrow ? ((const uint16_t *)index)[i] : ((const int32_t *)index)[i];
}

INLINE const void *index_skip(const void *index, bool narrow, ptrdiff_t count) {
  return (const char *)index + count * (narrow ? 2 : 4);
}

/* Reads the next four or eight indices, none of them negative. Taking 64 bits at a time makes a
 * gather 22% quicker on Zen 3 and 10% on Zen 5. */
INLINE void read_indices(const void *index, bool narrow, ptrdiff_t count, size_t *into) {
  UNROLLED for (ptrdiff_t lane = 0; lane < count; lane += narrow ? 4 : 2) {
    uint64_t word;
    memcpy(&word, index_skip(index, narrow, lane), sizeof word);
    OPAQUE(word); /* or the compiler goes back to one load an index */
    if (narrow) {
      into[lane] = (uint16_t)word;
      into[lane + 1] = (uint32_t)word >> 16;
      into[lane + 2] = (uint16_t)(word >> 32);
      into[lane + 3] = word >> 48;
    } else {
      into[lane] = (uint32_t)word;
      into[lane + 1] = word >> 32;
    }
  }
}

/* Whether a mirrored entry stands for its conjugate in the other triangle. */
INLINE bool conjugates(const struct st_tile *tile) {
  return ST_IS_COMPLEX && (tile->flags & ST_FLAG_CONJUGATE);
}

typedef float four_floats __attribute__((vector_size(4 * sizeof(float))));

/* A correction is the upper half of a float, stored as an index. It adds to a mirrored entry to
 * give the twin, with no rounding. */
INLINE float one_correction(const void *index, bool narrow) {
  uint32_t bits = (uint32_t)index_at(index, narrow, 0) << 16;
  float correction;
  memcpy(&correction, &bits, sizeof correction);
  return correction;
}

INLINE four_floats four_corrections(const void *index, bool narrow) {
  typedef uint16_t halves __attribute__((vector_size(4 * sizeof(uint16_t))));
  typedef uint32_t words __attribute__((vector_size(4 * sizeof(uint32_t))));
  if (narrow) {
    halves upper;
    memcpy(&upper, index, sizeof upper);
    return (four_floats)__builtin_shufflevector((halves){0}, upper, 0, 4, 1, 5, 2, 6, 3, 7);
  }
  words wide;
  memcpy(&wide, index, sizeof wide);
  return (four_floats)(wide << 16);
}

/* x at the next eight indices. */
INLINE vec8 gather_at(const scalar *x, const void *index, bool narrow) {
  size_t at[HEIGHT];
  const scalar *from[HEIGHT];
  read_indices(index, narrow, HEIGHT, at);
  EACH_LANE (lane) {
    from[lane] = x + at[lane];
  }
  return vec8_gather(from);
}

#endif
