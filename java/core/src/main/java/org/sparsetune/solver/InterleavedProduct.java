package org.sparsetune.solver;

import java.util.Arrays;
import org.sparsetune.Plan;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.eigen.Block;
import org.sparsetune.internal.eigen.Blocks;
import org.sparsetune.internal.eigen.Chebyshev;
import org.sparsetune.internal.eigen.PolynomialOperator;

/** Multiplies blocks by some plans in turn, a few interleaved vectors at a time. */
final class InterleavedProduct implements PolynomialOperator {
  /** Fewer vectors cost nearly as much, and with more the vectors of a graph leave the cache. */
  private static final int LANES = 4;

  /** What orthogonalising a block costs for each row, in entries of a product. */
  private static final double ORTHOGONALISATION = 130;

  /** What a product costs for each row beside its entries. */
  private static final double ROW_WORK = 4;

  private final Blocks from;
  private final Blocks to;
  private final OrderedOperator[] plans;
  private final Passes passes;
  private final int lanes;
  private final double[] input;
  private final double[][] products;
  private double[] older = {};

  InterleavedProduct(Blocks from, Blocks to, OrderedOperator... plans) {
    this.from = from;
    this.to = to;
    this.plans = plans;
    passes = new Passes(plan(0).threads());
    int longest = Math.max(plan(0).rows(), plan(0).cols());
    lanes = Math.clamp((Integer.MAX_VALUE - 8) / Math.max(1, longest), 1, LANES);
    input = new double[lanes * from.rows()];
    products = new double[plans.length][];
    Arrays.setAll(products, i -> new double[lanes * plan(i).rows()]);
  }

  private Plan plan(int i) {
    return (Plan) plans[i].operator;
  }

  private double[] product(double[] x) {
    for (int i = 0; i < plans.length; i++) {
      plan(i).multiplyInterleaved(lanes, i == 0 ? x : products[i - 1], products[i]);
    }
    return products[plans.length - 1];
  }

  private interface Stage {
    double[] ofInput();
  }

  private void inGroups(Block x, Stage stage, double factor, Block y) {
    for (int first = 0; first < x.count(); first += lanes) {
      int count = Math.min(lanes, x.count() - first);
      from.toInterleaved(x.slice(first, count), plans[0].places, lanes, input);
      to.fromInterleaved(factor, stage.ofInput(), plans[0].places, lanes, y.slice(first, count));
    }
  }

  @Override
  public void multiply(double factor, Block x, Block y) {
    inGroups(x, () -> product(input), factor, y);
  }

  @Override
  public int usefulDegree() {
    double work =
        Arrays.stream(plans).mapToDouble(p -> p.nonzeros + ROW_WORK * p.operator.rows()).sum();
    return Math.max(0, (int) (ORTHOGONALISATION * from.rows() / work) - 1) | 1;
  }

  @Override
  public void multiply(Chebyshev polynomial, double factor, Block x, Block y) {
    older = older.length == input.length ? older : new double[input.length];
    inGroups(x, () -> recur(polynomial, factor), 1, y);
  }

  /** Runs t[k + 1] = 2 S t[k] - t[k - 1] from t[1] = S t[0], for S = (A - centre) / radius. */
  private double[] recur(Chebyshev polynomial, double factor) {
    double[][] terms = {input, older};
    for (int k = 0; k < polynomial.degree(); k++) {
      double[] term = terms[k % 2];
      double[] next = terms[1 - k % 2];
      double[] product = product(term);
      double weight = (k == 0 ? 1 : 2) / polynomial.radius();
      double centre = polynomial.centre();
      double[] before = k == 0 ? term : next;
      double share = k == 0 ? 0 : 1;
      passes.run(
          next.length,
          (start, end) -> {
            for (int i = start; i < end; i++) {
              next[i] = weight * (factor * product[i] - centre * term[i]) - share * before[i];
            }
            return 0;
          });
    }
    return terms[polynomial.degree() % 2];
  }
}
