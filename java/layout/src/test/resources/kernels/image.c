/* Bytes, floats and ints together; typedefs, enums, helpers, and conditions at the borders. */
#include "check.h"

typedef uint8_t pixel;
typedef float real;
enum { HEIGHT = 120, WIDTH = 256, CHANNELS = 3 };
struct unrelated { int a; };

static pixel rgb[HEIGHT][WIDTH][CHANNELS], grey[HEIGHT][WIDTH];
static real edge[HEIGHT][WIDTH];
static const int weight[3] = {77, 150, 29};
static long bright;

static inline real square(real x) { return x * x; }
static int clamp(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

int main(void) {
  FILL(pixel, rgb, HEIGHT * WIDTH * CHANNELS, 256)
  struct unrelated other = {.a = 1};
  switch (other.a) { case 1: break; default: return 1; }
#pragma scop
  for (size_t y = 0; y < HEIGHT; y++)
    for (size_t x = 0; x != WIDTH; x++) {
      int sum = 0;
      for (int c = 0; c < CHANNELS; c++) sum += weight[c] * rgb[y][x][c];
      grey[y][x] = clamp((sum >> 8) + (int)x / 3 - (int)y % 7, 0, 255);
    }
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      if (y == 0 || y == HEIGHT - 1) continue;
      real across = (x > 0 ? grey[y][x - 1] : 0) - (x + 1 < WIDTH ? grey[y][x + 1] : 0);
      edge[y][x] = sqrtf(square(across) + square(grey[y - 1][x] - grey[y + 1][x])) / 3.f;
      bright += edge[y][x] > 40;
    }
#pragma endscop
  PRINT(real, edge, HEIGHT * WIDTH) PRINT(pixel, grey, HEIGHT * WIDTH) PRINT(long, &bright, 1)
}
