package org.sparsetune.layout.internal.nest;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An element of an array, or a scalar.
 *
 * @param text how the source spells it, for messages only
 */
public record Access(String array, List<Affine> subscripts, String text) {
  /** Returns the element that {@link Loop#overElements} is at. */
  public static Access everyElement(Variable array) {
    List<Affine> index =
        IntStream.range(0, array.shape().size()).mapToObj(d -> Affine.of(Names.index(d))).toList();
    return new Access(array.name(), index, array.name());
  }

  /** Returns the accesses that a mapping is asked about. */
  static List<Access> visitedBy(Consumer<UnaryOperator<Access>> mapping) {
    List<Access> visited = new ArrayList<>();
    mapping.accept(
        access -> {
          visited.add(access);
          return access;
        });
    return visited;
  }

  public Access with(Map<String, Affine> values) {
    return new Access(array, subscripts.stream().map(each -> each.with(values)).toList(), text);
  }

  public boolean uses(String variable) {
    return subscripts.stream().anyMatch(subscript -> subscript.uses(variable));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Access that
        && array.equals(that.array)
        && subscripts.equals(that.subscripts);
  }

  @Override
  public int hashCode() {
    return 31 * array.hashCode() + subscripts.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
