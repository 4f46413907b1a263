package org.sparsetune.spark.internal.tall;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;
import org.sparsetune.spark.internal.cluster.Batches;
import org.sparsetune.spark.internal.cluster.JobRdd;
import org.sparsetune.spark.internal.cluster.Limits;
import org.sparsetune.spark.internal.cluster.Packet;
import org.sparsetune.spark.internal.local.Vectors;

/**
 * AᵀA and Aᵀ b, for all rows of a tall matrix or for those with labels. Sums run in the order of
 * the blocks, so that their bits do not depend on which block finished first.
 *
 * <p>In the centred form, A and b lack their means μ. That A is [A 1] times [I; -μᵀ], so the blocks
 * multiply with a column of ones, and the driver applies the second factor.
 */
public final class NormalEquations {
  /** Sends all blocks one operand, and returns their answers in order. */
  public interface Jobs {
    List<Packet> ask(byte[] operand, JobRdd.Question<TallBlock> question);
  }

  /**
   * The size of the whole matrix.
   *
   * @param updates the work of forming a {@link DenseGram}
   */
  public record Size(long rows, int cols, long nonzeros, long updates, int blocks) {
    public long resultBytes() {
      return (long) blocks * cols * Double.BYTES;
    }
  }

  /** Aᵀ r and ‖r‖, for a residual r. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Gradient(double[] entries, double residual) {}

  /** A formed AᵀA loses the square of this to the means. */
  private static final double MAX_FORMED_CANCELLATION = 10;

  public final Size size;
  public final Limits limits;
  private final Jobs jobs;
  private final boolean labelledOnly;

  /** The same rows with their means, if this form lacks them. */
  private final @Nullable NormalEquations whole;

  private @Nullable DenseGram dense;
  private @Nullable ColumnSpread spread;

  public NormalEquations(Jobs jobs, Size size, Limits limits, boolean labelledOnly) {
    this(jobs, size, limits, labelledOnly, null);
  }

  private NormalEquations(
      Jobs jobs, Size size, Limits limits, boolean labelledOnly, @Nullable NormalEquations whole) {
    this.jobs = jobs;
    this.size = size;
    this.limits = limits;
    this.labelledOnly = labelledOnly;
    this.whole = whole;
  }

  public NormalEquations centred() {
    return new NormalEquations(jobs, size, limits, labelledOnly, this);
  }

  /** Returns what rounding leaves in a product with A or Aᵀ, if all columns have the norm 1. */
  public double rounding() {
    return roundingOfTerms() * cancellation();
  }

  /** Returns the same, if the {@link #termNorms} are 1. */
  double roundingOfTerms() {
    return Math.ulp(1.0) * Math.sqrt(Math.max(1, (double) size.nonzeros / Math.max(1, size.rows)));
  }

  /** Returns the norms of the columns as the blocks multiply them, which is with their means. */
  double[] termNorms() {
    double[] norms = columnNorms();
    Arrays.setAll(norms, j -> norms[j] == 0 ? 0 : spread().wholeNorm(j));
    return norms;
  }

  /** Returns the most that a column shrinks when it loses its mean. */
  public double cancellation() {
    if (whole == null) {
      return 1;
    }
    ColumnSpread columns = spread();
    return IntStream.range(0, size.cols)
        .filter(j -> columns.norms[j] > 0)
        .mapToDouble(j -> columns.wholeNorm(j) / columns.norms[j])
        .reduce(1, Math::max);
  }

  /** Returns x as the blocks take it, for a residual with some multiple of b. */
  private double[] forBlocks(double[] x, double beta) {
    if (whole == null) {
      return x;
    }
    ColumnSpread columns = spread();
    double[] longer = Arrays.copyOf(x, x.length + 1);
    longer[x.length] = beta * columns.means[x.length];
    for (int j = 0; j < x.length; j++) {
      // A constant column is exactly zero without its mean, and would leave only rounding.
      longer[j] = columns.norms[j] == 0 ? 0 : x[j];
      longer[x.length] -= columns.means[j] * longer[j];
    }
    return longer;
  }

  /** Sets a vector to the sum of the blocks' next answers. */
  private void add(List<Packet> parts, double[] sum) {
    double[] all = new double[whole == null ? sum.length : sum.length + 1];
    parts.forEach(part -> Vectors.addMultiple(1, part.doubles(), all));
    System.arraycopy(all, 0, sum, 0, sum.length);
    if (whole != null) {
      removeMeans(all[sum.length], sum);
    }
  }

  private void removeMeans(double factor, double[] y) {
    ColumnSpread columns = spread();
    Arrays.setAll(y, j -> columns.norms[j] == 0 ? 0 : y[j] - factor * columns.means[j]);
  }

  /** Returns AᵀA as products with A and then Aᵀ, which keep the digits that A has. */
  public LinearOperator gram() {
    return new SymmetricOperator(
        size.cols, (x, y) -> Batches.run(limits.perJob(size.resultBytes()), x, y, this::multiply));
  }

  private void multiply(double[][] x, double[][] y) {
    boolean subset = labelledOnly;
    boolean hasOnes = whole != null;
    List<Packet> parts =
        jobs.ask(
            Packet.ofVectors(Stream.of(x).map(each -> forBlocks(each, 0)).toArray(double[][]::new)),
            (block, operand) -> Packet.ofVectors(block.gram(operand.vectors(), subset, hasOnes)));
    Stream.of(y).forEach(sum -> add(parts, sum));
  }

  /** Returns AᵀA on the driver, if forming it pays. That loses half of the digits. */
  public synchronized Optional<LinearOperator> formedGram() {
    if (whole != null) {
      return cancellation() > MAX_FORMED_CANCELLATION
          ? Optional.empty()
          : whole.formedGram().map(this::withoutMeans);
    }
    int cols = size.cols;
    boolean subset = labelledOnly;
    if (dense == null && DenseGram.pays(size, limits)) {
      dense =
          new DenseGram(
              cols,
              jobs.ask(Packet.EMPTY, (block, _) -> Packet.of(block.gramTriangle(cols, subset))));
    }
    return Optional.ofNullable(dense).map(formed -> new SymmetricOperator(cols, formed::multiply));
  }

  /** Returns AᵀA - n μ μᵀ. */
  private LinearOperator withoutMeans(LinearOperator formed) {
    return new SymmetricOperator(
        size.cols,
        (x, y) -> {
          for (int v = 0; v < x.length; v++) {
            double[] longer = forBlocks(x[v], 0);
            formed.multiply(Arrays.copyOf(longer, size.cols), y[v]);
            removeMeans(-spread().rows() * longer[size.cols], y[v]);
          }
        });
  }

  /** Returns the gradient for each residual β b - A x. */
  public List<Gradient> gradients(double[] betas, double[][] x) {
    List<Gradient> gradients = new ArrayList<>();
    boolean hasOnes = whole != null;
    Batches.run(
        limits.perJob(size.resultBytes()),
        x,
        new double[x.length][size.cols],
        (in, out) -> {
          double[] weights =
              Arrays.copyOfRange(betas, gradients.size(), gradients.size() + in.length);
          double[][] operands = new double[in.length][];
          Arrays.setAll(operands, v -> forBlocks(in[v], weights[v]));
          List<Packet> parts =
              jobs.ask(
                  Packet.ofVectors(operands),
                  (block, operand) ->
                      Packet.of(
                          Arrays.stream(weights)
                              .boxed()
                              .flatMap(
                                  beta ->
                                      Stream.of(block.gradient(beta, operand.doubles(), hasOnes)))
                              .toArray()));
          for (double[] sum : out) {
            add(parts, sum);
            gradients.add(
                new Gradient(
                    sum,
                    parts.stream().mapToDouble(part -> part.doubles()[0]).reduce(0, Math::hypot)));
          }
        });
    return gradients;
  }

  public double[] columnNorms() {
    return IntStream.range(0, size.cols).mapToDouble(this::norm).toArray();
  }

  public double labelNorm() {
    return norm(size.cols);
  }

  private double norm(int column) {
    return whole == null ? spread().wholeNorm(column) : spread().norms[column];
  }

  /** Returns the means that the columns lack, which are zeros unless this form is centred. */
  public double[] columnMeans() {
    return whole == null ? new double[size.cols] : Arrays.copyOf(spread().means, size.cols);
  }

  /** Returns the constant that fits best beside an x of the centred form. */
  public double intercept(double[] x) {
    return spread().means[size.cols] - Vectors.dot(columnMeans(), x);
  }

  private synchronized ColumnSpread spread() {
    if (spread == null && whole != null) {
      spread = whole.spread();
    } else if (spread == null) {
      int cols = size.cols;
      boolean subset = labelledOnly;
      ColumnSpread sum = new ColumnSpread(cols + 1);
      jobs.ask(Packet.EMPTY, (block, _) -> block.spread(cols, subset).pack()).forEach(sum::add);
      spread = sum;
    }
    return spread;
  }
}
