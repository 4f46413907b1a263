import org.jspecify.annotations.NullMarked;

/** Data layouts for banked memory, after Lu et al. (PACT 2009), and a model of what they save. */
@NullMarked
@SuppressWarnings("requires-automatic")
module org.sparsetune.layout {
  requires transitive org.sparsetune;
  requires ojalgo;
  requires org.antlr.antlr4.runtime;
  requires static org.jspecify;

  exports org.sparsetune.layout;
}
