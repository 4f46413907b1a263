package org.sparsetune.layout.internal.nest;

import java.util.List;
import java.util.function.UnaryOperator;

/** An {@code if}. */
public record Branch(int line, Expr condition, List<Node> then, List<Node> otherwise)
    implements Node {
  /** Runs some nodes where an expression is not negative. */
  public static Branch ifNotNegative(int line, Affine value, List<Node> then) {
    Expr condition =
        new Expr.Apply(
            ">=",
            CType.INT,
            new Expr.Index(value, CType.LONG),
            new Expr.Index(Affine.of(0), CType.INT));
    return new Branch(line, condition, then, List.of());
  }

  @Override
  public List<List<Node>> bodies() {
    return List.of(then, otherwise);
  }

  @Override
  public Branch mapBodies(UnaryOperator<List<Node>> change) {
    return new Branch(line, condition, change.apply(then), change.apply(otherwise));
  }

  @Override
  public Branch map(UnaryOperator<Access> accesses, UnaryOperator<Affine> numbers) {
    return new Branch(line, condition.map(accesses, numbers), then, otherwise)
        .mapBodies(nodes -> Node.map(nodes, accesses, numbers));
  }
}
