/* Brandes' algorithm from one source. The search lists the arcs that lie on shortest paths, each
 * after all that lead to it. Everything else is a flat loop over that list:
 *
 *   paths(w) = sum of paths(v) over the arcs v -> w
 *   own(v)   = size(v) / paths(v)
 *   share(v) = own(v) + sum of share(w) over the arcs v -> w
 *
 * The source's dependency on v is then paths(v) (share(v) - own(v)). To scale by distance, own(v)
 * is divided by d(v), and the dependency is multiplied by 2 d(v). */
#include "heap.h"

/* Lengths tie if they differ by under 1e-10 of their sum, as in igraph. */
static const real TIE = 1 + 2e-10;

/* How many vertices and arcs a search has listed. */
struct extent {
  ptrdiff_t vertices;
  ptrdiff_t arcs;
};

static struct extent search_by_hops(const struct st_graph *graph, const struct st_search *search,
                                    int32_t source) {
  const int32_t *start = graph->out_start;
  const int32_t *neighbours = graph->out_neighbours;
  uint8_t *restrict seen = search->seen;
  int32_t *restrict order = search->order;
  uint64_t *restrict arcs = search->arcs;
  real *restrict paths = search->paths;
  real *restrict distances = search->distances;
  int32_t level = 0;
  ptrdiff_t end = 1;
  ptrdiff_t kept = 0;
  order[0] = source;
  seen[source] = 1;
  for (ptrdiff_t next = 0; next < end; level++) {

    ptrdiff_t first = kept;
    ptrdiff_t listed = kept;
    for (; next < end; next++) {
      int32_t vertex = order[next];
      distances[vertex] = level;
      ptrdiff_t degree = start[vertex + 1] - start[vertex];
      list_arcs(arcs + listed, neighbours + start[vertex], degree, vertex);
      listed += degree;
    }
#pragma GCC unroll 4
    for (ptrdiff_t i = first; i < listed; i++) {
      uint64_t arc = arcs[i];
      arcs[kept] = arc;
      kept += !seen[head_of(arc)];
    }
    for (ptrdiff_t i = first; i < kept; i++) {
      uint32_t head = head_of(arcs[i]);
      paths[head] += paths[tail_of(arcs[i])];

      order[end] = (int32_t)head;
      end += !seen[head];
      seen[head] = 1;
    }
  }
  return (struct extent){end, kept};
}

/* Lists each arc that was the best or tied when it was tried, with its position as its head. */
static struct extent settle_vertices(const struct st_graph *graph, const struct st_search *search,
                                     int32_t source) {
  struct heap heap = {search->heap_keys, search->heap_vertices, search->heap_places, 1};
  real *distances = search->distances;
  struct extent found = {0, 0};

  heap_set(&heap, 0, 0, source);
  while (heap.size > 0) {
    int32_t vertex = heap_pop(&heap);
    real distance = distances[vertex];
    search->order[found.vertices++] = vertex;
    search->seen[vertex] = 1;
    for (int32_t k = graph->out_start[vertex], end = graph->out_start[vertex + 1]; k < end; k++) {
      int32_t head = graph->out_neighbours[k];
      real length = distance + graph->lengths[k];
      real known = distances[head];
      if (length <= known * TIE && !search->seen[head]) {
        search->arcs[found.arcs++] = (uint64_t)vertex << 32 | (uint32_t)k;
        if (length < known) {
          distances[head] = length;
          heap_rise(&heap, known == INFINITY ? heap.size++ : heap.places[head], length, head);
        }
      }
    }
  }
  return found;
}

static struct extent search_by_lengths(const struct st_graph *graph, const struct st_search *search,
                                       int32_t source) {
  struct extent tried = settle_vertices(graph, search, source);
  uint64_t *arcs = search->arcs;
  ptrdiff_t kept = 0;
  for (ptrdiff_t i = 0; i < tried.arcs; i++) {
    uint32_t tail = tail_of(arcs[i]);
    uint32_t k = head_of(arcs[i]);
    uint32_t head = graph->out_neighbours[k];
    arcs[kept] = (uint64_t)tail << 32 | head;
    kept += search->distances[tail] + graph->lengths[k] <= search->distances[head] * TIE;
  }
  for (ptrdiff_t i = 0; i < kept; i++) {
    search->paths[head_of(arcs[i])] += search->paths[tail_of(arcs[i])];
  }
  return (struct extent){tried.vertices, kept};
}

INLINE void tally(struct st_tally to, ptrdiff_t index, real value) {
  to.sums[index] += value;
  if (to.squares) {
    to.squares[index] += value * value;
  }
}

/* The vertices that a search reached. If those are many, a loop is quicker over all, in SIMD. */
struct reached {
  bool all;
  ptrdiff_t count;
};

INLINE ptrdiff_t vertex_at(const struct st_search *search, struct reached reached, ptrdiff_t i) {
  return reached.all ? i : search->order[i];
}

INLINE real own_share(const struct st_graph *graph, const struct st_search *search,
                      ptrdiff_t vertex) {
  real paths = search->paths[vertex];
  return size_of(graph, vertex) /
         (graph->scales_by_distance ? paths * search->distances[vertex] : paths);
}

/* Returns false if there are too many paths. The copies tell the compiler that no store changes a
 * pointer. */
INLINE bool start_shares(const struct st_graph *graph, const struct st_search *search,
                         struct reached reached) {
  const struct st_search arrays = *search;
  const struct st_graph facts = *graph;
  real most = 0;
#pragma omp simd reduction(max : most)
  for (ptrdiff_t i = 0; i < reached.count; i++) {
    ptrdiff_t vertex = vertex_at(&arrays, reached, i);
    real paths = arrays.paths[vertex];
    arrays.shares[vertex] = own_share(&facts, &arrays, vertex);
    most = paths > most ? paths : most;
  }
  return most <= MAX_PATHS;
}

INLINE void tally_vertices(const struct st_graph *graph, const struct st_search *search,
                           struct reached reached, struct st_tally to, real weight) {
  const struct st_search arrays = *search;
  const struct st_graph facts = *graph;
#pragma omp simd
  for (ptrdiff_t i = 0; i < reached.count; i++) {
    ptrdiff_t vertex = vertex_at(&arrays, reached, i);
    real paths = arrays.paths[vertex];
    real dependency = paths * (arrays.shares[vertex] - own_share(&facts, &arrays, vertex)) *
                      (facts.scales_by_distance ? 2 * weight * arrays.distances[vertex] : weight);
    tally(to, vertex, paths > 0 ? dependency : 0);
  }
}

/* A vertex's listed arcs are together, and in the order of its neighbours. */
static void tally_edges(const struct st_graph *graph, const struct st_search *search,
                        ptrdiff_t count, struct st_tally edges) {
  ptrdiff_t k = 0;
  for (ptrdiff_t i = 0; i < count; i++) {
    uint32_t tail = tail_of(search->arcs[i]);
    uint32_t head = head_of(search->arcs[i]);
    k = i > 0 && tail == tail_of(search->arcs[i - 1]) ? k + 1 : graph->out_start[tail];
    while (graph->out_neighbours[k] != (int32_t)head) {
      k++;
    }
    real scale = graph->scales_by_distance ? search->distances[tail] + search->distances[head] : 1;
    tally(edges, k, scale * search->paths[tail] * search->shares[head]);
  }
}

static void tally_distances(const struct st_search *search, struct extent found,
                            const struct st_tally *tallies) {
  const real *distances = search->distances;
  for (ptrdiff_t i = 1; i < found.vertices; i++) {
    int32_t vertex = search->order[i];
    tally(tallies[ST_TALLY_REACH], vertex, 1);
    tally(tallies[ST_TALLY_DISTANCE], vertex, distances[vertex]);
    tally(tallies[ST_TALLY_HARMONIC], vertex, 1 / distances[vertex]);
  }
}

INLINE bool tally_all(const struct st_graph *graph, const struct st_search *search,
                      struct extent found, struct reached reached, const struct st_tally *tallies,
                      real weight) {
  if (!start_shares(graph, search, reached)) {
    return false;
  }
  real *shares = search->shares;
  const uint64_t *arcs = search->arcs;
#pragma GCC unroll 4
  for (ptrdiff_t i = found.arcs - 1; i >= 0; i--) {
    shares[tail_of(arcs[i])] += shares[head_of(arcs[i])];
  }
  if (tallies[ST_TALLY_EDGE].sums) {
    tally_edges(graph, search, found.arcs, tallies[ST_TALLY_EDGE]);
  }
  if (tallies[ST_TALLY_REACH].sums) {
    tally_distances(search, found, tallies);
  }
  search->paths[search->order[0]] = 0; /* the source lies on none of its own paths */
  tally_vertices(graph, search, reached, tallies[ST_TALLY_VERTEX], weight);
  return true;
}

INLINE bool finish(const struct st_graph *graph, const struct st_search *search,
                   struct extent found, bool all, const struct st_tally *tallies, real weight) {
  const struct reached reached = {all, all ? graph->vertices : found.vertices};
  const struct st_search arrays = *search;
  bool counted = tally_all(graph, search, found, reached, tallies, weight);
#pragma omp simd
  for (ptrdiff_t i = 0; i < reached.count; i++) {
    arrays.paths[vertex_at(&arrays, reached, i)] = 0;
    arrays.seen[vertex_at(&arrays, reached, i)] = 0;
  }
  for (ptrdiff_t i = 0, count = graph->lengths ? reached.count : 0; i < count; i++) {
    arrays.distances[vertex_at(&arrays, reached, i)] = INFINITY;
  }
  return counted;
}

int32_t PER_BUILD(search_from)(const struct st_graph *graph, const struct st_search *search,
                               const struct st_tally *tallies, int32_t source, double weight) {
  search->paths[source] = 1;
  search->distances[source] = 0;
  struct extent found = graph->lengths ? search_by_lengths(graph, search, source)
                                       : search_by_hops(graph, search, source);
  return found.vertices > graph->vertices / 3
             ? finish(graph, search, found, true, tallies, weight)
             : finish(graph, search, found, false, tallies, weight);
}
