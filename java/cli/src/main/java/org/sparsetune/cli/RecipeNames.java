package org.sparsetune.cli;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says in plain words what the name of a recipe stands for. */
final class RecipeNames {
  /** A name is made of these words. Those that are missing add nothing to the others. */
  private static final Map<String, String> WORDS =
      Map.ofEntries(
          Map.entry("baseline", "plain CSR, with an equal share of the entries for each thread"),
          Map.entry("place", "plain CSR on the matrix's own arrays, with no encoding"),
          Map.entry("prefetch", "CSR that prefetches x"),
          Map.entry("deltas", "CSR with each column stored as a short difference"),
          Map.entry("dynamic", "CSR whose threads take small runs of rows as they come free"),
          Map.entry("guided", "CSR whose threads take ever smaller runs of rows"),
          Map.entry("auto", "CSR whose rows OpenMP shares out as it likes"),
          Map.entry("unrolled", "CSR with SIMD along each row"),
          Map.entry("direct", "eight rows at a time with SIMD, reading x where it lies"),
          Map.entry("fine", "in small tasks that the threads can balance"),
          Map.entry("alone", "on one thread"),
          Map.entry("order", "with each row summed from left to right"),
          Map.entry("renumbered", "renumbered for the cache"),
          Map.entry("mirrored", "each symmetric pair stored once"),
          Map.entry("blocks", "one index for each small dense block"),
          Map.entry("diagonals", "stored by diagonals"),
          Map.entry("phase", "x is first copied to where each group of rows will read it"));

  private RecipeNames() {}

  static String explain(String name) {
    return Stream.of(name.split(" ", -1))
        .flatMap(word -> Stream.ofNullable(WORDS.get(word)))
        .collect(Collectors.joining("; "));
  }
}
