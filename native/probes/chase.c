/* The latency probe: each load needs the one before. */
#include "../include/sparsetune.h"

int64_t st_probe_chase(const int64_t *next, int64_t hops) {
  int64_t at = 0;
  for (int64_t hop = 0; hop < hops; hop++) {
    at = next[at];
  }
  return at;
}
