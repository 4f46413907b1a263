package org.sparsetune.solver;

import java.util.Arrays;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.eigen.Block;
import org.sparsetune.internal.eigen.BlockOperator;
import org.sparsetune.internal.eigen.Blocks;

/**
 * Multiplies blocks by some operators in turn. Plans get a few interleaved vectors at a time, and
 * any other operator gets a whole block in one call.
 */
final class BlockProduct implements BlockOperator {
  /** So many interleaved vectors fill a cache line. */
  private static final int MOST_INTERLEAVED = 8;

  private final Blocks from;
  private final Blocks to;
  private final LinearOperator[] operators;

  /** How many vectors are interleaved at most, or 0 if they stay apart. */
  private final int width;

  /**
   * Arrays for the input and for each product: one for each count if interleaved, or else vector.
   */
  private final double[][][] buffers;

  BlockProduct(Blocks from, Blocks to, LinearOperator... operators) {
    this.from = from;
    this.to = to;
    this.operators = operators;
    int longest =
        Arrays.stream(operators).mapToInt(o -> Math.max(o.rows(), o.cols())).max().orElseThrow();
    width =
        Arrays.stream(operators).allMatch(Plan.class::isInstance)
            ? Math.clamp((Integer.MAX_VALUE - 8) / Math.max(1, longest), 1, MOST_INTERLEAVED)
            : 0;
    buffers = new double[operators.length + 1][width == 0 ? 0 : width + 1][0];
  }

  static Blocks blocks(int rows, Options options) {
    return new Blocks(
        rows,
        options.threads(),
        options.reproducible() ? null : Sweeping.arithmetic(options, Precision.DOUBLE).isa());
  }

  /**
   * Returns a plan for interleaved vectors. Those are multiplied on the matrix's own arrays, so it
   * is not tuned, and it sums in order, so the threads do not change the bits.
   */
  static Plan plan(CsrMatrix matrix, Options options) {
    return Plan.tune(matrix, options.reproducible(true).expectedCalls(1));
  }

  /** Applies a preconditioner to one vector after the other. */
  static BlockOperator inverse(Blocks blocks, Preconditioner preconditioner) {
    BlockOperator single =
        new BlockProduct(blocks, blocks, preconditioner.asOperator(blocks.rows()));
    return (factor, x, y) -> {
      for (int j = 0; j < x.count(); j++) {
        single.multiply(factor, x.slice(j, 1), y.slice(j, 1));
      }
    };
  }

  @Override
  public void multiply(double factor, Block x, Block y) {
    if (width == 0) {
      multiplyApart(factor, x, y);
      return;
    }
    for (int first = 0, count; first < x.count(); first += count) {
      count = Integer.highestOneBit(Math.min(width, x.count() - first));
      from.toInterleaved(x.slice(first, count), interleaved(0, count));
      for (int i = 0; i < operators.length; i++) {
        ((Plan) operators[i])
            .multiplyInterleaved(count, interleaved(i, count), interleaved(i + 1, count));
      }
      to.fromInterleaved(factor, interleaved(operators.length, count), y.slice(first, count));
    }
  }

  private void multiplyApart(double factor, Block x, Block y) {
    from.toArrays(x, apart(0, x.count()));
    for (int i = 0; i < operators.length; i++) {
      operators[i].multiply(apart(i, x.count()), apart(i + 1, x.count()));
    }
    to.fromArrays(factor, apart(operators.length, x.count()), y);
  }

  private int length(int stage) {
    return stage == 0 ? from.rows() : operators[stage - 1].rows();
  }

  private double[] interleaved(int stage, int count) {
    if (buffers[stage][count].length == 0) {
      buffers[stage][count] = new double[count * length(stage)];
    }
    return buffers[stage][count];
  }

  private double[][] apart(int stage, int count) {
    if (buffers[stage].length < count) {
      buffers[stage] = new double[count][length(stage)];
    }
    return Arrays.copyOf(buffers[stage], count);
  }
}
