/* What the slice kernels share: their streams, and a compiled variant for each shape of tile.
 * slices.c describes the streams. A file that includes this one defines run_slices. */
#include "kernels.h"

enum source { GATHERED, CONSECUTIVE, BROADCAST };
enum sink { SCATTERED_ROWS, CONSECUTIVE_ROWS, ONE_ROW };

struct shape {
  enum source source;
  enum sink sink;
  enum st_value_code value_code;
  bool narrow;
  bool prefetch;
  bool add;
};

struct streams {
  const void *index;
  const void *values; /* with a dictionary, the next code */
};

INLINE ptrdiff_t next_index(struct shape s, const void **stream) {
  ptrdiff_t value = index_at(*stream, s.narrow, 0);
  *stream = index_skip(*stream, s.narrow, 1);
  return value;
}

INLINE vec8 next_values(struct shape s, struct streams *at, const scalar *dictionary) {
  if (s.value_code >= ST_VALUE_DICTIONARY) {
    return vec8_load(dictionary + next_index(s, &at->values));
  }
  const void *values = at->values;
  if (s.value_code == ST_VALUE_NARROW) {
    if (s.prefetch) {
      prefetch_values(values);
    }
    at->values = (const narrow_value *)values + HEIGHT;
    return vec8_load_narrow(values);
  }
  if (s.prefetch) {
    prefetch_step(values);
  }
  at->values = (const scalar *)values + HEIGHT;
  return vec8_load(values);
}

INLINE struct streams tile_start(struct shape s, const struct st_tile *tile) {
  bool coded = s.value_code >= ST_VALUE_DICTIONARY;
  return (struct streams){tile->index,
                          coded ? index_skip(tile->index, s.narrow, tile->codes) : tile->values};
}

/* Runs a tile, but for the rows of its first `done` slices. Returns how many slices are then done:
 * fewer than all if it was not masked and met a NaN. */
INLINE int32_t run_slices(struct shape s, bool masked, int32_t done, const struct st_tile *tile,
                          const scalar *x, scalar *out);

/* One slow copy serves every shape. */
static __attribute__((noinline, cold)) void
run_masked(struct shape s, int32_t done, const struct st_tile *tile, const scalar *x, scalar *out) {
  run_slices(s, true, done, tile, x, out);
}

/* Only gathered layouts have the CONSTANT code, floats cannot be narrowed, and complex values have
 * no dictionary. */
INLINE bool is_used(struct shape s) {
  if (s.value_code == ST_VALUE_NARROW) {
    return sizeof(scalar) > sizeof(narrow_value);
  }
  return s.value_code == ST_VALUE_PLAIN ||
         (!ST_IS_COMPLEX && (s.value_code == ST_VALUE_DICTIONARY || s.source == GATHERED));
}

INLINE void run_tile(struct shape s, const struct st_tile *tile, const scalar *x, scalar *out) {
  int32_t done = is_used(s) ? run_slices(s, false, 0, tile, x, out) : tile->count;
  if (done < tile->count) {
    run_masked(s, done, tile, x, out);
  }
}

/* A layout's variants, by value code, by whether indices are narrow, and by whether to prefetch. */
typedef st_kernel *const variant_table[ST_VALUE_CONSTANT + 1][2][2];

INLINE void run_variant(variant_table variants, const struct st_tile *tile, const scalar *x,
                        scalar *out) {
  bool narrow = tile->index_code == ST_INDEX_U16;
  variants[tile->value_code][narrow][(tile->flags & ST_FLAG_PREFETCH) != 0](tile, x, out);
}

/* clang-format off */
#define EACH_VARIANT(DO, ...)                                                                      \
  DO(PLAIN, 0, 0, __VA_ARGS__)      DO(PLAIN, 0, 1, __VA_ARGS__)                                   \
  DO(PLAIN, 1, 0, __VA_ARGS__)      DO(PLAIN, 1, 1, __VA_ARGS__)                                   \
  DO(NARROW, 0, 0, __VA_ARGS__)     DO(NARROW, 0, 1, __VA_ARGS__)                                  \
  DO(NARROW, 1, 0, __VA_ARGS__)     DO(NARROW, 1, 1, __VA_ARGS__)                                  \
  DO(DICTIONARY, 0, 0, __VA_ARGS__) DO(DICTIONARY, 0, 1, __VA_ARGS__)                              \
  DO(DICTIONARY, 1, 0, __VA_ARGS__) DO(DICTIONARY, 1, 1, __VA_ARGS__)                              \
  DO(CONSTANT, 0, 0, __VA_ARGS__)   DO(CONSTANT, 0, 1, __VA_ARGS__)                                \
  DO(CONSTANT, 1, 0, __VA_ARGS__)   DO(CONSTANT, 1, 1, __VA_ARGS__)
/* clang-format on */

/* Each variant is a function of its own, so that the compiler gives its loop every register. */
#define FUNCTION(code, narrow, prefetch, name, source, sink, add)                                  \
  static void name##_##code##_##narrow##prefetch(const struct st_tile *tile, const scalar *x,      \
                                                 scalar *out) {                                    \
    run_tile((struct shape){source, sink, ST_VALUE_##code, narrow, prefetch, add}, tile, x, out);  \
  }

#define TABLE_ENTRY(code, narrow, prefetch, name)                                                  \
  [ST_VALUE_##code][narrow][prefetch] = name##_##code##_##narrow##prefetch,

/* Defines a variant_table, and the functions in it. */
#define VARIANTS(name, source, sink, add)                                                          \
  EACH_VARIANT(FUNCTION, name, source, sink, add)                                                  \
  static variant_table name = {EACH_VARIANT(TABLE_ENTRY, name)}
