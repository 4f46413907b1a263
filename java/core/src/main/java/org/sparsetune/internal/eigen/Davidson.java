package org.sparsetune.internal.eigen;

import static org.sparsetune.internal.eigen.DavidsonTuning.TUNING;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.BlockOperator;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.eigen.projected.Spectrum;
import org.sparsetune.internal.order.Ints;

/**
 * The block Davidson method with locally optimal restarts (Stathopoulos's GD+k). A step is
 *
 * <pre>
 *   H y = θ y            for H = Vᵀ A V, which gives the Ritz vectors x = V y
 *   r = A x - θ M x      for each wanted pair that has not converged
 *   V = [V, T r]         made orthonormal, for a preconditioner T
 * </pre>
 *
 * A full basis shrinks to the Ritz vectors of this step and the one before, as LOBPCG's does in
 * each step. Converged pairs stay in the basis. There is a random start for each wanted pair, so
 * all copies of a repeated eigenvalue are found.
 */
final class Davidson extends Iteration {

  /** The Ritz vectors that a restart keeps. Those beyond the wanted ones speed up the last. */
  private final int retained;

  private final Basis basis;
  private final Block products;
  private final Block residuals;
  private final double[][] projected;

  /** The pairs whose residuals lie in {@link #residuals}. */
  private int[] active = {};

  private double[][] previous = {};
  private boolean isStuck;

  private @Nullable BlockOperator preconditioner;

  /** Starts from {@link Problem#kept} vectors or from the whole space, and frees them. */
  Davidson(Problem problem, Block start) {
    super(problem);
    int wanted = problem.wanted();
    int spare = (int) (TUNING.spare() * wanted);
    int capacity =
        start.count() == blocks.rows()
            ? blocks.rows()
            : (int)
                Math.min(blocks.rows(), problem.kept() + spare + (long) TUNING.blocks() * wanted);
    retained = problem.kept() + (capacity < blocks.rows() ? spare : 0);
    basis = new Basis(blocks, problem.mass(), capacity);
    products = blocks.allocate(capacity);
    residuals = blocks.allocate(wanted);
    projected = new double[capacity][capacity];
    blocks.copy(start, basis.next(start.count()));
    blocks.free(start);
    begin(start.count());
  }

  void precondition(@Nullable BlockOperator approximateInverse) {
    preconditioner = approximateInverse;
  }

  private void begin(int size) {
    ritz = Spectrum.EMPTY;
    basis.resize(0);
    largestValue = 0;
    isStuck = false;
    basis.extend(size);
    basis.fill(size, problem.random());
    if (basis.size() < problem.kept()) {
      throw MatrixChecks.tooFewValues(problem, basis.size());
    }
    project(0);
    previous = new double[0][];
    shrink();
    findResiduals(all());
  }

  /** Adds the vectors from {@code first} on to H, and solves it. */
  private void project(int first) {
    int count = basis.size() - first;
    Block fresh = products.slice(first, count);
    problem.matrix().multiply(basis.vectors().slice(first, count), fresh);
    double[][] columns = blocks.gram(basis.vectors(), fresh);
    for (int j = 0; j < count; j++) {
      System.arraycopy(columns[j], 0, projected[first + j], 0, basis.size());
      for (int i = 0; i < first; i++) {
        projected[i][first + j] = columns[j][i];
      }
    }
    Spectrum solved = Spectrum.graded(projected, basis.size(), retained);
    solved.lowest(Math.min(basis.size(), retained)); // before an interrupt can leave it half done
    ritz = solved;
    System.arraycopy(ritz.values, 0, values, 0, values.length);
    largestValue = Math.max(largestValue, Math.max(-ritz.values[0], ritz.values[basis.size() - 1]));
  }

  /** Keeps the lowest Ritz vectors, and what the last step's add to them. */
  private void shrink() {
    double[][] q = DenseMatrices.extended(ritz.lowest(Math.min(basis.size(), retained)), previous);
    blocks.multiply(products.head(basis.size()), q, products.head(q.length));
    double[][] h =
        DenseMatrices.gram(q, DenseMatrices.gram(Arrays.copyOf(projected, basis.size()), q));
    basis.rotate(0, q);
    for (int j = 0; j < q.length; j++) {
      System.arraycopy(h[j], 0, projected[j], 0, q.length);
    }
    ritz = ritz.leading(problem.kept(), q.length);
    int wanted = problem.wanted();
    targets =
        new Targets(
            problem,
            basis.vectors().head(wanted),
            basis.massProducts().head(wanted),
            ritz.values[0]);
  }

  private void findResiduals(int[] pairs) {
    double[][] y = ritz.vectors(pairs);
    double[][] scaled = new double[pairs.length][];
    Arrays.setAll(scaled, j -> Arrays.stream(y[j]).map(c -> c * ritz.values[pairs[j]]).toArray());
    Block r = residuals.head(pairs.length);
    blocks.multiply(products.head(basis.size()), y, r);
    blocks.subtract(basis.massProducts(), scaled, r);
    double[] found = blocks.norms(r);
    for (int j = 0; j < pairs.length; j++) {
      norms[pairs[j]] = found[j];
    }
    active = pairs;
  }

  @Override
  boolean isStuck() {
    return isStuck;
  }

  @Override
  void step() {
    int[] open = IntStream.range(0, active.length).filter(j -> excess(active[j]) > 1).toArray();
    int[] sought = Arrays.stream(open).map(j -> active[j]).toArray();
    boolean isRestarted = basis.size() + open.length > basis.capacity();
    if (isRestarted) {
      if (retained + previous.length + open.length > basis.capacity()) {
        previous = new double[0][];
      }
      shrink();
    }
    int count = Math.min(open.length, basis.capacity() - basis.size());
    previous = ritz.vectors(sought);
    Block fresh = basis.next(count);
    for (int j = 0; j < count; j++) {
      blocks.copy(residuals.slice(open[j], 1), fresh.slice(j, 1));
    }
    if (preconditioner != null) {
      preconditioner.multiply(1 / problem.matrix().factor(), fresh, fresh);
    }
    int first = basis.size();
    isStuck = basis.extend(count) == 0;
    if (!isStuck) {
      project(first);
    }
    // Pairs that had converged are looked at again only after a restart, and at the end.
    findResiduals(isRestarted ? all() : sought);
    if (digitsLeft() == 0 && active.length < norms.length) {
      findResiduals(all());
    }
  }

  private int[] all() {
    return Ints.ascending(norms.length);
  }

  @Override
  Block finish() {
    return basis.finish(0, ritz.lowest(problem.kept()));
  }

  /**
   * Goes on from the finished vectors, with none of the rounding that the products had gathered.
   */
  void restart() {
    begin(problem.kept());
  }

  @Override
  public void close() {
    basis.close();
    blocks.free(products);
    blocks.free(residuals);
  }
}
