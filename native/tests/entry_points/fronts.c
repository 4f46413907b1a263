/* The direct solver's kernels, against loops over square arrays. Whole numbers, and pivots that are
 * powers of four times powers of i, keep every result exact. */
#include <complex.h>
#include <math.h>

#include "harness.h"

typedef double complex number;

enum { STRIP = 8, SLACK = 64, MAX_LANES = 24 };

enum symmetry { GENERAL, SYMMETRIC, HERMITIAN, SYMMETRIES };

/* Fronts of so many rows and pivots end strips, patches and blocks in every way. */
static const int32_t SHAPES[][2] = {{1, 1},  {7, 3},   {8, 8},   {13, 13},  {21, 8},
                                    {30, 9}, {45, 20}, {70, 41}, {290, 270}};
enum { SHAPE_COUNT = sizeof SHAPES / sizeof *SHAPES };

static int32_t padded(int32_t rows) { return (rows + STRIP - 1) / STRIP * STRIP; }

static int32_t planes(struct build build) { return build.precision == ST_COMPLEX ? 2 : 1; }

static int symmetries(struct build build) { return planes(build) == 2 ? SYMMETRIES : HERMITIAN; }

static double part(number value, int32_t plane) { return plane == 0 ? creal(value) : cimag(value); }

static number mirrored(enum symmetry symmetry, number value) {
  return symmetry == HERMITIAN ? conj(value) : value;
}

static number *draw_numbers(struct build build, int32_t count) {
  number *values = NEW(number, count);
  for (int32_t i = 0; i < count; i++) {
    values[i] = draw(9) - 4;
    values[i] += planes(build) == 2 ? (draw(9) - 4) * I : 0;
  }
  return values;
}

static number draw_sign(struct build build, enum symmetry symmetry) {
  const number signs[] = {1, -1, I, -I};
  return signs[draw(planes(build) == 2 && symmetry != HERMITIAN ? 4 : 2)];
}

/* Lists pivots of some sizes and signs as the kernels do. */
static double *listed(struct build build, enum symmetry symmetry, const double *sizes,
                      const number *signs, int32_t width) {
  double *pivots = NEW(double, (2 * planes(build) - 1) * width);
  for (int32_t k = 0; k < width; k++) {
    bool is_real = planes(build) == 1 || symmetry == HERMITIAN;
    pivots[k] = is_real ? sizes[k] * creal(signs[k]) : sizes[k];
    for (int32_t q = 0; planes(build) == 2 && q < 2; q++) {
      pivots[width + 2 * k + q] = part(signs[k], q);
    }
  }
  return pivots;
}

static ptrdiff_t place(struct build build, int32_t width, int32_t row, int32_t column) {
  ptrdiff_t above = 0;
  for (int32_t top = 0; top + STRIP <= row; top += STRIP) {
    above += (ptrdiff_t)STRIP * (top + STRIP < width ? top + STRIP : width);
  }
  return (above + (ptrdiff_t)STRIP * column) * planes(build) + row % STRIP;
}

static ptrdiff_t length(struct build build, int32_t rows, int32_t width) {
  return place(build, width, padded(rows), 0) + (ptrdiff_t)SLACK * planes(build);
}

/* Packs the columns from `origin` up to `end` of a square array that is stored by rows. */
static void *packed(struct build build, const number *square, int32_t size, int32_t origin,
                    int32_t end) {
  ptrdiff_t count = length(build, size - origin, end - origin);
  double *strips = NEW(double, count);
  for (int32_t i = origin; i < size; i++) {
    double *at = strips + place(build, end - origin, i - origin, 0);
    for (int32_t j = origin; j <= i && j < end; j++) {
      for (int32_t q = 0; q < planes(build); q++, at += STRIP) {
        *at = part(square[i * size + j], q);
      }
    }
  }
  return narrowed(build.precision, strips, count);
}

static void expect_packed(struct build build, const void *memory, const number *square,
                          int32_t size, int32_t origin, int32_t from, int32_t end) {
  const double *strips =
      widened(build.precision, memory, length(build, size - origin, end - origin));
  for (int32_t i = from; i < size; i++) {
    const double *at = strips + place(build, end - origin, i - origin, from - origin);
    for (int32_t j = from; j <= i && j < end; j++) {
      for (int32_t q = 0; q < planes(build); q++, at += STRIP) {
        EXPECT(*at == part(square[i * size + j], q));
      }
    }
  }
}

static void check_update(struct build build, int32_t size, int32_t width, enum symmetry symmetry,
                         bool overwrites) {
  int32_t origin = width / STRIP * STRIP;
  const number *a = draw_numbers(build, size * size);
  const number *b = symmetry == GENERAL ? draw_numbers(build, size * size) : a;
  number *signs = NEW(number, width);
  double *sizes = NEW(double, width);
  for (int32_t k = 0; k < width; k++) {
    signs[k] = draw_sign(build, symmetry);
    sizes[k] = 1 + draw(4);
  }
  number *expected = draw_numbers(build, size * size);
  void *c = packed(build, expected, size, origin, size);
  for (int32_t i = width; i < size; i++) {
    for (int32_t j = width; j <= i; j++) {
      expected[i * size + j] *= !overwrites;
      for (int32_t k = 0; k < width; k++) {
        number sign = symmetry == GENERAL ? 1 : signs[k];
        expected[i * size + j] -= sign * a[i * size + k] * mirrored(symmetry, b[j * size + k]);
      }
    }
  }
  const void *left = packed(build, a, size, 0, width);
  st_front_update(build.isa, build.precision, c, size - origin, origin, left,
                  symmetry == GENERAL ? packed(build, b, size, 0, width) : left, width,
                  listed(build, symmetry, sizes, signs, width), symmetry == HERMITIAN, 0, width,
                  origin, size, width, size, overwrites);
  expect_packed(build, c, expected, size, origin, width, size);
}

TEST(front_update) {
  for (int shape = 0; shape < 2 * SHAPE_COUNT; shape++) {
    for (int symmetry = 0; symmetry < symmetries(build); symmetry++) {
      check_update(build, SHAPES[shape / 2][0], SHAPES[shape / 2][1], symmetry, shape & 1);
    }
  }
}

/* Returns the lower triangle of l S uᵀ, or l S uᴴ, or l uᵀ if it has no symmetry. */
static number *product(const number *l, const number *u, const number *signs, int32_t size,
                       enum symmetry symmetry) {
  number *square = NEW(number, size * size);
  for (int32_t i = 0; i < size; i++) {
    for (int32_t j = 0; j <= i; j++) {
      for (int32_t k = 0; k <= j; k++) {
        number sign = symmetry == GENERAL ? 1 : signs[k];
        square[i * size + j] += l[i * size + k] * sign * mirrored(symmetry, u[j * size + k]);
      }
    }
  }
  return square;
}

static void check_elimination(struct build build, int32_t size, int32_t width,
                              enum symmetry symmetry) {
  int32_t sides = symmetry == GENERAL ? 2 : 1;
  number *l = draw_numbers(build, size * size);
  number *u = sides == 1 ? l : draw_numbers(build, size * size);
  number *signs = NEW(number, size);
  double *sizes = NEW(double, size);
  for (int32_t k = 0; k < size; k++) {
    double root = 1 << draw(2);
    signs[k] = draw_sign(build, symmetry);
    sizes[k] = root * root;
    u[k * size + k] = root * signs[k];
    l[k * size + k] = root;
  }
  const number *given = product(l, u, signs, size, symmetry);
  void *lower = packed(build, given, size, 0, width);
  void *upper =
      sides == 1 ? lower : packed(build, product(u, l, signs, size, symmetry), size, 0, width);
  int32_t pivot_count = (2 * planes(build) - 1) * width;
  double *pivots = NEW(double, pivot_count);
  int32_t saved = sides * planes(build) * padded(size) * width;
  void *backup = narrowed(build.precision, NEW(double, saved), saved);
  const int32_t rows[] = {0, padded(width) < size ? padded(width) : size, size};
  for (int k = 0; k < 2 && rows[k] < size; k++) {
    EXPECT(st_front_eliminate(build.isa, build.precision, lower, upper, width, pivots,
                              symmetry == HERMITIAN, 0, rows[k], rows[k + 1], 0, width, backup,
                              width, 0.5, 1e-3, 0) == width);
  }
  EXPECT_EQUAL(pivots, listed(build, symmetry, sizes, signs, width), pivot_count);
  EXPECT(*widened(build.precision, backup, 1) == creal(given[0]));
  for (int32_t k = 0; k < size; k++) {
    number upper_inverse = conj(u[k * size + k]) / sizes[k];
    l[k * size + k] /= sizes[k];
    u[k * size + k] = upper_inverse;
  }
  expect_packed(build, lower, l, size, 0, 0, width);
  expect_packed(build, upper, u, size, 0, 0, width);
}

/* Returns where the elimination of [1 0 0; 0 pivot entry; 0 entry 1] stops. */
static int32_t stop_at(struct build build, double pivot, double entry, double growth) {
  number turned = planes(build) == 2 ? entry * I : entry;
  void *front = packed(build, (number[]){1, 0, 0, 0, pivot, 0, 0, turned, 1}, 3, 0, 2);
  return st_front_eliminate(build.isa, build.precision, front, front, 2, NEW(double, 6), false, 0,
                            0, 3, 0, 2, NEW(double, 4 * STRIP), 2, 1e-6, 0.01, growth);
}

TEST(front_eliminate) {
  for (int shape = 0; shape < SHAPE_COUNT; shape++) {
    for (int symmetry = 0; symmetry < symmetries(build); symmetry++) {
      check_elimination(build, SHAPES[shape][0], SHAPES[shape][1], symmetry);
    }
  }
  EXPECT(stop_at(build, 1e-7, 0, 0) == 1);
  EXPECT(stop_at(build, 1e-5, 0.9e-3, 0) == 2);
  EXPECT(stop_at(build, 1e-5, 1.1e-3, 0) == 1);
  EXPECT(stop_at(build, 1e-5, 1.1e-3, 1) == 2);
  EXPECT(stop_at(build, 1, NAN, 1) == 1);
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
    const number *child = draw_numbers(build, size * size);
    number *expected = draw_numbers(build, parent_size * parent_size);
    void *parent = packed(build, expected, parent_size, 0, parent_size);
    const void *from = packed(build, child, size, origin, size);
    for (int32_t i = first; i < size; i++) {
      for (int32_t j = first; j <= i; j++) {
        expected[map[i - first] * parent_size + map[j - first]] += child[i * size + j];
      }
    }
    const int32_t rows[] = {first, first + draw(size - first), size};
    const int32_t columns[] = {first, first + draw(size - first), size};
    for (int piece = 0; piece < 4; piece++) {
      st_front_extend_add(build.isa, build.precision, parent, parent_size, 0, from, size - origin,
                          origin, map, first, rows[piece / 2], rows[piece / 2 + 1],
                          columns[piece % 2], columns[piece % 2 + 1]);
    }
    expect_packed(build, parent, expected, parent_size, 0, 0, parent_size);
  }
}

/* Lays out rows of lanes as a substitution takes them. */
static double *in_planes(struct build build, const number *rows, int32_t size, int32_t lanes) {
  double *w = NEW(double, padded(size) * lanes * planes(build));
  for (int32_t k = 0; k < size * lanes; k++) {
    for (int32_t q = 0; q < planes(build); q++) {
      w[(k / lanes * planes(build) + q) * lanes + k % lanes] = part(rows[k], q);
    }
  }
  return w;
}

/* Multiplies a solution by the factor or its transpose, and expects a substitution to undo that. */
static void check_substitution(struct build build, int32_t size, int32_t width, int32_t lanes,
                               bool is_backward) {
  number *factor = draw_numbers(build, size * size);
  const number *x = draw_numbers(build, size * lanes);
  number *b = NEW(number, size * lanes);
  for (int32_t i = 0; i < size; i++) {
    number sign = draw_sign(build, GENERAL);
    factor[i * size + i] = conj(sign) / 2;
    for (int32_t lane = 0; lane < lanes; lane++) {
      b[i * lanes + lane] += x[i * lanes + lane] * (i < width ? 2 * sign : 1);
      for (int32_t j = 0; j < i && j < width; j++) {
        b[(is_backward ? j : i) * lanes + lane] +=
            factor[i * size + j] * x[(is_backward ? i : j) * lanes + lane];
      }
    }
  }
  const void *strips = packed(build, factor, size, 0, width);
  double *w = in_planes(build, b, size, lanes);
  const int32_t rows[] = {0, draw(2) && padded(width) < size ? padded(width) : size, size};
  for (int step = 0; step < 2; step++) {
    int k = is_backward ? 1 - step : step;
    if (rows[k] < size) {
      (is_backward ? st_front_backward : st_front_forward)(
          build.isa, build.precision, strips, width, w, lanes, rows[k], rows[k + 1], 0, width);
    }
  }
  EXPECT_EQUAL(w, in_planes(build, x, size, lanes), (ptrdiff_t)size * lanes * planes(build));
}

static void check_substitutions(struct build build, bool is_backward) {
  for (int shape = 0; shape < SHAPE_COUNT; shape++) {
    for (int32_t lanes = 0; lanes <= MAX_LANES; lanes += STRIP) {
      check_substitution(build, SHAPES[shape][0], SHAPES[shape][1], lanes == 0 ? 1 : lanes,
                         is_backward);
    }
  }
}

TEST(front_forward) { check_substitutions(build, false); }

TEST(front_backward) { check_substitutions(build, true); }
