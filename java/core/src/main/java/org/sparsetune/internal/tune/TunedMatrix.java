package org.sparsetune.internal.tune;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.exec.EncodedMatrix;
import org.sparsetune.internal.matrix.AnyCsr;

/** What is behind a plan of any precision: an encoding, its reasons, and its transpose. */
public final class TunedMatrix implements AutoCloseable {
  private final Settings settings;
  private final Selection selection;
  private final EncodedMatrix encoded;
  private final long nonzeros;

  // Both are null once this is closed. They are set under this object's lock.
  private volatile @Nullable PlanFamily family;
  private volatile @Nullable TunedMatrix transposed;

  /** Encodes a matrix as a member of a family, which the caller owns. It shares both. */
  TunedMatrix(PlanFamily family, AnyCsr matrix) {
    PlanFamily.Tuned tuned = family.encode(matrix);
    this.family = family.tryShare();
    settings = family.settings();
    selection = tuned.selection();
    encoded = tuned.encoded();
    nonzeros = matrix.nonzeros();
  }

  /** Tunes a matrix, which it shares. */
  public static TunedMatrix tune(AnyCsr matrix, Settings settings) {
    try (PlanFamily family = new PlanFamily(settings, "the matrix")) {
      return new TunedMatrix(family, matrix);
    }
  }

  public Settings settings() {
    return settings;
  }

  public Selection selection() {
    return selection;
  }

  public EncodedMatrix encoded() {
    return encoded;
  }

  public long nonzeros() {
    return nonzeros;
  }

  private PlanFamily shareFamily() {
    PlanFamily own = family;
    PlanFamily shared = own == null ? null : own.tryShare();
    if (shared == null) {
      throw new IllegalStateException("the plan is closed");
    }
    return shared;
  }

  /**
   * Returns a new member of this one's family for a matrix on its pattern. The caller closes it.
   */
  public TunedMatrix withMatrix(AnyCsr next) {
    try (PlanFamily own = shareFamily()) {
      return new TunedMatrix(own, next);
    }
  }

  /** Returns the same for values in the order in which its entries were given. */
  public TunedMatrix withValues(double[] values) {
    try (AnyCsr matrix = encoded.shareValues();
        AnyCsr updated = matrix.withValues(values, settings.threads())) {
      return withMatrix(updated);
    }
  }

  /**
   * Returns the transpose, conjugated if it is complex, which is closed with this. If it is closed
   * sooner, it is made again.
   */
  public TunedMatrix transposed() {
    TunedMatrix made = transposed;
    return made != null && !made.encoded.isClosed() ? made : transpose();
  }

  private synchronized TunedMatrix transpose() {
    if (transposed == null || transposed.encoded.isClosed()) {
      try (PlanFamily own = shareFamily();
          AnyCsr matrix = encoded.shareValues()) {
        transposed = own.transpose(matrix);
      }
    }
    return transposed;
  }

  /** Waits for multiplies under way, and frees all that no other plan shares. */
  @Override
  public void close() {
    PlanFamily own;
    TunedMatrix other;
    synchronized (this) {
      own = family;
      other = transposed;
      family = null;
      transposed = null;
    }
    encoded.close();
    if (other != null) {
      other.close();
    }
    if (own != null) {
      own.close();
    }
  }
}
