import org.jspecify.annotations.NullMarked;

/** Matrices from files and from generators. */
@NullMarked
@SuppressWarnings("requires-automatic") // the MAT-file library only names its module
module org.sparsetune.io {
  requires transitive org.sparsetune;
  requires ch.randelshofer.fastdoubleparser;
  requires org.apache.commons.compress;
  requires org.apache.commons.csv;
  requires org.apache.commons.io;
  requires org.tukaani.xz;
  requires us.hebi.matlab.mat.mfl.core;
  requires static org.jspecify;

  exports org.sparsetune.io;
}
