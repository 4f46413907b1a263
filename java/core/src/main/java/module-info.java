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

  // Native access is granted to one module, so the graph kernels are linked here too.
  exports org.sparsetune.internal.runtime to
      org.sparsetune.graph;
  exports org.sparsetune.internal.bindings to
      org.sparsetune.graph;
}
