/* The dense products on tiles, for every count of columns that ends a patch differently. */
#include "harness.h"

enum { ROWS = ST_TILE_ROWS, MAX_COLUMNS = 9, AHEAD_BYTES = 1 << 20 };

TEST(tile_gram) {
  for (int32_t a_count = 0; a_count <= MAX_COLUMNS; a_count++) {
    for (int32_t b_count = 0; b_count <= MAX_COLUMNS; b_count++) {
      const double *a = draw_wholes(ROWS * a_count);
      const double *b = draw_wholes(ROWS * b_count);
      double *sums = draw_wholes(a_count * b_count);
      double *expected = narrowed(ST_DOUBLE, sums, a_count * b_count);
      for (int32_t j = 0; j < b_count; j++) {
        for (int32_t i = 0; i < a_count; i++) {
          for (int32_t row = 0; row < ROWS; row++) {
            expected[j * a_count + i] += a[i * ROWS + row] * b[j * ROWS + row];
          }
        }
      }
      st_tile_gram(build.isa, a, a_count, b, b_count, AHEAD_BYTES, sums);
      EXPECT_EQUAL(sums, expected, a_count * b_count);
    }
  }
}

static void check_combine(int32_t isa, const double *a, int32_t a_count, bool adds, double *y,
                          int32_t y_count) {
  const double *weights = draw_wholes(a_count * y_count);
  double *expected = adds ? narrowed(ST_DOUBLE, y, ROWS * y_count) : NEW(double, ROWS *y_count);
  for (int32_t j = 0; j < y_count; j++) {
    for (int32_t i = 0; i < a_count; i++) {
      for (int32_t row = 0; row < ROWS; row++) {
        expected[j * ROWS + row] += weights[j * a_count + i] * a[i * ROWS + row];
      }
    }
  }
  st_tile_combine(isa, a, a_count, weights, adds, AHEAD_BYTES, y, y_count);
  EXPECT_EQUAL(y, expected, ROWS * y_count);
}

TEST(tile_combine) {
  for (int32_t a_count = 0; a_count <= MAX_COLUMNS; a_count++) {
    for (int32_t y_count = 0; y_count <= MAX_COLUMNS; y_count++) {
      double *a = draw_wholes(ROWS * a_count);
      check_combine(build.isa, a, a_count, false, draw_wholes(ROWS * y_count), y_count);
      check_combine(build.isa, a, a_count, true, draw_wholes(ROWS * y_count), y_count);
      if (y_count <= 4 && y_count <= a_count) {
        check_combine(build.isa, a, a_count, draw(2), a + ROWS * (a_count - y_count), y_count);
      }
    }
  }
}
