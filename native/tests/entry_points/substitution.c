/* The sweeps, on random chunks in the format that kernels/substitution.c describes. */
#include "harness.h"

enum { HEIGHT = 8, TRIALS = 48, MAX_SLICES = 6, MAX_WIDTH = 5, MAX_TAIL = 4 };

/* More rows than 16 bits can number. */
enum { MANY_ROWS = 70000, NARROW_COLUMNS = 1 << 16 };

struct entry {
  int32_t row;
  int32_t column;
  double value;
};

/* A chunk, and its entries in the order of the stream. */
struct example {
  struct st_chunk chunk;
  const struct entry *entries;
  int32_t rows;
};

static int32_t width_of(const struct st_chunk *chunk, ptrdiff_t slice) {
  return chunk->shapes[2 * slice];
}

static int32_t tail_of(const struct st_chunk *chunk, ptrdiff_t slice) {
  return chunk->shapes[2 * slice + 1];
}

/* The first two trials have many rows. */
static struct example draw_example(int32_t precision, int32_t trial) {
  struct st_chunk chunk = {.slices = 1 + draw(MAX_SLICES), .narrow = trial % 2};
  int32_t rows = trial < 2 ? MANY_ROWS : HEIGHT * (chunk.slices + draw(3));
  chunk.step = draw(2) ? HEIGHT : -HEIGHT;
  chunk.row = HEIGHT * draw(rows / HEIGHT - chunk.slices + 1);
  chunk.row += chunk.step < 0 ? HEIGHT * (chunk.slices - 1) : 0;
  chunk.column = draw(HEIGHT);
  int32_t span = chunk.narrow && rows == MANY_ROWS ? NARROW_COLUMNS : rows - chunk.column;

  int32_t shapes[2 * MAX_SLICES * (1 + MAX_TAIL)];
  int32_t wide[MAX_SLICES * MAX_WIDTH * HEIGHT];
  uint16_t narrow[MAX_SLICES * MAX_WIDTH * HEIGHT];
  enum { MAX_ENTRIES = MAX_SLICES * (MAX_WIDTH * HEIGHT + MAX_TAIL) };
  struct entry *entries = NEW(struct entry, MAX_ENTRIES);
  const double *values = draw_reals(MAX_ENTRIES);
  ptrdiff_t shape_count = 2 * chunk.slices;
  ptrdiff_t column_count = 0;
  ptrdiff_t count = 0;
  for (int32_t slice = 0; slice < chunk.slices; slice++) {
    int32_t first = chunk.row + slice * chunk.step;
    int32_t width = shapes[2 * slice] = trial < 2 ? MAX_WIDTH : draw(MAX_WIDTH + 1);
    int32_t tail = shapes[2 * slice + 1] = draw(MAX_TAIL + 1);
    for (int32_t k = 0; k < width * HEIGHT; k++, count++) {
      int32_t column = wide[column_count] = draw(span);
      narrow[column_count++] = (uint16_t)column;
      entries[count] = (struct entry){first + k % HEIGHT, chunk.column + column, values[count]};
    }
    for (int32_t k = 0; k < tail; k++, count++) {
      int32_t row = shapes[shape_count++] = first + draw(HEIGHT);
      int32_t column = shapes[shape_count++] = draw(2) ? first + draw(HEIGHT) : draw(rows);
      entries[count] = (struct entry){row, column, values[count]};
    }
  }
  chunk.shapes = copy_of(shapes, shape_count * sizeof *shapes);
  chunk.columns = chunk.narrow ? copy_of(narrow, column_count * sizeof *narrow)
                               : copy_of(wide, column_count * sizeof *wide);
  chunk.values = narrowed(precision, values, count);
  return (struct example){chunk, entries, rows};
}

/* Rounds each step, as the kernels promise. Of `count` interleaved vectors, it takes number v. */
static void naive_sweep(int32_t precision, const struct example *example, ptrdiff_t count,
                        ptrdiff_t v, const double *plus, const double *minus, const double *x,
                        double *y) {
  const struct st_chunk *chunk = &example->chunk;
  const struct entry *entry = example->entries;
  for (int32_t slice = 0; slice < chunk->slices; slice++) {
    int32_t first = chunk->row + slice * chunk->step;
    double sums[HEIGHT];
    for (int32_t lane = 0; lane < HEIGHT; lane++) {
      ptrdiff_t i = (first + lane) * count + v;
      sums[lane] = rounded(precision, (plus ? plus[i] : 0) - (minus ? minus[i] : 0));
    }
    for (int32_t k = 0; k < width_of(chunk, slice) * HEIGHT; k++, entry++) {
      double product = rounded(precision, entry->value * x[entry->column * count + v]);
      sums[entry->row - first] = rounded(precision, sums[entry->row - first] + product);
    }
    for (int32_t lane = 0; lane < HEIGHT; lane++) {
      y[(first + lane) * count + v] = sums[lane];
    }
    for (int32_t k = 0; k < tail_of(chunk, slice); k++, entry++) {
      double product = rounded(precision, entry->value * x[entry->column * count + v]);
      y[entry->row * count + v] = rounded(precision, y[entry->row * count + v] + product);
    }
  }
}

static void check_sweeps(struct build build, __typeof__(st_run_chunk) *sweep, ptrdiff_t count) {
  enum { NONE, Y, OTHER, KINDS };
  for (int32_t trial = 0; trial < TRIALS; trial++) {
    struct example example = draw_example(build.precision, trial);
    ptrdiff_t length = example.rows * count;
    int32_t plus = draw(KINDS);
    int32_t minus = draw(KINDS);
    int32_t x = Y + draw(2);
    double *expected = draw_reals(length);
    void *y = narrowed(build.precision, expected, length);
    const int32_t kinds[] = {plus, minus, x};
    const double *naive[3];
    const void *given[3];
    for (int32_t i = 0; i < 3; i++) {
      naive[i] = kinds[i] == NONE ? NULL : kinds[i] == Y ? expected : draw_reals(length);
      given[i] = kinds[i] == Y ? y : narrowed(build.precision, naive[i], length);
    }
    for (ptrdiff_t v = 0; v < count; v++) {
      naive_sweep(build.precision, &example, count, v, naive[0], naive[1], naive[2], expected);
    }
    sweep(build.isa, build.precision, &example.chunk, given[0], given[1], given[2], y);
    EXPECT_EQUAL(widened(build.precision, y, length), expected, length);
  }
}

TEST(run_chunk) { check_sweeps(build, st_run_chunk, 1); }

TEST(run_chunk_wide) { check_sweeps(build, st_run_chunk_wide, HEIGHT); }

/* If a sweep is I + M, then (M u) . w = u . (M' w) for any u and w. */
TEST(run_chunk_transposed) {
  for (int32_t trial = 0; trial < TRIALS; trial++) {
    struct example example = draw_example(build.precision, trial);
    const double *u = draw_reals(example.rows);
    const double *w = draw_reals(example.rows);
    double *swept = narrowed(ST_DOUBLE, u, example.rows);
    naive_sweep(ST_DOUBLE, &example, 1, 0, swept, NULL, swept, swept);
    void *given = narrowed(build.precision, w, example.rows);
    st_run_chunk_transposed(build.isa, build.precision, &example.chunk, given);
    const double *transposed = widened(build.precision, given, example.rows);
    double expected = 0;
    double actual = 0;
    for (int32_t i = 0; i < example.rows; i++) {
      expected += (swept[i] - u[i]) * w[i];
      actual += u[i] * (transposed[i] - w[i]);
    }
    EXPECT_NEAR(&actual, &expected, 1, build.precision == ST_FLOAT ? 1e-5 : 1e-13);
  }
}
