/* Runs each kind of search on a torus, where every score has a closed form, with each instruction
 * set that runs here. The tests build it with sanitizers, and for NEON. */
#include <math.h>
#include <stdio.h>

#include "../include/sparsetune.h"

enum { SIDE = 32, VERTICES = SIDE * SIDE, SCORE = SIDE * VERTICES / 2 - VERTICES + 1 };
enum { EDGES = 4 * VERTICES, PADDED = VERTICES + ST_ARC_PADDING };

static int32_t start[VERTICES + 1], neighbours[EDGES + ST_ARC_PADDING];
static double lengths[EDGES], scores[VERTICES], squares[VERTICES], edge_scores[EDGES];
static double reach[VERTICES], farness[VERTICES], harmonic[VERTICES];

static double counts[ST_SWEEP_LANES * VERTICES];
static uint8_t seen[PADDED], marks[VERTICES];
static int64_t visits[(ST_SWEEP_LANES + 1) * VERTICES + 1];

static uint64_t arcs[EDGES + ST_ARC_PADDING];
static int32_t order[PADDED], heap_vertices[PADDED], heap_places[PADDED];
static double paths[PADDED], shares[PADDED], distances[PADDED], heap_keys[PADDED];

static const struct st_tally TALLIES[ST_TALLY_COUNT] = {
    {scores, squares}, {edge_scores, 0}, {reach, 0}, {farness, 0}, {harmonic, 0}};

/* Returns how many of the sums are wrong, and clears them. */
static int check(double *sums, int32_t count, double expected) {
  int wrong = 0;
  for (int32_t i = 0; i < count; i++) {
    wrong += !(fabs(sums[i] - expected) < 1e-6);
    sums[i] = 0;
  }
  return wrong;
}

static int sweep_all(int32_t isa, const struct st_graph *graph) {
  const struct st_sweep sweep = {counts, seen, marks, visits, 16};
  const double weights[ST_SWEEP_LANES] = {1, 1, 1, 1, 1, 1, 1, 1};
  for (int32_t first = 0; first < VERTICES; first += ST_SWEEP_LANES) {
    int32_t sources[ST_SWEEP_LANES];
    for (int32_t lane = 0; lane < ST_SWEEP_LANES; lane++) {
      sources[lane] = (first + lane) * 333 % VERTICES; /* far apart, so that some levels pull */
    }
    st_sweep_from(isa, graph, &sweep, TALLIES, sources, weights, ST_SWEEP_LANES);
  }
  return check(scores, VERTICES, SCORE);
}

static int search_all(int32_t isa, const struct st_graph *graph, double length) {
  const struct st_search search = {arcs,      order,     seen,          paths,      shares,
                                   distances, heap_keys, heap_vertices, heap_places};
  for (int32_t v = 0; v < PADDED; v++) {
    distances[v] = heap_keys[v] = INFINITY;
  }
  for (int32_t source = 0; source < VERTICES; source++) {
    st_search_from(isa, graph, &search, TALLIES, source, 1);
  }
  double hops = SIDE / 2.0 * VERTICES;
  return check(scores, VERTICES, SCORE) + check(edge_scores, EDGES, hops / 4) +
         check(farness, VERTICES, length * hops);
}

int main(void) {
  for (int32_t v = 0, *to = neighbours; v < VERTICES; v++) {
    *to++ = (v + SIDE) % VERTICES;
    *to++ = (v + VERTICES - SIDE) % VERTICES;
    *to++ = v - v % SIDE + (v + 1) % SIDE;
    *to++ = v - v % SIDE + (v + SIDE - 1) % SIDE;
    start[v + 1] = 4 * (v + 1);
  }
  for (int32_t k = 0; k < EDGES; k++) {
    lengths[k] = 0.1;
  }
  const struct st_graph plain = {start, neighbours, start, neighbours, 0, 0, VERTICES, 0};
  const struct st_graph weighted = {start, neighbours, 0, 0, lengths, 0, VERTICES, 1};
  int wrong = 0;
  for (int32_t isa = ST_ISA_PORTABLE; isa < ST_ISA_COUNT; isa++) {
    if (st_supports(isa)) {
      wrong += sweep_all(isa, &plain) + search_all(isa, &plain, 1) +
               search_all(isa, &weighted, lengths[0]);
    }
  }
  printf("%d wrong scores\n", wrong);
  return wrong > 0;
}
