/* Values that depend on the types of enums, and the constants of the standard headers. */
#include "check.h"
#include <float.h>
#include <limits.h>

enum colour { RED, GREEN, BLUE = 'b' } c = GREEN;
typedef enum { DOWN = -1, LEVEL, UP } slope;
enum { BIG = 0x80000000, BIGGER, ALL = BIG | 0x7fffffff, PAST = ALL + 2 };
enum { SIGN = 1 << 31, ONES = ~0, HALF = ~0u >> 1 };
enum { VAST = 0x100000000 };
enum { LOW = -1, HIGH = 0x80000000 };

static enum colour paint[4] = {RED, GREEN, BLUE, RED};
static slope trend[4] = {DOWN, LEVEL, UP, DOWN};
static double v[40], shade[4], rise[4], least;

int main(void) {
#pragma scop
  v[0] = c - 2, v[1] = GREEN - 2, v[2] = (enum colour)-1, v[3] = c > -1;
  v[4] = BIG, v[5] = -BIG, v[6] = BIGGER, v[7] = ALL + 1;
  v[8] = SIGN, v[9] = ONES, v[10] = HALF, v[11] = -VAST, v[12] = -HIGH, v[13] = LOW, v[14] = PAST;
  v[15] = DBL_MAX, v[16] = -DBL_MIN, v[17] = DBL_EPSILON, v[18] = DBL_TRUE_MIN;
  v[19] = FLT_MAX, v[20] = FLT_MIN, v[21] = 1 + FLT_EPSILON / 2, v[22] = DBL_MIN_EXP;
  v[23] = INT_MIN, v[24] = UINT_MAX, v[25] = LONG_MIN, v[26] = ULONG_MAX, v[27] = SIZE_MAX;
  v[28] = INT64_MIN, v[29] = LLONG_MAX, v[30] = UINT_MAX + 1, v[31] = CHAR_BIT;
  v[32] = INFINITY, v[33] = -HUGE_VAL, v[34] = HUGE_VALF, v[35] = NAN, v[36] = M_PI;
  v[37] = !isnan(v[35]), v[38] = !isinf(v[33]), v[39] = !isfinite(v[15]);
  least = DBL_MAX;
  for (enum colour k = RED; k < 4; k++) {
    shade[k] = paint[k] - 1;
    rise[k] = trend[k] - 1;
    if (shade[k] < least) least = shade[k];
  }
  {
    enum colour { DARK = -1 } inner = DARK;
    rise[0] += inner;
  }
#pragma endscop
  PRINT(double, v, 40) PRINT(double, shade, 4) PRINT(double, rise, 4) PRINT(double, &least, 1)
}
