package org.sparsetune.layout;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;

/** An element of an array. */
record Access(String array, List<Affine> subscripts) {
  Access with(Map<String, Affine> values) {
    return new Access(array, subscripts.stream().map(subscript -> subscript.with(values)).toList());
  }

  boolean uses(String variable) {
    return subscripts.stream().anyMatch(subscript -> subscript.coefficient(variable) != 0);
  }

  @Override
  public String toString() {
    return array + subscripts.stream().map(subscript -> "[" + subscript + "]").collect(joining());
  }
}
