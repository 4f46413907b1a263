/* What both kinds of search share. */
#ifndef ST_ARCS_H
#define ST_ARCS_H

#include "../kernels/kernels.h"

/* A search gives up beyond this count of paths. Its inverse is still a normal number when it is
 * divided by a distance. */
static const real MAX_PATHS = 0x1p900;

/* Lists `count` neighbours, each in the low half of a word whose high half is `from`. It goes in
 * steps of ST_ARC_PADDING, past their end, so that a short list costs no mispredicted branch. A
 * later loop then runs over the arcs of many vertices at once. */
INLINE void list_arcs(uint64_t *to, const int32_t *neighbours, ptrdiff_t count, uint32_t from) {
  ptrdiff_t done = 0;
  do {
#pragma omp simd
    for (ptrdiff_t i = 0; i < ST_ARC_PADDING; i++) {
      to[done + i] = (uint64_t)from << 32 | (uint32_t)neighbours[done + i];
    }
    done += ST_ARC_PADDING;
  } while (done < count);
}

INLINE uint32_t head_of(uint64_t arc) { return (uint32_t)arc; }
INLINE uint32_t tail_of(uint64_t arc) { return (uint32_t)(arc >> 32); }

/* How many of the caller's vertices this one stands for. */
INLINE real size_of(const struct st_graph *graph, ptrdiff_t vertex) {
  return graph->sizes ? graph->sizes[vertex] : 1;
}

#endif
