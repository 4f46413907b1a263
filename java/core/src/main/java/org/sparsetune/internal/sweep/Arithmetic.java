package org.sparsetune.internal.sweep;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.runtime.Isa;

/**
 * Where sweeps run, and in which precision. In doubles they give the same bits everywhere.
 *
 * @param isa of the C kernel, or null for the Java one, which has only doubles
 */
public record Arithmetic(int threads, @Nullable Isa isa, Precision precision) {
  public Arithmetic {
    precision = isa == null ? Precision.DOUBLE : precision;
  }
}
