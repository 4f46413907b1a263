import org.jspecify.annotations.NullMarked;

/** Sparse matrices and tuned plans that multiply them by vectors. */
@NullMarked
@SuppressWarnings("module") // the modules that internals are lent to are built later
module org.sparsetune {
  requires jdk.management;
  requires static jdk.incubator.vector;
  requires static org.jspecify;

  exports org.sparsetune;
  exports org.sparsetune.solver;
  exports org.sparsetune.internal.memory to
      org.sparsetune.io,
      org.sparsetune.graph;
  exports org.sparsetune.internal.backend to
      org.sparsetune.graph;
  exports org.sparsetune.internal.bindings to
      org.sparsetune.graph;
  exports org.sparsetune.internal.hardware to
      org.sparsetune.graph;
  exports org.sparsetune.internal.library to
      org.sparsetune.graph;
  exports org.sparsetune.internal.matrix to
      org.sparsetune.graph;
  exports org.sparsetune.internal.threads to
      org.sparsetune.graph;
}
