package org.sparsetune.layout.internal.nest;

import java.util.Set;

/**
 * How a parallel loop treats a variable, as in OpenMP.
 *
 * @param kind "private", "lastprivate", or a reduction's operator
 */
public record Clause(String kind, String variable) {
  public static final String PRIVATE = "private";
  public static final String LAST_PRIVATE = "lastprivate";
  public static final Set<String> REDUCTIONS =
      Set.of("+", "*", "min", "max", "&", "|", "^", "&&", "||");

  public boolean isReduction() {
    return REDUCTIONS.contains(kind);
  }
}
