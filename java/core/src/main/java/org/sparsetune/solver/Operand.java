package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;

/**
 * A matrix, given either by its entries or as an operator.
 *
 * @param isOrdered whether its numbering is known to suit the cache
 */
record Operand(
    @Nullable CsrMatrix entries,
    @Nullable LinearOperator operator,
    int rows,
    int cols,
    boolean isOrdered) {
  static Operand of(CsrMatrix matrix) {
    return new Operand(requireNonNull(matrix, "matrix"), null, matrix.rows(), matrix.cols(), false);
  }

  static Operand of(LinearOperator operator) {
    return new Operand(
        null, requireNonNull(operator, "operator"), operator.rows(), operator.cols(), false);
  }

  /** Returns the default options, with a plan's own threads. */
  Options defaults() {
    Options all = Options.defaults();
    return operator == null
        ? all
        : operator.asPlan().map(p -> all.threads(p.threads())).orElse(all);
  }

  /** Returns the operator that blocks are multiplied by, for the caller to close. */
  OrderedOperator ordered(Options options) {
    try (CsrMatrix matrix = open()) {
      return matrix == null
          ? new OrderedOperator(requireNonNull(operator))
          : OrderedOperator.of(matrix, isOrdered, options);
    }
  }

  /** Returns the entries for the caller to close, or null if the operator hides them. */
  @Nullable CsrMatrix open() {
    return entries != null
        ? entries.inRowOrder()
        : requireNonNull(operator).asPlan().map(Plan::matrix).orElse(null);
  }
}
