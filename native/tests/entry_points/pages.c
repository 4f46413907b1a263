/* Blocks that grow and shrink, on both sides of the size from which they are mapped. */
#include "harness.h"

enum { MAPPED = 2 << 20, LINE_BYTES = 64, STRIDE = 509 };

static uint8_t mark_at(int64_t i) { return (uint8_t)(1 + i % 251); }

TEST(resize) {
  const int64_t sizes[] = {0, 1, 1000, MAPPED - 1, MAPPED, 2 * MAPPED + 1};
  enum { SIZES = sizeof sizes / sizeof *sizes };
  for (int32_t pair = 0; pair < SIZES * SIZES; pair++) {
    int64_t bytes = sizes[pair / SIZES];
    int64_t new_bytes = sizes[pair % SIZES];
    int32_t huge = draw(2);
    uint8_t *block = st_resize(NULL, 0, bytes, huge);
    for (int64_t i = 0; i < bytes; i += STRIDE) {
      EXPECT(block[i] == 0);
      block[i] = mark_at(i);
    }
    EXPECT(st_resize(block, bytes, INT64_C(1) << 62, huge) == NULL);

    block = st_resize(block, bytes, new_bytes, huge);
    EXPECT((block == NULL) == (new_bytes == 0) && (uintptr_t)block % LINE_BYTES == 0);
    for (int64_t i = 0; i < new_bytes; i += STRIDE) {
      EXPECT(block[i] == (i < bytes ? mark_at(i) : 0));
    }
    if (new_bytes > 0) {
      block[new_bytes - 1] = 1;
    }
    EXPECT(st_resize(block, new_bytes, 0, huge) == NULL);
  }
}
