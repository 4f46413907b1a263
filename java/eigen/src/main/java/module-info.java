import org.jspecify.annotations.NullMarked;

/** Provides the dense solver that {@code Eigensolver} and {@code TruncatedSvd} need. */
@NullMarked
@SuppressWarnings("requires-automatic")
module org.sparsetune.eigen {
  requires transitive org.sparsetune;
  requires ejml.core;
  requires ejml.ddense;
  requires static org.jspecify;

  provides org.sparsetune.internal.spi.DenseEigensolver with
      org.sparsetune.eigen.EjmlEigensolver;
}
