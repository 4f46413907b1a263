#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64, MAX_BLOCKS = 1 << 16 };

const char *const ISA_NAMES[ST_ISA_COUNT] = {[ST_ISA_PORTABLE] = "portable",
                                             [ST_ISA_NEON] = "neon",
                                             [ST_ISA_AVX2] = "avx2",
                                             [ST_ISA_AVX512] = "avx512"};

/* The test that is under way. */
static struct {
  const char *name;
  struct build build;
  uint64_t random;
  int64_t expectations;
  int32_t block_count;
} current;
static void *blocks[MAX_BLOCKS];

void *new_block(size_t bytes) {
  void *block = NULL;
  if (current.block_count == MAX_BLOCKS || posix_memalign(&block, ALIGNMENT, bytes) != 0) {
    abort();
  }
  blocks[current.block_count++] = block;
  return memset(block, 0, bytes);
}

void *copy_of(const void *from, size_t bytes) { return memcpy(new_block(bytes), from, bytes); }

/* Knuth's 64-bit linear congruential generator, whose high bits are the good ones. */
int32_t draw(int32_t bound) {
  current.random = current.random * 6364136223846793005U + 1442695040888963407U;
  return (int32_t)((current.random >> 32) * (uint64_t)bound >> 32);
}

double *draw_reals(ptrdiff_t count) {
  double *values = NEW(double, count);
  for (ptrdiff_t i = 0; i < count; i++) {
    values[i] = draw(1 << 24) * 0x1p-23 - 1;
  }
  return values;
}

double *draw_wholes(ptrdiff_t count) {
  double *values = NEW(double, count);
  for (ptrdiff_t i = 0; i < count; i++) {
    values[i] = draw(9) - 4;
  }
  return values;
}

double rounded(int32_t precision, double value) {
  return precision == ST_FLOAT ? (float)value : value;
}

void *narrowed(int32_t precision, const double *values, ptrdiff_t count) {
  if (values == NULL || precision != ST_FLOAT) {
    return values == NULL ? NULL : copy_of(values, count * sizeof(double));
  }
  float *floats = NEW(float, count);
  for (ptrdiff_t i = 0; i < count; i++) {
    floats[i] = (float)values[i];
  }
  return floats;
}

double *widened(int32_t precision, const void *values, ptrdiff_t count) {
  if (values == NULL || precision != ST_FLOAT) {
    return narrowed(ST_DOUBLE, values, count);
  }
  double *doubles = NEW(double, count);
  for (ptrdiff_t i = 0; i < count; i++) {
    doubles[i] = ((const float *)values)[i];
  }
  return doubles;
}

void pass(void) { current.expectations++; }

void fail(const char *file, int line, const char *expected) {
  (void)fprintf(stderr, "%s:%d: st_%s on %s in %s: expected %s\n", file, line, current.name,
                ISA_NAMES[current.build.isa],
                (const char *[]){"doubles", "floats", "complex"}[current.build.precision],
                expected);
  exit(EXIT_FAILURE);
}

void expect_near(const double *actual, const double *expected, ptrdiff_t count, double tolerance,
                 const char *file, int line) {
  for (ptrdiff_t i = 0; i < count; i++) {
    if (!(fabs(actual[i] - expected[i]) <= tolerance * (1 + fabs(expected[i])))) {
      char text[100];
      (void)snprintf(text, sizeof text, "%.17g at %td, not %.17g", expected[i], i, actual[i]);
      fail(file, line, text);
    }
    pass();
  }
}

void run_test(const char *name, void (*test)(struct build), struct build build) {
  current.name = name;
  current.build = build;
  current.random = 1;
  current.expectations = 0;
  test(build);
  EXPECT(current.expectations > 0);
  while (current.block_count > 0) {
    free(blocks[--current.block_count]);
  }
}
