import org.jspecify.annotations.NullMarked;

/** Matrices from files and from generators. */
@NullMarked
module org.sparsetune.io {
  requires transitive org.sparsetune;
  requires ch.randelshofer.fastdoubleparser;

  exports org.sparsetune.io;
}
