package org.sparsetune.io;

import java.util.List;
import java.util.Optional;

/** Where a reader puts a file's content. */
interface Sink {
  /** Comes once, before the entries. It returns why it does not take such a matrix, if so. */
  Optional<String> begin(Shape shape, List<String> comments);

  /** Takes entries that lie within the shape, with their twins, and leaves the batch empty. */
  void drain(Batch batch);

  /** Returns whether the zeros of a dense array are wanted. */
  boolean keepsZeros();
}
