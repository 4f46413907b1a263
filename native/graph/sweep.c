/* Brandes' algorithm from eight sources at once. One thread does a whole sweep on arrays of its
 * own, so nothing is atomic. A lane holds a vertex's count of shortest paths on the way out, and
 * (size + dependency) / count on the way back. */
#include "lanes.h"

/* No graph within the limits reaches MAX_PATHS in fewer levels. */
enum { SAFE_LEVELS = 28 };

/* A visit takes about as long as this many of its edges. */
enum { VISIT_COST = 6 };

struct level {
  struct visit *first;
  struct visit *end;
};

INLINE ptrdiff_t block_size(const struct visit *from, const struct visit *end) {
  return end - from < BLOCK ? end - from : BLOCK;
}

static void mark(const struct st_sweep *sweep, struct level level, unsigned lanes) {
  for (const struct visit *visit = level.first; visit < level.end; visit++) {
    sweep->marks[visit->vertex] = (uint8_t)(visit->lanes & lanes);
  }
}

static void pull_block(struct pipeline *line, const struct visit *block, ptrdiff_t size) {
  follow_edges(false, line, block, size);
}

static void push_level(struct pipeline *line, struct level level) {
  const struct st_sweep *sweep = line->sweep;
  struct visit *next = line->end;
  line->start = line->graph->out_start;
  line->neighbours = line->graph->out_neighbours;
  for (const struct visit *block = level.first; block < level.end;
       block += block_size(block, level.end)) {
    follow_edges(true, line, block, block_size(block, level.end));
  }
  for (; next < line->end; next++) {
    next->lanes = sweep->marks[next->vertex];
    sweep->marks[next->vertex] = 0;
    sweep->seen[next->vertex] |= next->lanes;
  }
}

/* Has each vertex that some live lane has not seen look for the level among its in-neighbours. */
static void pull_level(struct pipeline *line, struct level level, unsigned live) {
  const struct st_sweep *sweep = line->sweep;
  line->start = line->graph->in_start;
  line->neighbours = line->graph->in_neighbours;
  mark(sweep, level, UINT8_MAX);
  struct visit block[BLOCK] = {{0}};
  for (int32_t vertex = 0; vertex < line->graph->vertices;) {
    ptrdiff_t size = 0;
    for (; size < BLOCK && vertex < line->graph->vertices; vertex++) {
      block[size] = (struct visit){vertex, live & ~sweep->seen[vertex]};
      size += (block[size].lanes != 0) & (line->start[vertex] < line->start[vertex + 1]);
    }
    pull_block(line, block, size);
    for (ptrdiff_t slot = 0; slot < size; slot++) {
      struct visit found = {block[slot].vertex, line->reached[slot]};
      if (found.lanes != 0) {
        real *counts = counts_of(sweep, found.vertex);
        vec8_store(counts, vec8_add(vec8_keep(vec8_load(counts), sweep->seen[found.vertex]),
                                    line->sums[slot]));
        sweep->seen[found.vertex] |= found.lanes;
        *line->end++ = found;
      }
    }
  }
  mark(sweep, level, 0);
}

static bool overflows(const struct st_sweep *sweep, struct level level) {
  vec8 paths = vec8_splat(0);
  for (const struct visit *visit = level.first; visit < level.end; visit++) {
    paths = vec8_add(paths, vec8_keep(vec8_load(counts_of(sweep, visit->vertex)), visit->lanes));
  }
  return vec8_sum(paths) > MAX_PATHS;
}

/* Appends each further level to the visits. Returns how many lanes shared a step on average, or 0
 * if a count grew too large. */
static real count_paths(struct pipeline *line, struct level level) {
  const struct st_sweep *sweep = line->sweep;
  int64_t edges = line->graph->out_start[line->graph->vertices];
  int64_t lane_edges_done = 0;
  int64_t lane_visits = 0;
  int64_t steps = 0;
  for (int32_t depth = 0; level.first < level.end; depth++) {
    if (depth >= SAFE_LEVELS && overflows(sweep, level)) {
      return 0;
    }
    unsigned live = 0;
    int64_t leaving = 0;
    for (const struct visit *visit = level.first; visit < level.end; visit++) {
      int64_t degree =
          line->graph->out_start[visit->vertex + 1] - line->graph->out_start[visit->vertex];

      live |= visit->lanes;
      leaving += degree;
      lane_edges_done += degree * __builtin_popcount(visit->lanes);
      lane_visits += __builtin_popcount(visit->lanes);
    }
    steps += leaving + VISIT_COST * (level.end - level.first);
    /* A pull reads the edges of each vertex that any lane misses. A push costs more for each. */
    int64_t open = 2 * (edges - lane_edges_done / __builtin_popcount(live));
    open = open < 0 ? 0 : open < edges ? open : edges;
    *line->end++ = (struct visit){0, 0};
    line->levels++;
    struct visit *next = line->end;
    if (4 * leaving > open + line->graph->vertices) {
      pull_level(line, level, live);
    } else {
      push_level(line, level);
    }
    level = (struct level){next, line->end};
  }
  return (real)(lane_edges_done + VISIT_COST * lane_visits) / (real)steps;
}

/* The level below, if there is one, is marked. */
static void add_dependencies(struct pipeline *line, struct level level, int32_t depth) {
  const struct st_sweep *sweep = line->sweep;
  bool scales = line->graph->scales_by_distance;
  real per_target = scales ? 1.0 / depth : 1;
  vec8 weights = vec8_mul(line->weights, vec8_splat(scales ? 2.0 * depth : 1));
  for (const struct visit *block = level.first; block < level.end;
       block += block_size(block, level.end)) {
    ptrdiff_t size = block_size(block, level.end);
    pull_block(line, block, size);
    for (ptrdiff_t slot = 0; slot < size; slot++) {
      struct visit visit = block[slot];
      real *counts = counts_of(sweep, visit.vertex);
      vec8 paths = vec8_load(counts);
      vec8 others = vec8_keep(paths, ~visit.lanes);
      /* Ones in the other lanes keep NaN and slow subnormals out of the arithmetic. */
      paths = vec8_add(vec8_keep(paths, visit.lanes), vec8_keep(vec8_splat(1), ~visit.lanes));
      vec8 dependency = vec8_mul(paths, line->sums[slot]);
      vec8 share = vec8_div(
          vec8_add(dependency, vec8_splat(per_target * size_of(line->graph, visit.vertex))), paths);
      vec8_store(counts, vec8_add(others, vec8_keep(share, visit.lanes)));
      vec8 score = vec8_mul(dependency, weights);
      line->scores.sums[visit.vertex] += vec8_sum(score);
      if (line->scores.squares) {
        line->scores.squares[visit.vertex] += vec8_sum(vec8_mul(score, score));
      }
    }
  }
}

static void walk_back(struct pipeline *line, const struct visit *sources_end) {
  const struct st_sweep *sweep = line->sweep;
  line->start = line->graph->out_start;
  line->neighbours = line->graph->out_neighbours;
  struct level below = {line->end, line->end};
  while (below.first - 1 > sources_end) {
    struct level level = {below.first - 1, below.first - 1};
    while (level.first[-1].lanes != 0) {
      level.first--;
    }
    mark(sweep, below, UINT8_MAX);
    add_dependencies(line, level, --line->levels);
    mark(sweep, below, 0);
    below = level;
  }
}

double PER_BUILD(sweep_from)(const struct st_graph *graph, const struct st_sweep *sweep,
                             const struct st_tally *tallies, const int32_t *sources,
                             const double *weights, int32_t count) {
  real lane_weights[HEIGHT] = {0};
  memcpy(lane_weights, weights, count * sizeof(real));
  struct visit *visits = sweep->visits;
  struct pipeline line = {.graph = graph,
                          .sweep = sweep,
                          .scores = tallies[ST_TALLY_VERTEX],
                          .weights = vec8_load(lane_weights),
                          .end = visits + count};
  for (int32_t lane = 0; lane < count; lane++) {
    visits[lane] = (struct visit){sources[lane], 1U << lane};
    sweep->seen[sources[lane]] = (uint8_t)visits[lane].lanes;
    vec8_store(counts_of(sweep, sources[lane]), vec8_splat(1));
  }

  real sharing = count_paths(&line, (struct level){visits, line.end});
  if (sharing > 0) {
    walk_back(&line, visits + count);
  }

  for (const struct visit *visit = visits; visit < line.end; visit++) {
    sweep->seen[visit->vertex] = 0;
  }
  return sharing;
}
