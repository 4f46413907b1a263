package org.sparsetune.layout.internal.nest;

import java.util.function.UnaryOperator;

/** An assignment. */
public record Statement(int line, Access target, Expr value) implements Node {
  @Override
  public Statement map(UnaryOperator<Access> accesses, UnaryOperator<Affine> numbers) {
    return new Statement(line, accesses.apply(target), value.map(accesses, numbers));
  }
}
