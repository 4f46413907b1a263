/* The products that read a matrix's own arrays, with every epilogue. The Java tests send the
 * encoded layouts through replay.c, where such pointers cannot go. */
#include <omp.h>
#include <string.h>

#include "harness.h"

enum { TRIALS = 64, MAX_ROWS = 60, MAX_ROW_LENGTH = 20, TASKS = 3 };

/* A square matrix. Its pointers are in the order in which the kernels read them. */
struct matrix {
  int64_t *row_ptr;
  int32_t *columns;
  double *values; /* null if all are 1 */
  int32_t rows;
};

static struct matrix draw_matrix(double *(*draw_values)(ptrdiff_t count)) {
  struct matrix a = {.rows = 1 + draw(MAX_ROWS)};
  a.row_ptr = NEW(int64_t, a.rows + 1);
  for (int32_t row = 0; row < a.rows; row++) {
    a.row_ptr[row + 1] = a.row_ptr[row] + draw(MAX_ROW_LENGTH);
  }
  a.columns = NEW(int32_t, a.row_ptr[a.rows]);
  for (int64_t k = 0; k < a.row_ptr[a.rows]; k++) {
    a.columns[k] = draw(a.rows);
  }
  a.values = draw(4) == 0 ? NULL : draw_values(a.row_ptr[a.rows]);
  return a;
}

/* Sums from left to right, and rounds each step. The entries of x are `stride` apart. */
static double row_sum(int32_t precision, struct matrix a, int32_t row, const double *x,
                      ptrdiff_t stride) {
  double sum = 0;
  for (int64_t k = a.row_ptr[row]; k < a.row_ptr[row + 1]; k++) {
    double product = (a.values ? a.values[k] : 1) * x[a.columns[k] * stride];
    sum = rounded(precision, sum + rounded(precision, product));
  }
  return sum;
}

TEST(run_many) {
  for (int32_t trial = 0; trial < 2 * TRIALS; trial++) {
    struct matrix a = draw_matrix(draw_reals);
    int32_t count = 1 + trial % 19;
    int32_t from = draw(2) * draw(a.rows);
    int32_t to = a.rows - draw(2) * draw(a.rows - from);
    ptrdiff_t length = a.rows * count;
    const double *x = draw_reals(length);
    double *expected = draw_reals(length);
    void *y = narrowed(build.precision, expected, length);
    for (int32_t i = from * count; i < to * count; i++) {
      expected[i] = row_sum(build.precision, a, i / count, x + i % count, count);
    }
    const int64_t addresses[] = {(intptr_t)a.row_ptr, (intptr_t)a.columns, (intptr_t)a.values};
    int32_t ahead = draw(2) * 16;
    st_run_many(build.isa, build.precision, addresses, from, to, count, ahead, draw(2),
                narrowed(build.precision, x, length), y);
    EXPECT_EQUAL(widened(build.precision, y, length), expected, length);
  }
}

TEST(run_gram) {
  for (int32_t trial = 0; trial < TRIALS; trial++) {
    struct matrix a = draw_matrix(draw_wholes);
    int32_t count = 1 + trial % 19;
    int32_t from = draw(2) * draw(a.rows);
    int32_t intercept = draw(2) ? a.rows : -1;
    ptrdiff_t length = (ptrdiff_t)(a.rows + (intercept >= 0)) * count;
    const double *x = draw_wholes(length);
    double *y = draw_wholes(length);
    double *expected = copy_of(y, length * sizeof *y);
    for (int32_t i = from * count; i < a.rows * count; i++) {
      int32_t row = i / count;
      int32_t v = i % count;
      double sum = row_sum(ST_DOUBLE, a, row, x + v, count);
      if (intercept >= 0) {
        sum += x[intercept * count + v];
        expected[intercept * count + v] += sum;
      }
      for (int64_t k = a.row_ptr[row]; k < a.row_ptr[row + 1]; k++) {
        expected[a.columns[k] * count + v] += (a.values ? a.values[k] : 1) * sum;
      }
    }
    const int64_t addresses[] = {(intptr_t)a.row_ptr, (intptr_t)a.columns, (intptr_t)a.values};
    st_run_gram(build.isa, addresses, from, a.rows, count, draw(2) * 16, intercept, x, y);
    EXPECT_EQUAL(y, expected, length);
  }
}

static int32_t in_place_kernel(void) {
  int32_t place = 0;
  for (const char *c = st_kernel_names; c < strstr(st_kernel_names, "in_place "); c++) {
    place += *c == ' ';
  }
  return place;
}

/* Cuts the rows into TASKS tasks of one tile each. */
static struct st_task *tasks_of(struct matrix a) {
  struct st_task *tasks = NEW(struct st_task, TASKS);
  for (int32_t t = 0; t < TASKS; t++) {
    int32_t row = a.rows * t / TASKS;
    int32_t rows = a.rows * (t + 1) / TASKS - row;
    struct matrix view = {a.row_ptr + row, a.columns, a.values, rows};
    struct st_tile tile = {.kernel = in_place_kernel(),
                           .flags = draw(2) * ST_FLAG_UNROLL,
                           .count = rows,
                           .index = copy_of(&view, sizeof view)};
    tasks[t] = (struct st_task){copy_of(&tile, sizeof tile), 1, row, rows, 0};
  }
  return tasks;
}

static struct st_worker new_worker(struct build build, int32_t rows, const void *rounded_x) {
  void *sums = narrowed(build.precision, NEW(double, rows), rows);
  return (struct st_worker){build.isa, build.precision, NULL, sums, rounded_x};
}

static void check_epilogue(struct build build, int32_t epilogue, double alpha, double beta) {
  struct matrix a = draw_matrix(draw_wholes);
  int32_t vectors = epilogue & ST_EPILOGUE_DOUBLES ? ST_DOUBLE : build.precision;
  const double *x = draw_wholes(a.rows);
  const double *b = draw_wholes(a.rows);
  const double *d = draw_wholes(a.rows);
  double *expected = draw_wholes(a.rows);
  void *y = narrowed(vectors, expected, a.rows);
  const struct st_task *tasks = tasks_of(a);
  for (const struct st_task *task = tasks; task < tasks + TASKS; task++) {
    double dot = 0;
    for (int32_t i = task->row; i < task->row + task->rows; i++) {
      double added = epilogue & ST_EPILOGUE_B ? b[i] : expected[i];
      double result = alpha * row_sum(ST_DOUBLE, a, i, x, 1) + beta * added;
      expected[i] = epilogue & ST_EPILOGUE_RELAX ? x[i] + d[i] * result : result;
      dot += epilogue & ST_EPILOGUE_DOT ? x[i] * expected[i] : 0;
    }
    struct st_worker worker = new_worker(build, task->rows, narrowed(build.precision, x, a.rows));
    /* Java may give a vector as its offset from null. */
    intptr_t x_address = (intptr_t)narrowed(vectors, x, a.rows);
    EXPECT(st_run_task(task, &worker, epilogue, alpha, beta, NULL, x_address, y, 0,
                       narrowed(vectors, b, a.rows), narrowed(vectors, d, a.rows)) == dot);
    EXPECT_EQUAL(widened(vectors, y, a.rows), expected, a.rows);
  }
}

TEST(run_task) {
  for (int32_t epilogue = 0; epilogue < 2 * ST_EPILOGUE_DOUBLES; epilogue++) {
    check_epilogue(build, epilogue, 1, 0);
    check_epilogue(build, epilogue, -2, 0);
    check_epilogue(build, epilogue, -1, 1);
    check_epilogue(build, epilogue, 3, 0.5);
  }
}

TEST(run_team) {
  for (omp_sched_t schedule = omp_sched_static; schedule <= omp_sched_auto; schedule++) {
    struct matrix a = draw_matrix(draw_wholes);
    const double *x = draw_wholes(a.rows);
    double *expected = draw_wholes(a.rows);
    void *y = narrowed(build.precision, expected, a.rows);
    for (int32_t i = 0; i < a.rows; i++) {
      expected[i] = 2 * row_sum(ST_DOUBLE, a, i, x, 1) - expected[i];
    }
    const struct st_worker workers[] = {new_worker(build, a.rows, NULL),
                                        new_worker(build, a.rows, NULL)};
    EXPECT(st_run_team(st_run_task, tasks_of(a), TASKS, (int32_t)schedule, workers, 2, 2, -1,
                       narrowed(build.precision, x, a.rows), 0, y, 0));
    EXPECT_EQUAL(widened(build.precision, y, a.rows), expected, a.rows);
  }
}
