package org.sparsetune.solver;

import java.util.Arrays;
import org.sparsetune.Options;
import org.sparsetune.internal.eigen.Block;
import org.sparsetune.internal.eigen.BlockOperator;
import org.sparsetune.internal.eigen.Blocks;
import org.sparsetune.internal.face.Insides;

/** Multiplies blocks by some operators in turn, with one call of each for the whole block. */
final class BlockProduct implements BlockOperator {
  private final Blocks from;
  private final Blocks to;
  private final OrderedOperator[] operators;

  /** The vectors of the input, and of each product. */
  private final double[][][] stages;

  private BlockProduct(Blocks from, Blocks to, OrderedOperator... operators) {
    this.from = from;
    this.to = to;
    this.operators = operators;
    stages = new double[operators.length + 1][0][];
  }

  /** Returns the product with operators that are all plans, or none. */
  static BlockOperator of(Blocks from, Blocks to, OrderedOperator... operators) {
    return operators[0].isPlan()
        ? new InterleavedProduct(from, to, operators)
        : new BlockProduct(from, to, operators);
  }

  static Blocks blocks(int rows, Options options) {
    return new Blocks(
        rows, options.threads(), options.reproducible() ? null : Insides.of(options).isa());
  }

  static BlockOperator inverse(Blocks blocks, Preconditioner preconditioner) {
    return of(blocks, blocks, new OrderedOperator(preconditioner.asOperator(blocks.rows())));
  }

  @Override
  public void multiply(double factor, Block x, Block y) {
    from.toArrays(x, vectors(0, x.count()));
    for (int i = 0; i < operators.length; i++) {
      operators[i].operator.multiply(vectors(i, x.count()), vectors(i + 1, x.count()));
    }
    to.fromArrays(factor, vectors(operators.length, x.count()), y);
  }

  private double[][] vectors(int stage, int count) {
    if (stages[stage].length < count) {
      stages[stage] =
          new double[count][stage == 0 ? from.rows() : operators[stage - 1].operator.rows()];
    }
    return Arrays.copyOf(stages[stage], count);
  }
}
