package org.sparsetune.layout;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An access, and the loops around it, outermost first. */
record Site(int line, Access access, boolean writes, List<Loop> loops) {
  /** Returns the outermost parallel loop, which is the one that threads share. */
  Optional<Loop> sharedLoop() {
    return loops.stream().filter(Loop::parallel).findFirst();
  }

  Stream<Affine> constraints() {
    return loops.stream().flatMap(Loop::constraints);
  }

  @Override
  public String toString() {
    return access + " on line " + line;
  }
}
