/* Brandes' algorithm from eight sources at once. One thread does a whole sweep on arrays of its
 * own, so nothing is atomic. A lane holds a vertex's count of shortest paths on the way out, and
 * (1 + dependency) / count on the way back. */
#include "lanes.h"

/* No graph within the limits reaches this count in fewer levels. Its inverse is still normal. */
static const real MOST_PATHS = 0x1p900;
enum { SAFE_LEVELS = 28 };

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
  line->start = sweep->out_start;
  line->neighbours = sweep->out_neighbours;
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
  line->start = sweep->in_start;
  line->neighbours = sweep->in_neighbours;
  mark(sweep, level, UINT8_MAX);
  struct visit block[BLOCK] = {{0}};
  for (int32_t vertex = 0; vertex < sweep->vertices;) {
    ptrdiff_t size = 0;
    for (; size < BLOCK && vertex < sweep->vertices; vertex++) {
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
  return vec8_sum(paths) > MOST_PATHS;
}

/* Appends each further level to the visits. Returns false if a count grew too large. */
static bool count_paths(struct pipeline *line, struct level level) {
  const struct st_sweep *sweep = line->sweep;
  int64_t edges = sweep->out_start[sweep->vertices];
  int64_t lane_edges_done = 0;
  for (int32_t depth = 0; level.first < level.end; depth++) {
    if (depth >= SAFE_LEVELS && overflows(sweep, level)) {
      return false;
    }
    unsigned live = 0;
    int64_t leaving = 0;
    for (const struct visit *visit = level.first; visit < level.end; visit++) {
      int64_t degree = sweep->out_start[visit->vertex + 1] - sweep->out_start[visit->vertex];

      live |= visit->lanes;
      leaving += degree;
      lane_edges_done += degree * __builtin_popcount(visit->lanes);
    }
    /* A pull reads the edges of each vertex that any lane misses. A push costs more for each. */
    int64_t open = 2 * (edges - lane_edges_done / __builtin_popcount(live));
    open = open < 0 ? 0 : open < edges ? open : edges;
    *line->end++ = (struct visit){0, 0};
    struct visit *next = line->end;
    if (4 * leaving > open + sweep->vertices) {
      pull_level(line, level, live);
    } else {
      push_level(line, level);
    }
    level = (struct level){next, line->end};
  }
  return true;
}

/* The level below, if there is one, is marked. */
static void add_dependencies(struct pipeline *line, struct level level) {
  const struct st_sweep *sweep = line->sweep;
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
      vec8 share = vec8_div(vec8_add(dependency, vec8_splat(1)), paths);
      vec8_store(counts, vec8_add(others, vec8_keep(share, visit.lanes)));
      sweep->scores[visit.vertex] += vec8_sum(dependency);
    }
  }
}

static void walk_back(struct pipeline *line, const struct visit *sources_end) {
  const struct st_sweep *sweep = line->sweep;
  line->start = sweep->out_start;
  line->neighbours = sweep->out_neighbours;
  struct level below = {line->end, line->end};
  while (below.first - 1 > sources_end) {
    struct level level = {below.first - 1, below.first - 1};
    while (level.first[-1].lanes != 0) {
      level.first--;
    }
    mark(sweep, below, UINT8_MAX);
    add_dependencies(line, level);
    mark(sweep, below, 0);
    below = level;
  }
}

int32_t PER_BUILD(sweep)(const struct st_sweep *sweep, const int32_t *sources, int32_t count) {
  struct visit *visits = sweep->visits;
  struct pipeline line = {.sweep = sweep, .end = visits + count};
  for (int32_t lane = 0; lane < count; lane++) {
    visits[lane] = (struct visit){sources[lane], 1U << lane};
    sweep->seen[sources[lane]] = (uint8_t)visits[lane].lanes;
    vec8_store(counts_of(sweep, sources[lane]), vec8_splat(1));
  }

  bool counted = count_paths(&line, (struct level){visits, line.end});
  if (counted) {
    walk_back(&line, visits + count);
  }

  for (const struct visit *visit = visits; visit < line.end; visit++) {
    sweep->seen[visit->vertex] = 0;
  }
  return counted;
}
