package org.sparsetune.layout.internal.nest;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A typed expression without side effects. It is written back as C, so its arithmetic is C's. */
public sealed interface Expr {
  CType type();

  /** A constant, as the source spells it. */
  record Literal(String text, CType type) implements Expr {}

  /** A whole number that is affine in the loop variables. */
  record Index(Affine value, CType type) implements Expr {}

  record Read(Access access, CType type) implements Expr {}

  /** An operator, a cast such as {@code (float)}, or a function of math.h. */
  record Apply(String operator, List<Expr> operands, CType type) implements Expr {
    public static final String CHOICE = "?:";

    public Apply(String operator, CType type, Expr... operands) {
      this(operator, List.of(operands), type);
    }

    public Expr operand(int position) {
      return operands.get(position);
    }
  }

  default Expr map(UnaryOperator<Access> accesses, UnaryOperator<Affine> numbers) {
    return switch (this) {
      case Literal _ -> this;
      case Index(Affine value, CType type) -> new Index(numbers.apply(value), type);
      case Read(Access access, CType type) -> new Read(accesses.apply(access), type);
      case Apply(String operator, List<Expr> operands, CType type) -> {
        List<Expr> mapped = new ArrayList<>();
        for (Expr operand : operands) {
          mapped.add(operand.map(accesses, numbers));
        }
        yield new Apply(operator, List.copyOf(mapped), type);
      }
    };
  }

  default List<Access> reads() {
    return Access.visitedBy(visit -> map(visit, number -> number));
  }
}
