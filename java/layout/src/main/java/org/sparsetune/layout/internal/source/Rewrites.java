package org.sparsetune.layout.internal.source;

import org.sparsetune.layout.internal.nest.Expr;

/** Sentences that follow a refusal, and say how to write the same thing in a way that is taken. */
final class Rewrites {
  static final String POINTER =
      ". To swap two arrays, write two steps in the time loop, from A to B and then from B to A, or"
          + " copy B to A in a loop. For a pointer to a row, use the array with both subscripts";

  private static final String WRAPPED =
      ". Move the % out of the subscript, as in i + 1 < N ? A[i + 1] : A[0], or give the ends"
          + " statements of their own";

  private static final String CLAMPED =
      ". Choose between elements and not between subscripts, as in i > 0 ? A[i - 1] : A[0], or"
          + " give the ends statements of their own";

  private static final String COMPUTED =
      ". If that wraps or clamps an index, choose between elements instead, as in"
          + " i > 0 ? A[i - 1] : A[0]";

  private Rewrites() {}

  /** Returns the advice for a subscript that is not affine, or nothing. */
  static String ofSubscript(Expr value) {
    if (uses(value, "%")) {
      return WRAPPED;
    }
    if (uses(value, Expr.Apply.CHOICE) || uses(value, "fmin") || uses(value, "fmax")) {
      return CLAMPED;
    }
    return value.reads().stream().anyMatch(read -> read.subscripts().isEmpty()) ? COMPUTED : "";
  }

  private static boolean uses(Expr value, String operator) {
    return value instanceof Expr.Apply apply
        && (apply.operator().equals(operator)
            || apply.operands().stream().anyMatch(operand -> uses(operand, operator)));
  }
}
