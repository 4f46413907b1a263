package org.sparsetune.spark.internal.tall;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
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

  public final Size size;
  public final Limits limits;
  private final Jobs jobs;
  private final boolean labelledOnly;
  private @Nullable DenseGram dense;
  private double @Nullable [] norms;

  public NormalEquations(Jobs jobs, Size size, Limits limits, boolean labelledOnly) {
    this.jobs = jobs;
    this.size = size;
    this.limits = limits;
    this.labelledOnly = labelledOnly;
  }

  /** Returns what rounding leaves in a product with A or Aᵀ, if all columns have the norm 1. */
  public double rounding() {
    return Math.ulp(1.0) * Math.sqrt(Math.max(1, (double) size.nonzeros / Math.max(1, size.rows)));
  }

  /** Returns AᵀA as products with A and then Aᵀ, which keep the digits that A has. */
  public LinearOperator gram() {
    boolean subset = labelledOnly;
    return new SymmetricOperator(
        size.cols,
        (x, y) ->
            Batches.run(
                limits.perJob(size.resultBytes()),
                x,
                y,
                (in, out) ->
                    add(
                        jobs.ask(
                            Packet.ofVectors(in),
                            (block, operand) ->
                                Packet.ofVectors(block.gram(operand.vectors(), subset))),
                        out)));
  }

  /** Returns AᵀA on the driver, if forming it pays. That loses half of the digits. */
  public synchronized Optional<LinearOperator> formedGram() {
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

  /** Returns the gradient for each residual β b - A x. */
  public List<Gradient> gradients(double[] betas, double[][] x) {
    List<Gradient> gradients = new ArrayList<>();
    Batches.run(
        limits.perJob(size.resultBytes()),
        x,
        new double[x.length][size.cols],
        (in, out) -> {
          double[] weights =
              Arrays.copyOfRange(betas, gradients.size(), gradients.size() + in.length);
          List<Packet> parts =
              jobs.ask(
                  Packet.ofVectors(in),
                  (block, operand) ->
                      Packet.of(
                          Arrays.stream(weights)
                              .boxed()
                              .flatMap(beta -> Stream.of(block.gradient(beta, operand.doubles())))
                              .toArray()));
          for (double[] sum : out) {
            add(parts, sum);
            gradients.add(new Gradient(sum, addNorms(parts, 1)[0]));
          }
        });
    return gradients;
  }

  public double[] columnNorms() {
    return Arrays.copyOf(norms(), size.cols);
  }

  public double labelNorm() {
    return norms()[size.cols];
  }

  private synchronized double[] norms() {
    int cols = size.cols;
    boolean subset = labelledOnly;
    if (norms == null) {
      norms =
          addNorms(
              jobs.ask(Packet.EMPTY, (block, _) -> Packet.of(block.norms(cols, subset))), cols + 1);
    }
    return norms;
  }

  private static void add(List<Packet> parts, double[]... sums) {
    for (double[] sum : sums) {
      Arrays.fill(sum, 0);
      parts.forEach(part -> Vectors.addMultiple(1, part.doubles(), sum));
    }
  }

  private static double[] addNorms(List<Packet> parts, int count) {
    double[] sums = new double[count];
    for (Packet part : parts) {
      double[] more = part.doubles();
      Arrays.setAll(sums, j -> Math.hypot(sums[j], more[j]));
    }
    return sums;
  }
}
