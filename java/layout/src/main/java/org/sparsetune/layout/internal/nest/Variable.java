package org.sparsetune.layout.internal.nest;

import java.util.List;

/**
 * An array, or with no extents a scalar.
 *
 * @param extents as declared
 * @param shape the extents that accesses use, in which a flattened array has its rows back
 */
public record Variable(
    String name, CType type, List<Long> extents, List<Long> shape, Visibility visibility) {
  /** Who sees the variable, beside the loop nests. */
  public enum Visibility {
    /** The caller gives its value, and takes it back. */
    CALLER,
    /** The caller gives its value, and has declared it const. */
    CONSTANT,
    /** The caller has no use for it afterwards. */
    TEMPORARY,
    /** Nobody. */
    HIDDEN
  }

  public Variable with(String newName, Visibility newVisibility) {
    return new Variable(newName, type, extents, shape, newVisibility);
  }

  public long elements() {
    return extents.stream().reduce(1L, Math::multiplyExact);
  }

  public long bytes() {
    return elements() * type.bytes();
  }

  public boolean isArgument() {
    return visibility != Visibility.HIDDEN;
  }

  public boolean outlivesProgram() {
    return visibility == Visibility.CALLER || visibility == Visibility.CONSTANT;
  }
}
