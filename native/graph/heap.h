/* The queue of Dijkstra's search: a heap with four children to a node, in which a key can fall. */
#include "arcs.h"

enum { CHILDREN = 4 };

struct heap {
  real *keys; /* infinite from `size` on */
  int32_t *vertices;
  int32_t *places; /* of each vertex that is in the heap */
  ptrdiff_t size;
};

INLINE void heap_set(struct heap *heap, ptrdiff_t place, real key, int32_t vertex) {
  heap->keys[place] = key;
  heap->vertices[place] = vertex;
  heap->places[vertex] = (int32_t)place;
}

/* Puts a vertex at a free place, or above it. */
INLINE void heap_rise(struct heap *heap, ptrdiff_t place, real key, int32_t vertex) {
  while (place > 0 && heap->keys[(place - 1) / CHILDREN] > key) {
    ptrdiff_t parent = (place - 1) / CHILDREN;
    heap_set(heap, place, heap->keys[parent], heap->vertices[parent]);
    place = parent;
  }
  heap_set(heap, place, key, vertex);
}

/* The hole at the top sinks to the bottom with no branch on the keys, and the last vertex fills it.
 */
INLINE int32_t heap_pop(struct heap *heap) {
  int32_t top = heap->vertices[0];
  ptrdiff_t last = --heap->size;
  real key = heap->keys[last];
  heap->keys[last] = INFINITY;
  if (last > 0) {
    ptrdiff_t hole = 0;
    for (ptrdiff_t child = 1; child < last; child = CHILDREN * hole + 1) {
      const real *keys = heap->keys;
      ptrdiff_t left = child + (keys[child + 1] < keys[child]);
      ptrdiff_t right = child + 2 + (keys[child + 3] < keys[child + 2]);
      ptrdiff_t least = left + ((right - left) & -(ptrdiff_t)(keys[right] < keys[left]));
      heap_set(heap, hole, keys[least], heap->vertices[least]);
      hole = least;
    }
    heap_rise(heap, hole, key, heap->vertices[last]);
  }
  return top;
}
