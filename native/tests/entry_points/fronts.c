/* The direct solver's kernels, against loops over square arrays. Whole numbers and pivots that are
 * powers of four keep every result exact. */
#include <math.h>

#include "harness.h"

enum { STRIP = 8, SLACK = 64, MAX_LANES = 24 };

/* Fronts of so many rows and pivots end strips, patches and blocks in every way. */
static const int32_t SHAPES[][2] = {{1, 1},  {7, 3},   {8, 8},   {13, 13},  {21, 8},
                                    {30, 9}, {45, 20}, {70, 41}, {290, 270}};
enum { SHAPE_COUNT = sizeof SHAPES / sizeof *SHAPES };

static int32_t padded(int32_t rows) { return (rows + STRIP - 1) / STRIP * STRIP; }

static ptrdiff_t place(int32_t width, int32_t row, int32_t column) {
  ptrdiff_t above = 0;
  for (int32_t top = 0; top + STRIP <= row; top += STRIP) {
    above += (ptrdiff_t)STRIP * (top + STRIP < width ? top + STRIP : width);
  }
  return above + (ptrdiff_t)STRIP * column + row % STRIP;
}

/* Packs the columns from `origin` up to `end` of a square array that is stored by rows. */
static double *packed(const double *square, int32_t size, int32_t origin, int32_t end) {
  double *strips = NEW(double, place(end - origin, padded(size) - origin, 0) + SLACK);
  for (int32_t i = origin; i < size; i++) {
    double *row = strips + place(end - origin, i - origin, 0);
    for (int32_t j = origin; j <= i && j < end; j++) {
      row[(ptrdiff_t)STRIP * (j - origin)] = square[i * size + j];
    }
  }
  return strips;
}

static void expect_packed(const double *strips, const double *square, int32_t size, int32_t origin,
                          int32_t from, int32_t end) {
  for (int32_t i = from; i < size; i++) {
    const double *row = strips + place(end - origin, i - origin, 0);
    for (int32_t j = from; j <= i && j < end; j++) {
      EXPECT(row[(ptrdiff_t)STRIP * (j - origin)] == square[i * size + j]);
    }
  }
}

static double draw_sign(void) { return draw(2) ? 1 : -1; }

TEST(front_update) {
  for (int shape = 0; shape < 4 * SHAPE_COUNT; shape++) {
    int32_t size = SHAPES[shape / 4][0];
    int32_t width = SHAPES[shape / 4][1];
    int32_t origin = width / STRIP * STRIP;
    bool is_symmetric = shape & 1;
    bool overwrites = shape & 2;
    const double *a = draw_wholes(size * size);
    const double *b = is_symmetric ? a : draw_wholes(size * size);
    double *signs = draw_wholes(width);
    double *expected = draw_wholes(size * size);
    double *c = packed(expected, size, origin, size);
    for (int32_t i = width; i < size; i++) {
      for (int32_t j = width; j <= i; j++) {
        expected[i * size + j] *= !overwrites;
        for (int32_t k = 0; k < width; k++) {
          double sign = is_symmetric && signs[k] < 0 ? -1 : 1;
          expected[i * size + j] -= sign * a[i * size + k] * b[j * size + k];
        }
      }
    }
    const double *left = packed(a, size, 0, width);
    st_front_update(build.isa, c, size - origin, origin, left,
                    is_symmetric ? left : packed(b, size, 0, width), width, signs, 0, width, origin,
                    size, width, size, overwrites);
    expect_packed(c, expected, size, origin, width, size);
  }
}

/* Returns the lower triangle of l S uᵀ. */
static double *product(const double *l, const double *u, const double *signs, int32_t size) {
  double *square = NEW(double, size *size);
  for (int32_t i = 0; i < size; i++) {
    for (int32_t j = 0; j <= i; j++) {
      for (int32_t k = 0; k <= j; k++) {
        square[i * size + j] += l[i * size + k] * signs[k] * u[j * size + k];
      }
    }
  }
  return square;
}

static void check_elimination(int32_t isa, int32_t size, int32_t width, bool is_symmetric) {
  double *l = draw_wholes(size * size);
  double *u = is_symmetric ? l : draw_wholes(size * size);
  double *signs = NEW(double, size);
  double *expected_pivots = NEW(double, size);
  for (int32_t k = 0; k < size; k++) {
    double root = 1 << draw(2);
    expected_pivots[k] = draw_sign() * root * root;
    signs[k] = is_symmetric ? copysign(1, expected_pivots[k]) : 1;
    u[k * size + k] = copysign(root, expected_pivots[k]);
    l[k * size + k] = root;
  }
  const double *given = product(l, u, signs, size);
  double *lower = packed(given, size, 0, width);
  double *upper = is_symmetric ? lower : packed(product(u, l, signs, size), size, 0, width);
  double *pivots = NEW(double, width);
  double *backup = NEW(double, (is_symmetric ? 1 : 2) * padded(size) * width);
  int32_t head = padded(width) < size ? padded(width) : size;
  EXPECT(st_front_eliminate(isa, lower, upper, width, pivots, 0, 0, head, 0, width, backup, width,
                            0.5, 1e-3, 0) == width);
  EXPECT(head == size || st_front_eliminate(isa, lower, upper, width, pivots, 0, head, size, 0,
                                            width, backup, width, 0.5, 1e-3, 0) == width);
  EXPECT_EQUAL(pivots, expected_pivots, width);
  EXPECT(backup[0] == given[0]);
  for (int32_t k = 0; k < size; k++) {
    double upper_inverse = 1 / u[k * size + k];
    l[k * size + k] = 1 / l[k * size + k];
    u[k * size + k] = upper_inverse;
  }
  expect_packed(lower, l, size, 0, 0, width);
  expect_packed(upper, u, size, 0, 0, width);
}

/* Returns where the elimination of [1 1 0; 1 1 + pivot, entry; 0 entry 1] stops. */
static int32_t stop_at(int32_t isa, double pivot, double entry, double growth) {
  double *front = packed((double[]){1, 0, 0, 1, 1 + pivot, 0, 0, entry, 1}, 3, 0, 2);
  return st_front_eliminate(isa, front, front, 2, NEW(double, 2), 0, 0, 3, 0, 2,
                            NEW(double, 2 * STRIP), 2, 1e-6, 0.01, growth);
}

TEST(front_eliminate) {
  for (int shape = 0; shape < 2 * SHAPE_COUNT; shape++) {
    check_elimination(build.isa, SHAPES[shape / 2][0], SHAPES[shape / 2][1], shape & 1);
  }
  EXPECT(stop_at(build.isa, 1e-7, 0, 0) == 1);
  EXPECT(stop_at(build.isa, 1e-5, 0.9e-3, 0) == 2);
  EXPECT(stop_at(build.isa, 1e-5, 1.1e-3, 0) == 1);
  EXPECT(stop_at(build.isa, 1e-5, 1.1e-3, 1) == 2);
  EXPECT(stop_at(build.isa, 1, NAN, 1) == 1);
}

TEST(front_extend_add) {
  for (int shape = 0; shape < SHAPE_COUNT; shape++) {
    int32_t size = SHAPES[shape][0];
    int32_t first = draw(size);
    int32_t origin = first / STRIP * STRIP;
    int32_t *map = NEW(int32_t, size - first);
    int32_t parent_size = 0;
    for (int32_t i = 0; i < size - first; i++) {
      parent_size += draw(3) == 0 ? draw(STRIP) : 0;
      map[i] = parent_size++;
    }
    const double *child = draw_wholes(size * size);
    double *expected = draw_wholes(parent_size * parent_size);
    double *parent = packed(expected, parent_size, 0, parent_size);
    const double *from = packed(child, size, origin, size);
    for (int32_t i = first; i < size; i++) {
      for (int32_t j = first; j <= i; j++) {
        expected[map[i - first] * parent_size + map[j - first]] += child[i * size + j];
      }
    }
    const int32_t rows[] = {first, first + draw(size - first), size};
    const int32_t columns[] = {first, first + draw(size - first), size};
    for (int part = 0; part < 4; part++) {
      st_front_extend_add(build.isa, parent, parent_size, 0, from, size - origin, origin, map,
                          first, rows[part / 2], rows[part / 2 + 1], columns[part % 2],
                          columns[part % 2 + 1]);
    }
    expect_packed(parent, expected, parent_size, 0, 0, parent_size);
  }
}

/* Multiplies a solution by the factor or its transpose, and expects a substitution to undo that. */
static void check_substitution(int32_t isa, int32_t size, int32_t width, int32_t lanes,
                               bool is_backward) {
  double *factor = draw_wholes(size * size);
  const double *x = draw_wholes(size * lanes);
  double *w = NEW(double, padded(size) * lanes);
  for (int32_t i = 0; i < size; i++) {
    factor[i * size + i] = i < width ? draw_sign() / 2 : 1;
    for (int32_t lane = 0; lane < lanes; lane++) {
      w[i * lanes + lane] += x[i * lanes + lane] / factor[i * size + i];
      for (int32_t j = 0; j < i && j < width; j++) {
        w[(is_backward ? j : i) * lanes + lane] +=
            factor[i * size + j] * x[(is_backward ? i : j) * lanes + lane];
      }
    }
  }
  const double *strips = packed(factor, size, 0, width);
  int32_t head = draw(2) && padded(width) < size ? padded(width) : size;
  if (is_backward && head < size) {
    st_front_backward(isa, strips, width, w, lanes, head, size, 0, width);
  }
  (is_backward ? st_front_backward : st_front_forward)(isa, strips, width, w, lanes, 0, head, 0,
                                                       width);
  if (!is_backward && head < size) {
    st_front_forward(isa, strips, width, w, lanes, head, size, 0, width);
  }
  EXPECT_EQUAL(w, x, size * lanes);
}

static void check_substitutions(int32_t isa, bool is_backward) {
  for (int shape = 0; shape < SHAPE_COUNT; shape++) {
    for (int32_t lanes = 0; lanes <= MAX_LANES; lanes += STRIP) {
      check_substitution(isa, SHAPES[shape][0], SHAPES[shape][1], lanes == 0 ? 1 : lanes,
                         is_backward);
    }
  }
}

TEST(front_forward) { check_substitutions(build.isa, false); }

TEST(front_backward) { check_substitutions(build.isa, true); }
