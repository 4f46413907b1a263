/* The probes of bandwidth, latency and random updates. */
#include <string.h>

#include "harness.h"

TEST(probe_read) {
  for (int32_t count = 0; count <= 32 * 9; count += 32) {
    const double *memory = draw_wholes(count);
    double sum = 0;
    for (int32_t i = 0; i < count; i++) {
      sum += memory[i];
    }
    EXPECT(st_probe_read(build.isa, memory, count) == sum);
  }
}

TEST(probe_chase) {
  enum { SIZE = 101, STRIDE = 37 };
  int64_t *next = NEW(int64_t, SIZE);
  for (int64_t i = 0; i < SIZE; i++) {
    next[i] = (i + STRIDE) % SIZE;
  }
  for (int64_t hops = 0; hops < 2 * SIZE; hops++) {
    EXPECT(st_probe_chase(next, hops) == hops * STRIDE % SIZE);
  }
}

/* HPCC's stream multiplies a word by x, modulo x^64 + x^2 + x + 1. */
TEST(update_table) {
  enum { WORDS = 256, STEPS = 70 };
  const int32_t queue_counts[] = {1, 3, ST_LOOK_AHEAD};
  for (int32_t trial = 0; trial < 6; trial++) {
    int32_t queues = queue_counts[trial / 2];
    int64_t *starts = NEW(int64_t, queues);
    uint64_t *expected = NEW(uint64_t, WORDS);
    for (int32_t q = 0; q < queues; q++) {
      uint64_t word = starts[q] = draw(INT32_MAX);
      for (int32_t step = 0; step < STEPS; step++) {
        word = word > INT64_MAX ? word * 2 ^ 7 : word * 2;
        expected[word % WORDS] ^= word;
      }
    }
    int64_t *table = NEW(int64_t, WORDS);
    st_update_table(table, WORDS - 1, starts, queues, trial % 2 * 16, STEPS);
    EXPECT(memcmp(table, expected, WORDS * sizeof *table) == 0);
  }
}
