package org.sparsetune.internal.exec;

import java.util.Set;
import org.sparsetune.internal.dense.Precision;

/** A back end that can run here, for one precision. */
public interface Kernels {
  /** The kinds of back end, fastest first. */
  enum Kind {
    NATIVE,
    VECTOR,
    SCALAR
  }

  Kind kind();

  /** Returns the name of the instruction set, or of the vector width, that the kernels use. */
  String isa();

  /** Returns the precision of their arithmetic. */
  Precision precision();

  /** Returns the names of the tile kernels. */
  Set<String> names();

  /** Returns this back end's kernels for a precision, or those for doubles if it has no others. */
  Kernels in(Precision wanted);

  /** Returns an empty store for a matrix's tiles. */
  StoredTasks newStore(long nonzeros);
}
