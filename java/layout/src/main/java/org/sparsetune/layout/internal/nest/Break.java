package org.sparsetune.layout.internal.nest;

import java.util.function.UnaryOperator;

/** Leaves the innermost loop. */
public record Break() implements Node {
  @Override
  public Break map(UnaryOperator<Access> accesses, UnaryOperator<Affine> numbers) {
    return this;
  }
}
