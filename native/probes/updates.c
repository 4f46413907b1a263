/* The updates of HPCC RandomAccess. Each queue is a stretch of the stream, walked twice: its head
 * prefetches, and its tail follows `length` steps behind and updates. */
#include "../include/sparsetune.h"

static inline uint64_t step(uint64_t word) { return (word << 1) ^ ((0 - (word >> 63)) & 7); }

void st_update_table(int64_t *table, int64_t mask, const int64_t *starts, int32_t queues,
                     int32_t length, int64_t steps) {
  uint64_t head[ST_LOOK_AHEAD];
  uint64_t tail[ST_LOOK_AHEAD];
  for (int32_t q = 0; q < queues; q++) {
    head[q] = tail[q] = (uint64_t)starts[q];
    for (int32_t i = 0; i < length; i++) {
      head[q] = step(head[q]);
      __builtin_prefetch(table + (head[q] & mask), 1);
    }
  }
  for (int64_t i = 0; i < steps; i++) {
    for (int32_t q = 0; q < queues; q++) {
      uint64_t word = tail[q] = step(tail[q]);
      table[word & mask] ^= (int64_t)word;
      if (length > 0) {
        head[q] = step(head[q]);
        __builtin_prefetch(table + (head[q] & mask), 1);
      }
    }
  }
}
