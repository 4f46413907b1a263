/* Both kinds of search, on random directed graphs, against Brandes' sums taken level by level. */
#include <math.h>

#include "harness.h"

/* With a hub, one vertex has more edges than a sweep takes at once. A ladder has two vertices to a
 * rung and too many paths to count. */
enum shape { SPARSE, DENSE, HUB, LADDER };
enum { TRIALS = 24, HUB_VERTICES = 1200, LADDER_VERTICES = 1900, UNREACHED = 1 << 30 };

/* Lengths are multiples of this, so that equally long paths differ by rounding. */
static const double UNIT = 0.1;

static bool draw_edge(enum shape shape, int32_t vertices, int32_t tail, int32_t head) {
  if (shape == LADDER) {
    return head / 2 == tail / 2 + 1;
  }
  return tail != head &&
         ((shape == HUB && (tail == 0 || head == 0)) || draw(vertices) < (shape == DENSE ? 20 : 2));
}

/* Lists the rows of a table of edges, whose rows and columns have these strides. */
static void list_edges(const bool *edges, int32_t vertices, ptrdiff_t row_stride,
                       ptrdiff_t column_stride, int32_t count, const int32_t **starts,
                       const int32_t **lists) {
  int32_t *start = NEW(int32_t, vertices + 1);
  int32_t *neighbours = NEW(int32_t, count + ST_ARC_PADDING);
  for (int32_t v = 0, k = 0; v < vertices; start[++v] = k) {
    for (int32_t other = 0; other < vertices; other++) {
      if (edges[v * row_stride + other * column_stride]) {
        neighbours[k++] = other;
      }
    }
  }
  *starts = start;
  *lists = neighbours;
}

static double *draw_multiples(int32_t count, double unit) {
  double *values = NEW(double, count);
  for (int32_t i = 0; i < count; i++) {
    values[i] = (1 + draw(3)) * unit;
  }
  return values;
}

static struct st_graph draw_graph(enum shape shape, bool has_lengths) {
  int32_t n = shape == HUB ? HUB_VERTICES : shape == LADDER ? LADDER_VERTICES : 9 + draw(300);
  bool *edges = new_block((size_t)n * n);
  int32_t count = 0;
  for (int32_t i = 0; i < n * n; i++) {
    count += edges[i] = draw_edge(shape, n, i / n, i % n);
  }
  struct st_graph graph = {.vertices = n, .scales_by_distance = draw(2)};
  list_edges(edges, n, n, 1, count, &graph.out_start, &graph.out_neighbours);
  list_edges(edges, n, 1, n, count, &graph.in_start, &graph.in_neighbours);
  graph.lengths = has_lengths ? draw_multiples(count, UNIT) : NULL;
  graph.sizes = draw(2) ? draw_multiples(n, 1) : NULL;
  return graph;
}

static enum shape shape_of(int32_t trial) { return trial == 0 ? HUB : trial % 3 ? SPARSE : DENSE; }

static int32_t size_of_tally(const struct st_graph *graph, int32_t kind) {
  return kind == ST_TALLY_EDGE ? graph->out_start[graph->vertices] : graph->vertices;
}

/* The first `kinds` are wanted. */
static struct st_tally *new_tallies(const struct st_graph *graph, int32_t kinds, bool squares) {
  struct st_tally *tallies = NEW(struct st_tally, ST_TALLY_COUNT);
  for (int32_t kind = 0; kind < kinds; kind++) {
    tallies[kind].sums = NEW(double, size_of_tally(graph, kind));
    tallies[kind].squares = squares ? NEW(double, size_of_tally(graph, kind)) : NULL;
  }
  return tallies;
}

static void expect_tallies(const struct st_graph *graph, const struct st_tally *actual,
                           const struct st_tally *expected) {
  for (int32_t kind = 0; kind < ST_TALLY_COUNT && actual[kind].sums; kind++) {
    EXPECT_NEAR(actual[kind].sums, expected[kind].sums, size_of_tally(graph, kind), 1e-10);
    if (actual[kind].squares) {
      EXPECT_NEAR(actual[kind].squares, expected[kind].squares, size_of_tally(graph, kind), 1e-10);
    }
  }
}

static void add(struct st_tally to, int32_t index, double value) {
  to.sums[index] += value;
  to.squares[index] += value * value;
}

static int32_t units_of(const struct st_graph *graph, int32_t k) {
  return graph->lengths ? (int32_t)lround(graph->lengths[k] / UNIT) : 1;
}

/* Sets each vertex's distance in units and its count of shortest paths. Returns the farthest. */
static int32_t naive_paths(const struct st_graph *graph, int32_t source, int32_t *levels,
                           double *paths) {
  for (int32_t v = 0; v < graph->vertices; v++) {
    levels[v] = v == source ? 0 : UNREACHED;
    paths[v] = v == source;
  }
  int32_t last = 0;
  for (int32_t level = 0; level <= last; level++) {
    for (int32_t v = 0; v < graph->vertices; v++) {
      for (int32_t k = graph->out_start[v]; levels[v] == level && k < graph->out_start[v + 1];
           k++) {
        int32_t w = graph->out_neighbours[k];
        int32_t offered = level + units_of(graph, k);
        if (offered <= levels[w]) {
          paths[w] = paths[v] + (offered == levels[w] ? paths[w] : 0);
          levels[w] = offered;
          last = offered > last ? offered : last;
        }
      }
    }
  }
  return last;
}

static void naive_search(const struct st_graph *graph, int32_t source, double weight,
                         const struct st_tally *tallies) {
  int32_t *levels = NEW(int32_t, graph->vertices);
  double *paths = NEW(double, graph->vertices);
  double *beyond = NEW(double, graph->vertices); /* the share of the targets that lie behind it */
  bool scales = graph->scales_by_distance;
  for (int32_t level = naive_paths(graph, source, levels, paths); level >= 0; level--) {
    for (int32_t v = 0; v < graph->vertices; v++) {
      for (int32_t k = graph->out_start[v]; levels[v] == level && k < graph->out_start[v + 1];
           k++) {
        int32_t w = graph->out_neighbours[k];
        if (levels[w] == level + units_of(graph, k)) {
          double own = (graph->sizes ? graph->sizes[w] : 1) / (scales ? levels[w] : 1);
          double flow = paths[v] / paths[w] * (own + beyond[w]);
          beyond[v] += flow;
          add(tallies[ST_TALLY_EDGE], k, flow * (scales ? level + levels[w] : 1));
        }
      }
      if (levels[v] == level && v != source) {
        double distance = level * (graph->lengths ? UNIT : 1);
        add(tallies[ST_TALLY_VERTEX], v, weight * beyond[v] * (scales ? 2 * level : 1));
        add(tallies[ST_TALLY_REACH], v, 1);
        add(tallies[ST_TALLY_DISTANCE], v, distance);
        add(tallies[ST_TALLY_HARMONIC], v, 1 / distance);
      }
    }
  }
}

static struct st_sweep new_sweep(int32_t n) {
  return (struct st_sweep){NEW(double, (ST_SWEEP_LANES * n)), NEW(uint8_t, n), NEW(uint8_t, n),
                           NEW(int64_t, (ST_SWEEP_LANES + 1) * n + 1), draw(2) * 16};
}

TEST(sweep_from) {
  for (int32_t trial = 0; trial < TRIALS; trial++) {
    struct st_graph graph = draw_graph(shape_of(trial), false);
    struct st_sweep sweep = new_sweep(graph.vertices);
    struct st_tally *tallies = new_tallies(&graph, 1, draw(2));
    struct st_tally *expected = new_tallies(&graph, ST_TALLY_COUNT, true);
    for (int32_t count = ST_SWEEP_LANES; count > 0; count -= 1 + draw(ST_SWEEP_LANES)) {
      int32_t *sources = NEW(int32_t, count);
      const double *weights = draw_multiples(count, 1);
      for (int32_t lane = 0, span = graph.vertices / count; lane < count; lane++) {
        sources[lane] = lane * span + draw(span);
        naive_search(&graph, sources[lane], weights[lane], expected);
      }
      EXPECT(st_sweep_from(build.isa, &graph, &sweep, tallies, sources, weights, count) >= 1);
    }
    expect_tallies(&graph, tallies, expected);
  }

  struct st_graph ladder = draw_graph(LADDER, false);
  struct st_sweep sweep = new_sweep(ladder.vertices);
  struct st_tally *tallies = new_tallies(&ladder, 1, true);
  EXPECT(st_sweep_from(build.isa, &ladder, &sweep, tallies, &(int32_t){0}, &(double){1}, 1) == 0);
  expect_tallies(&ladder, tallies, new_tallies(&ladder, 1, true));
}

static struct st_search new_search(const struct st_graph *graph) {
  int32_t n = graph->vertices + ST_ARC_PADDING;
  struct st_search search = {.arcs =
                                 NEW(uint64_t, graph->out_start[graph->vertices] + ST_ARC_PADDING),
                             .order = NEW(int32_t, n),
                             .seen = NEW(uint8_t, n),
                             .paths = NEW(double, n),
                             .shares = NEW(double, n),
                             .distances = NEW(double, n),
                             .heap_keys = NEW(double, n),
                             .heap_vertices = NEW(int32_t, n),
                             .heap_places = NEW(int32_t, n)};
  for (int32_t v = 0; v < n; v++) {
    search.distances[v] = search.heap_keys[v] = INFINITY;
  }
  return search;
}

TEST(search_from) {
  const int32_t wanted[] = {ST_TALLY_EDGE, ST_TALLY_REACH, ST_TALLY_COUNT};
  for (int32_t trial = 0; trial < TRIALS; trial++) {
    struct st_graph graph = draw_graph(shape_of(trial), trial % 2);
    struct st_search search = new_search(&graph);
    int32_t kinds = wanted[draw(3)];
    struct st_tally *tallies = new_tallies(&graph, kinds, draw(2));
    struct st_tally *expected = new_tallies(&graph, ST_TALLY_COUNT, true);
    for (int32_t round = 0; round < 6; round++) {
      int32_t source = draw(graph.vertices);
      naive_search(&graph, source, 1 + round, expected);
      EXPECT(st_search_from(build.isa, &graph, &search, tallies, source, 1 + round));
    }
    expect_tallies(&graph, tallies, expected);
  }

  struct st_graph ladder = draw_graph(LADDER, false);
  struct st_search search = new_search(&ladder);
  struct st_tally *tallies = new_tallies(&ladder, ST_TALLY_COUNT, true);
  EXPECT(!st_search_from(build.isa, &ladder, &search, tallies, 0, 1));
  expect_tallies(&ladder, tallies, new_tallies(&ladder, ST_TALLY_COUNT, true));
}
