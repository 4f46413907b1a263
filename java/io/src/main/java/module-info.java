import org.jspecify.annotations.NullMarked;

/** Matrices from files and from generators. */
@NullMarked
module org.sparsetune.io {
  requires transitive org.sparsetune;
  requires ch.randelshofer.fastdoubleparser;
  requires org.apache.commons.compress;
  requires org.apache.commons.csv;
  requires org.apache.commons.io;
  requires org.tukaani.xz;
  requires static org.jspecify;

  exports org.sparsetune.io;
}
