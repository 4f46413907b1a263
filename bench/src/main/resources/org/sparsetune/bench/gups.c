/* RandomAccess as one would write it by hand, with huge pages and prefetch. Usage: gups LOG2
 * It prints the best GUPS over some prefetch distances, and then that of merely reading the same
 * words. */
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, STEPS = 1 << 24, ROUNDS = 2 };

static inline uint64_t step(uint64_t word) { return (word << 1) ^ ((0 - (word >> 63)) & 7); }

static inline double rate(uint64_t *table, uint64_t mask, int distance, int writes) {
  uint64_t sum = 0;
  double begin = omp_get_wtime();
#pragma omp parallel reduction(+ : sum)
  {
    uint64_t tail = 0x9E3779B97F4A7C15 * (distance + omp_get_thread_num());
    uint64_t head = tail;
    for (int i = 0; i < distance; i++) {
      head = step(head);
    }
    for (int i = 0; i < STEPS; i++) {
      head = step(head);
      tail = step(tail);
      __builtin_prefetch(table + (head & mask));
      if (writes) {
        table[tail & mask] ^= tail;
      } else {
        sum += table[tail & mask];
      }
    }
  }
  table[0] = sum;
  return 1e-9 * STEPS * omp_get_max_threads() / (omp_get_wtime() - begin);
}

int main(int argc, char **argv) {
  uint64_t words = UINT64_C(1) << (argc > 1 ? atoi(argv[1]) : 20);
  uint64_t *table = aligned_alloc(HUGE_PAGE, words * sizeof(uint64_t) + HUGE_PAGE);
  if (!table) {
    return 2;
  }
  madvise(table, words * sizeof(uint64_t), MADV_HUGEPAGE);
  for (uint64_t i = 0; i < words; i++) {
    table[i] = i;
  }
  for (int writes = 1; writes >= 0; writes--) {
    double best = 0;
    for (int trial = 0; trial < 4 * ROUNDS; trial++) {
      double gups = rate(table, words - 1, 16 << trial % 4, writes);
      best = gups > best ? gups : best;
    }
    printf("%.6f ", best);
  }
}
