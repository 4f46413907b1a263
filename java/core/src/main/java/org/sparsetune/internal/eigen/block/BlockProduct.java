package org.sparsetune.internal.eigen.block;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.exec.Multiplication;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.tune.Settings;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Multiplies blocks by some operators in turn. Tuned matrices take a few interleaved vectors at a
 * time. Any other operator gets one call for the whole block.
 */
public final class BlockProduct implements BlockOperator {
  /** Fewer vectors cost nearly as much as this many, and twice as many fill a cache line. */
  private static final int LANES = 4;

  private final Blocks from;
  private final Blocks to;
  private final Operator[] operators;
  private final boolean isStored;
  private final int maxLanes;

  /** The vectors that an array interleaves in the present product. */
  private int lanes;

  /** The arrays of the input, of each product, and of a polynomial's other term, for each width. */
  private final double[][][] stages;

  public BlockProduct(Blocks from, Blocks to, Operator... operators) {
    this.from = from;
    this.to = to;
    this.operators = operators;
    boolean areStored = true;
    int longest = 1;
    for (Operator a : operators) {
      areStored &= a instanceof TunedOperator || a instanceof Centring;
      longest = Math.max(longest, Math.max(a.rows(), a.cols()));
    }
    isStored = areStored;
    maxLanes = isStored ? Math.clamp(Pattern.MAX_DIMENSION / longest, 1, 2 * LANES) : 1;
    stages = new double[3 * (operators.length + 2)][0][];
  }

  /**
   * Returns a matrix as an operator for such products, which shares it. Interleaved vectors are
   * multiplied on the matrix's own arrays, so no layout is sought. Each row is summed in order.
   */
  public static TunedOperator operatorOf(Csr matrix, Resources resources) {
    return TunedOperator.of(
        matrix, Settings.of(new Resources(resources.threads(), resources.choice(), true), 1));
  }

  /** Returns whether the entries are in this machine's memory. */
  public boolean isStored() {
    return isStored;
  }

  /** Returns the entries that a product with stored matrices visits, and some more for each row. */
  public double work(double perRow) {
    double work = 0;
    for (Operator operator : operators) {
      work += perRow * operator.rows();
      work += operator instanceof TunedOperator stored ? stored.tuned().nonzeros() : 0;
    }
    return work;
  }

  @Override
  public void multiply(double factor, Block x, Block y) {
    inGroups(x, this::product, factor, y);
  }

  /** Sets Y = p(factor A) X, for stored matrices. */
  public void multiply(Chebyshev polynomial, double factor, Block x, Block y) {
    inGroups(x, input -> recur(polynomial, factor, input), 1, y);
  }

  private void inGroups(Block x, UnaryOperator<double[][]> map, double factor, Block y) {
    for (int first = 0, width; first < x.count(); first += width) {
      int left = x.count() - first;
      lanes = Math.min(maxLanes, left > LANES ? 2 * LANES : left > 1 ? LANES : 1);
      width = isStored ? lanes : x.count();
      int count = Math.min(width, x.count() - first);
      double[][] input = arrays(0, width / lanes, from.rows());
      from.toArrays(x.slice(first, count), lanes, input);
      to.fromArrays(factor, map.apply(input), lanes, y.slice(first, count));
    }
  }

  private double[][] arrays(int stage, int count, int rows) {
    int slot = 3 * stage + (lanes > LANES ? 2 : lanes > 1 ? 1 : 0);
    if (stages[slot].length < count) {
      stages[slot] = new double[count][rows * lanes];
    }
    return Arrays.copyOf(stages[slot], count);
  }

  private double[][] product(double[][] input) {
    double[][] x = input;
    for (int i = 0; i < operators.length; i++) {
      double[][] y = arrays(i + 1, x.length, operators[i].rows());
      if (!isStored) {
        operators[i].apply(x, y);
      } else if (operators[i] instanceof Centring centring) {
        System.arraycopy(x[0], 0, y[0], 0, x[0].length);
        centring.centre(y[0], lanes);
      } else {
        try (Multiplication product = ((TunedOperator) operators[i]).begin()) {
          product.of(x[0], y[0]).interleaved(lanes);
        }
      }
      x = y;
    }
    return x;
  }

  /** Runs t[k + 1] = 2 S t[k] - t[k - 1] from t[1] = S t[0], for S = (A - centre) / radius. */
  private double[][] recur(Chebyshev polynomial, double factor, double[][] input) {
    Passes passes = new Passes(from.threads());
    double[][][] terms = {input, arrays(operators.length + 1, 1, from.rows())};
    for (int k = 0; k < polynomial.degree(); k++) {
      double[] term = terms[k % 2][0];
      double[] next = terms[1 - k % 2][0];
      double[] product = product(terms[k % 2])[0];
      double weight = (k == 0 ? 1 : 2) / polynomial.radius();
      double centre = polynomial.centre();
      double[] before = k == 0 ? term : next;
      double share = k == 0 ? 0 : 1;
      passes.forEach(
          next.length,
          (start, end) -> {
            for (int i = start; i < end; i++) {
              next[i] = weight * (factor * product[i] - centre * term[i]) - share * before[i];
            }
          });
    }
    return terms[polynomial.degree() % 2];
  }
}
