import org.jspecify.annotations.NullMarked;

/** Betweenness centrality, and the benchmarks of random access. */
@NullMarked
module org.sparsetune.graph {
  requires transitive org.sparsetune;
  requires static org.jspecify;

  exports org.sparsetune.graph;
}
