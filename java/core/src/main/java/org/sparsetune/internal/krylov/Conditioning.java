package org.sparsetune.internal.krylov;

import org.jspecify.annotations.Nullable;

/**
 * What is known of how far a system's error can exceed its residual.
 *
 * @param gain the most that x was seen to move for each unit of residual
 * @param noiseGain the same for a residual of random signs, as far as the preconditioner shows it
 * @param guard a gain that the residual must be small enough for, but that is seldom reached
 * @param nullVector a vector that the matrix sends to rounding, if one was found
 * @param leftOver for a probe that did not end, the share of its error that remained
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Conditioning(
    Source source,
    Size gain,
    Size noiseGain,
    double guard,
    double @Nullable [] nullVector,
    double leftOver) {
  enum Source {
    /** Nothing rules out an error that the residual does not show. */
    NONE,
    /** The entries do, and they show that the matrix is not singular, or its one null vector. */
    ENTRIES,
    /** The entries do, apart from the directions in which the matrix may be singular. */
    FLOATING_ENTRIES,
    PROBE,
    /** The method could not solve the probe's system. */
    FAILED_PROBE,
    /** The probe's error ended in a direction that is neither null nor within reach of doubles. */
    LOST_IN_ROUNDING
  }

  static final Conditioning UNKNOWN = of(Source.NONE, Size.ZERO, 0);

  static Conditioning of(Source source, Size gain, double guard) {
    return new Conditioning(source, gain, Size.ZERO, guard, null, 0);
  }

  /** Returns that of a probe. */
  static Conditioning probed(
      Source source, Size gain, double @Nullable [] nullVector, double leftOver) {
    return new Conditioning(source, gain, Size.ZERO, 0, nullVector, leftOver);
  }

  Conditioning withNoiseGain(Size seen) {
    return new Conditioning(source, gain, seen, guard, nullVector, leftOver);
  }

  boolean isUnbounded() {
    return source == Source.FAILED_PROBE || source == Source.LOST_IN_ROUNDING;
  }
}
