package org.sparsetune.layout.internal.schedule;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Branch;
import org.sparsetune.layout.internal.nest.CType;
import org.sparsetune.layout.internal.nest.Expr;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Statement;
import org.sparsetune.layout.internal.nest.Variable;

/** Recognises the reductions whose result is the same in any order: integer sums, and extremes. */
final class Reductions {
  private Reductions() {}

  /** Returns the operator, if all that a loop does with a scalar is to update it by that one. */
  static Optional<String> exact(Variable scalar, Loop loop) {
    if (!scalar.shape().isEmpty() || scalar.type() == CType.BOOL) {
      return Optional.empty();
    }
    Expr.Read self = new Expr.Read(new Access(scalar.name(), List.of(), ""), scalar.type());
    Set<Optional<String>> operators = new HashSet<>();
    collect(loop, self, operators);
    return operators.size() == 1 ? operators.iterator().next() : Optional.empty();
  }

  private static void collect(Node node, Expr.Read self, Set<Optional<String>> operators) {
    switch (node) {
      case Statement statement when statement.target().equals(self.access()) ->
          operators.add(operator(statement.value(), self));
      case Branch(int _, Expr condition, List<Node> then, List<Node> otherwise)
          when otherwise.isEmpty()
              && then.size() == 1
              && then.getFirst() instanceof Statement statement
              && statement.target().equals(self.access())
              && reads(condition, self) ->
          operators.add(extreme(condition, statement.value(), self, self));
      default -> {
        if ((node instanceof Statement statement && reads(statement.value(), self))
            || (node instanceof Branch branch && reads(branch.condition(), self))) {
          operators.add(Optional.empty());
        }
        node.bodies().forEach(body -> body.forEach(inner -> collect(inner, self, operators)));
      }
    }
  }

  private static boolean reads(Expr value, Expr.Read self) {
    return value.reads().contains(self.access());
  }

  private static boolean usesOnce(Expr.Apply apply, Expr.Read self) {
    return apply.operands().size() == 2
        && apply.operands().contains(self)
        && Collections.frequency(apply.reads(), self.access()) == 1;
  }

  private static Optional<String> operator(Expr value, Expr.Read self) {
    if (!(value instanceof Expr.Apply apply)) {
      return Optional.empty();
    }
    if (apply.operator().equals(Expr.Apply.CHOICE)) {
      return extreme(apply.operand(0), apply.operand(1), apply.operand(2), self);
    }
    if (!usesOnce(apply, self)) {
      return Optional.empty();
    }
    return switch (apply.operator()) {
      case "+", "&", "|", "^" ->
          Optional.of(apply.operator()).filter(_ -> apply.type().isInteger());
      case "fmax", "fmaxf", "fmin", "fminf" ->
          Optional.of(apply.operator().substring(1, 4)).filter(_ -> apply.type() == self.type());
      default -> Optional.empty();
    };
  }

  /** Matches {@code a > b ? a : b} and its mirror images. */
  private static Optional<String> extreme(
      Expr condition, Expr then, Expr otherwise, Expr.Read self) {
    if (!(condition instanceof Expr.Apply test)
        || !test.operator().matches("[<>]=?")
        || !usesOnce(test, self)
        || then.type() != otherwise.type()) {
      return Optional.empty();
    }
    boolean straight = test.operands().equals(List.of(then, otherwise));
    return straight || test.operands().equals(List.of(otherwise, then))
        ? Optional.of(test.operator().startsWith(">") == straight ? "max" : "min")
        : Optional.empty();
  }
}
