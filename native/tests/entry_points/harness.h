/* What the tests of the entry points share. Each function st_NAME of sparsetune.h needs a
 * TEST(NAME) in some file of this folder, or the program does not link. A test compares the
 * function with a naive loop, and is run once for each instruction set and precision. */
#ifndef ST_HARNESS_H
#define ST_HARNESS_H

#include <stdbool.h>
#include <stddef.h>

#include "../../include/sparsetune.h"

struct build {
  int32_t isa;
  int32_t precision;
};

#define TEST(name) void test_##name(__attribute__((unused)) struct build build)

/* Returns zeroed memory of exactly this size, so that the sanitizers see any stray access. It is
 * freed when the test ends, as is all that the functions below return. */
void *new_block(size_t bytes);
#define NEW(type, count) ((type *)new_block((size_t)(count) * sizeof(type)))

void *copy_of(const void *from, size_t bytes);

/* Draws from [0, bound). Every test starts from the same seed. */
int32_t draw(int32_t bound);

/* Draws numbers from [-1, 1) that a float holds exactly. */
double *draw_reals(ptrdiff_t count);

/* Draws whole numbers from [-4, 4], whose sums are exact in any order. */
double *draw_wholes(ptrdiff_t count);

/* Rounds to a precision. */
double rounded(int32_t precision, double value);

/* Copies doubles to an array of a precision, and back. Null stays null. */
void *narrowed(int32_t precision, const double *values, ptrdiff_t count);
double *widened(int32_t precision, const void *values, ptrdiff_t count);

/* Each ends the program with a message if it fails. The tolerance is relative to 1 + |expected|. */
#define EXPECT(condition) ((condition) ? pass() : fail(__FILE__, __LINE__, #condition))
#define EXPECT_NEAR(actual, expected, count, tolerance)                                            \
  expect_near(actual, expected, count, tolerance, __FILE__, __LINE__)
#define EXPECT_EQUAL(actual, expected, count) EXPECT_NEAR(actual, expected, count, 0)

void pass(void);
_Noreturn void fail(const char *file, int line, const char *expected);
void expect_near(const double *actual, const double *expected, ptrdiff_t count, double tolerance,
                 const char *file, int line);

/* Runs a test, and fails it if it expects nothing. */
void run_test(const char *name, void (*test)(struct build), struct build build);

extern const char *const ISA_NAMES[ST_ISA_COUNT];

#endif
