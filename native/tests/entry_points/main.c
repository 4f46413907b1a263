/* Tests every entry point on each instruction set that runs here, and says which it skipped.
 * The arguments name the instruction sets that must run. */
#include <entry_points.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

#define DECLARE(name, ...) TEST(name);
KERNEL_ENTRY_POINTS(DECLARE, DECLARE, DECLARE)
FRONT_ENTRY_POINTS(DECLARE, DECLARE, DECLARE)
GRAPH_ENTRY_POINTS(DECLARE, DECLARE, DECLARE)

#define IN_DOUBLES(name, ...) {#name, test_##name, ST_DOUBLE},
#define IN_BOTH(name, ...) {#name, test_##name, ST_FLOAT},
#define IN_ALL(name, ...) {#name, test_##name, ST_COMPLEX},
static const struct {
  const char *name;
  void (*run)(struct build);
  int32_t last_precision;
} TESTS[] = {KERNEL_ENTRY_POINTS(IN_BOTH, IN_DOUBLES, IN_BOTH) FRONT_ENTRY_POINTS(
    IN_ALL, IN_ALL, IN_ALL) GRAPH_ENTRY_POINTS(IN_BOTH, IN_DOUBLES, IN_BOTH)};

enum { TEST_COUNT = sizeof TESTS / sizeof *TESTS };

TEST(supports) {
  EXPECT(st_supports(ST_ISA_PORTABLE));
  EXPECT(!st_supports(-1) && !st_supports(ST_ISA_COUNT));
  EXPECT(!(st_supports(ST_ISA_NEON) && st_supports(ST_ISA_AVX2)));
}

static bool runs(const char *name) {
  for (int32_t isa = 0; isa < ST_ISA_COUNT; isa++) {
    if (strcmp(name, ISA_NAMES[isa]) == 0) {
      return st_supports(isa);
    }
  }
  return false;
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    if (!runs(argv[i])) {
      (void)fprintf(stderr, "%s must run, but this build or this CPU lacks it\n", argv[i]);
      return EXIT_FAILURE;
    }
  }
  for (int32_t isa = 0; isa < ST_ISA_COUNT; isa++) {
    if (!st_supports(isa)) {
      printf("%-8s skipped: this build or this CPU lacks it\n", ISA_NAMES[isa]);
      continue;
    }
    for (int t = 0; t < TEST_COUNT; t++) {
      for (int32_t precision = ST_DOUBLE; precision <= TESTS[t].last_precision; precision++) {
        run_test(TESTS[t].name, TESTS[t].run, (struct build){isa, precision});
      }
    }
    printf("%-8s passed: %d entry points\n", ISA_NAMES[isa], TEST_COUNT);
  }
  return EXIT_SUCCESS;
}
