/* What the two directions of a sweep share. A vertex has one lane for each of eight sources, in one
 * cache line, and a set of lanes is a byte. */
#include "../kernels/kernels.h"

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

/* An edge that carries some lanes, from the visit numbered `slot` in its block. */
struct hit {
  int32_t vertex;
  uint16_t slot;
  uint16_t lanes;
};

enum { BLOCK = 256, HITS = 1024, MOST_AHEAD = 128, VISITS_AHEAD = 4 };

/* The pipeline. Edges are first sifted with no branch, by a byte for each vertex, which the caches
 * can hold. Only those that are left touch a line of counts, and each line is prefetched. */
struct pipeline {
  const struct st_sweep *sweep;
  const int32_t *start;
  const int32_t *neighbours;
  struct visit *end; /* of the visits so far */
  struct hit hits[2 * HITS + MOST_AHEAD];
  vec8 sums[BLOCK];
  uint8_t reached[BLOCK];
};

INLINE real *counts_of(const struct st_sweep *sweep, ptrdiff_t vertex) {
  return sweep->counts + vertex * HEIGHT;
}

/* Adds the hits' counts to their visits' sums. A visit's hits are neighbours in the list. */
INLINE void pull_hits(struct pipeline *line, ptrdiff_t count, ptrdiff_t ahead) {
  const real *counts = line->sweep->counts;
  unsigned slot = line->hits[0].slot;
  vec8 sum = line->sums[slot];
  unsigned reached = line->reached[slot];
  for (ptrdiff_t h = 0; h < count; h++) {
    struct hit hit = line->hits[h];
    prefetch_at(counts, (ptrdiff_t)line->hits[h + ahead].vertex * LINE_BYTES);
    unsigned carried = -(unsigned)(hit.slot == slot) & UINT8_MAX;
    slot = hit.slot;
    sum = vec8_add(vec8_keep(sum, carried),
                   vec8_keep(vec8_load(counts + (ptrdiff_t)hit.vertex * HEIGHT), hit.lanes));
    reached = (reached & carried) | hit.lanes;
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
    struct hit hit = line->hits[h];
    prefetch_at(sweep.counts, (ptrdiff_t)line->hits[h + ahead].vertex * LINE_BYTES);
    unsigned before = sweep.marks[hit.vertex];
    sweep.marks[hit.vertex] = (uint8_t)(before | hit.lanes);
    end->vertex = hit.vertex;
    end += before == 0;
    real *to = counts_of(&sweep, hit.vertex);
    vec8 given = vec8_load(counts_of(&sweep, block[hit.slot].vertex));
    /* Other lanes still hold what an earlier sweep left. */
    vec8_store(to, vec8_add(vec8_keep(vec8_load(to), before | sweep.seen[hit.vertex]),
                            vec8_keep(given, hit.lanes)));
  }
  line->end = end;
}

INLINE void drain(bool pushes, struct pipeline *line, const struct visit *block, ptrdiff_t count) {
  ptrdiff_t ahead = line->sweep->ahead < MOST_AHEAD ? line->sweep->ahead : MOST_AHEAD;
  for (ptrdiff_t h = 0; h < ahead && h < count; h++) {
    __builtin_prefetch(counts_of(line->sweep, line->hits[h].vertex));
  }
  if (count > 0) {
    pushes ? push_hits(line, block, count, ahead) : pull_hits(line, count, ahead);
  }
}

/* Follows the edges of up to BLOCK visits. A push takes those to lanes not yet seen, and a pull
 * those to marked lanes. */
INLINE void follow_edges(bool pushes, struct pipeline *line, const struct visit *block,
                         ptrdiff_t size) {
  const uint8_t *sieve = pushes ? line->sweep->seen : line->sweep->marks;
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
    for (ptrdiff_t k = start[visit.vertex], end = start[visit.vertex + 1]; k < end;) {
      for (ptrdiff_t stop = end - k < HITS ? end : k + HITS; k < stop; k++) {
        int32_t vertex = neighbours[k];
        unsigned lanes = visit.lanes & (pushes ? ~sieve[vertex] : sieve[vertex]);
        line->hits[count] = (struct hit){vertex, (uint16_t)slot, (uint16_t)lanes};
        count += lanes != 0;
      }
      if (count >= HITS) {
        drain(pushes, line, block, count);
        count = 0;
      }
    }
    __builtin_prefetch(counts_of(line->sweep, visit.vertex));
  }
  drain(pushes, line, block, count);
}
