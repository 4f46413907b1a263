package org.sparsetune;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.BoundaryValues;
import org.sparsetune.internal.algebra.Checks;
import org.sparsetune.internal.assembly.Assembly;
import org.sparsetune.internal.assembly.Connectivity;
import org.sparsetune.internal.matrix.Csr;

/**
 * Assembles matrices on one mesh again and again, as a Newton or time loop does. It finds the
 * pattern once, and all its matrices share it, so a solver's {@code update} takes any of them.
 *
 * <pre>{@code
 * try (Assembler mesh = Assembler.of(n, unknownsOfEachElement);
 *     CsrMatrix k = mesh.matrix((element, matrix) -> stiffness(element, matrix))) {
 *   ...
 * }
 * }</pre>
 *
 * <p>Your code is called once for each element, in an order that follows from the mesh alone. The
 * result has the same bits on any number of threads. Whatever your code throws is passed on, and an
 * element that is not finite is refused with {@link IllegalArgumentException}.
 */
public final class Assembler implements AutoCloseable {
  /** Computes the matrix of an element. */
  @FunctionalInterface
  public interface ElementMatrix {
    /**
     * Fills the k × k matrix of an element with k unknowns, by rows. The array holds zeros, and is
     * yours only during the call.
     */
    void compute(int element, double[] matrix);
  }

  /** Computes the matrix and the right-hand side of an element. */
  @FunctionalInterface
  public interface ElementSystem {
    /** Fills the matrix as {@link ElementMatrix} does, and likewise a vector of k entries. */
    void compute(int element, double[] matrix, double[] vector);
  }

  private final int size;
  private volatile int threads = 1;

  // Both change under this object's lock.
  private @Nullable Assembly assembly;
  private int callsUnderWay;

  private Assembler(int size, Assembly assembly) {
    this.size = size;
    this.assembly = assembly;
  }

  /**
   * Prepares for matrices with {@code size} rows and columns. Each stores its whole diagonal.
   *
   * @param elements each element's unknowns, which are copied. Elements may differ in size. A
   *     negative unknown is skipped, with its row and its column.
   * @throws IllegalArgumentException if an unknown is {@code size} or more
   */
  public static Assembler of(int size, int[][] elements) {
    return new Assembler(
        size, new Assembly(new Connectivity(size, elements), Options.defaultThreads()));
  }

  /**
   * Lets up to so many threads run your element code at once, for which that code must be safe.
   * Elements that share an unknown never run together. The default is the calling thread alone.
   */
  public Assembler threads(int count) {
    threads = Options.defaults().threads(count).threads();
    return this;
  }

  /** Returns the sum of the elements' matrices, for the caller to close. */
  public CsrMatrix matrix(ElementMatrix code) {
    requireNonNull(code, "code");
    return new CsrMatrix(assemble((element, matrix, _) -> code.compute(element, matrix), null));
  }

  /** Returns the sum of the elements' matrices, and sets b to the sum of their vectors. */
  public CsrMatrix system(ElementSystem code, double[] b) {
    return new CsrMatrix(assembleSystem(code, b));
  }

  /**
   * Assembles a system in which x[unknowns[k]] is fixed at values[k]. The result is that of {@link
   * CsrMatrix#withBoundaryValues}, but only the fixed rows and columns are visited again. Loads on
   * the other unknowns may be added to b afterwards.
   */
  public CsrMatrix system(ElementSystem code, int[] unknowns, double[] values, double[] b) {
    try (Csr matrix = assembleSystem(code, b)) {
      new BoundaryValues(matrix, unknowns, values, b, threads).imposeInPlace();
      return new CsrMatrix(matrix.share());
    }
  }

  private Csr assembleSystem(ElementSystem code, double[] b) {
    Checks.length("b", requireNonNull(b, "b").length, size, "rows");
    return assemble(requireNonNull(code, "code")::compute, b);
  }

  private Csr assemble(Assembly.Elements code, double @Nullable [] b) {
    Assembly open = begin();
    try {
      return open.assemble(code, b, threads);
    } finally {
      end();
    }
  }

  private synchronized Assembly begin() {
    if (assembly == null) {
      throw new IllegalStateException("the assembler is closed");
    }
    callsUnderWay++;
    return assembly;
  }

  private synchronized void end() {
    callsUnderWay--;
  }

  /**
   * Frees what the assembler holds. Its matrices stay valid.
   *
   * @throws IllegalStateException if it is assembling
   */
  @Override
  public synchronized void close() {
    if (callsUnderWay > 0) {
      throw new IllegalStateException("the assembler cannot be closed while it is assembling");
    }
    if (assembly != null) {
      assembly.close();
      assembly = null;
    }
  }
}
