/* What the two directions of a sweep share. A vertex has one lane for each of eight sources, in one
 * cache line, and a set of lanes is a byte. */
#include "arcs.h"

INLINE vec8 vec8_keep(vec8 v, unsigned lanes) {
  RETURN_PARTS(vec_keep(v.part[p], lanes >> (p * LANES)));
}
INLINE vec8 vec8_mul(vec8 a, vec8 b) { RETURN_PARTS(vec_mul(a.part[p], b.part[p])); }
INLINE vec8 vec8_div(vec8 a, vec8 b) { RETURN_PARTS(vec_div(a.part[p], b.part[p])); }

/* A vertex, and the lanes for which it lies on one level. No lanes mark the end of a level. */
struct visit {
  int32_t vertex;
  uint32_t lanes;
};

/* A hit is an arc whose tail is a visit's slot in its block, with the lanes that it carries above.
 */
enum { SLOT_BITS = 16, LANES_SHIFT = 32 + SLOT_BITS };

INLINE unsigned slot_of(uint64_t hit) { return (uint16_t)tail_of(hit); }
INLINE unsigned lanes_of(uint64_t hit) { return (unsigned)(hit >> LANES_SHIFT); }

enum { BLOCK = 256, HITS = 1024, MAX_AHEAD = 128, VISITS_AHEAD = 4 };

/* The pipeline. Edges are first sifted with no branch, by a byte for each vertex, which the caches
 * can hold. Only those that are left touch a line of counts, and each line is prefetched. */
struct pipeline {
  vec8 weights; /* of the sources */
  vec8 sums[BLOCK];
  const struct st_graph *graph;
  const struct st_sweep *sweep;
  struct st_tally scores;
  const int32_t *start;
  const int32_t *neighbours;
  struct visit *end; /* of the visits so far */
  uint64_t hits[2 * HITS + MAX_AHEAD];
  int32_t levels;
  uint8_t reached[BLOCK];
};

INLINE real *counts_of(const struct st_sweep *sweep, ptrdiff_t vertex) {
  return sweep->counts + vertex * HEIGHT;
}

/* Adds the hits' counts to their visits' sums. A visit's hits are neighbours in the list. */
INLINE void pull_hits(struct pipeline *line, ptrdiff_t count, ptrdiff_t ahead) {
  const real *counts = line->sweep->counts;
  unsigned slot = slot_of(line->hits[0]);
  vec8 sum = line->sums[slot];
  unsigned reached = line->reached[slot];
  for (ptrdiff_t h = 0; h < count; h++) {
    uint64_t hit = line->hits[h];
    prefetch_at(counts, (ptrdiff_t)head_of(line->hits[h + ahead]) * LINE_BYTES);
    unsigned carried = -(unsigned)(slot_of(hit) == slot) & UINT8_MAX;
    slot = slot_of(hit);
    sum = vec8_add(vec8_keep(sum, carried),
                   vec8_keep(vec8_load(counts + (ptrdiff_t)head_of(hit) * HEIGHT), lanes_of(hit)));
    reached = (reached & carried) | lanes_of(hit);
    line->sums[slot] = sum;
    line->reached[slot] = (uint8_t)reached;
  }
}

/* Adds the visits' counts to their hits', and lists each vertex that is hit for the first time. */
INLINE void push_hits(struct pipeline *line, const struct visit *block, ptrdiff_t count,
                      ptrdiff_t ahead) {
  struct st_sweep sweep = *line->sweep;
  struct visit *end = line->end;
  for (ptrdiff_t h = 0; h < count; h++) {
    uint64_t hit = line->hits[h];
    prefetch_at(sweep.counts, (ptrdiff_t)head_of(line->hits[h + ahead]) * LINE_BYTES);
    unsigned before = sweep.marks[head_of(hit)];
    sweep.marks[head_of(hit)] = (uint8_t)(before | lanes_of(hit));
    end->vertex = (int32_t)head_of(hit);
    end += before == 0;
    real *to = counts_of(&sweep, head_of(hit));
    vec8 given = vec8_load(counts_of(&sweep, block[slot_of(hit)].vertex));
    /* Other lanes still hold what an earlier sweep left. */
    vec8_store(to, vec8_add(vec8_keep(vec8_load(to), before | sweep.seen[head_of(hit)]),
                            vec8_keep(given, lanes_of(hit))));
  }
  line->end = end;
}

/* Keeps the hits that still carry a lane: for a push one not yet seen, for a pull a marked one. */
INLINE ptrdiff_t sift(bool pushes, struct pipeline *line, ptrdiff_t listed) {
  const uint8_t *sieve = pushes ? line->sweep->seen : line->sweep->marks;
  const uint64_t below_lanes = (UINT64_C(1) << LANES_SHIFT) - 1;
  ptrdiff_t count = 0;
#pragma GCC unroll 4
  for (ptrdiff_t h = 0; h < listed; h++) {
    uint64_t hit = line->hits[h];
    uint64_t lanes = (uint64_t)sieve[head_of(hit)] << LANES_SHIFT;
    hit &= pushes ? ~lanes : lanes | below_lanes;
    line->hits[count] = hit;
    count += hit > below_lanes;
  }
  return count;
}

INLINE void drain(bool pushes, struct pipeline *line, const struct visit *block, ptrdiff_t listed) {
  ptrdiff_t count = sift(pushes, line, listed);
  ptrdiff_t ahead = line->sweep->ahead < MAX_AHEAD ? line->sweep->ahead : MAX_AHEAD;
  for (ptrdiff_t h = 0; h < ahead && h < count; h++) {
    __builtin_prefetch(counts_of(line->sweep, head_of(line->hits[h])));
  }
  if (count > 0) {
    pushes ? push_hits(line, block, count, ahead) : pull_hits(line, count, ahead);
  }
}

/* Follows the edges of up to BLOCK visits. */
INLINE void follow_edges(bool pushes, struct pipeline *line, const struct visit *block,
                         ptrdiff_t size) {
  const int32_t *start = line->start;
  const int32_t *neighbours = line->neighbours;
  ptrdiff_t count = 0;

  for (ptrdiff_t slot = 0; slot < size; slot++) {
    if (slot + 2 * VISITS_AHEAD < size) {
      __builtin_prefetch(start + block[slot + 2 * VISITS_AHEAD].vertex);
      __builtin_prefetch(neighbours + start[block[slot + VISITS_AHEAD].vertex]);
    }
    struct visit visit = block[slot];
    if (!pushes) {
      line->sums[slot] = vec8_splat(0);
      line->reached[slot] = 0;
    }
    for (ptrdiff_t k = start[visit.vertex], end = start[visit.vertex + 1]; k < end; k += HITS) {
      ptrdiff_t length = end - k < HITS ? end - k : HITS;
      list_arcs(line->hits + count, neighbours + k, length,
                visit.lanes << SLOT_BITS | (uint32_t)slot);
      count += length;
      if (count >= HITS) {
        drain(pushes, line, block, count);
        count = 0;
      }
    }
    __builtin_prefetch(counts_of(line->sweep, visit.vertex));
  }
  drain(pushes, line, block, count);
}
