package org.sparsetune.internal.tune;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.ComplexAlgebra;
import org.sparsetune.internal.algebra.Transpose;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.EncodedMatrix;
import org.sparsetune.internal.exec.ValueUpdater;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.ValueMap;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.runtime.Shared;

/**
 * The symbolic work that a plan shares with those made from it for new values. It is done when it
 * is first needed, and freed with the last of those plans.
 */
final class PlanFamily extends Shared {
  /** After new values broke a dictionary this often, one more is tried. The count then doubles. */
  private static final int MISSES_BEFORE_RETRY = 32;

  /** An encoding, and why it is so. */
  record Tuned(Selection selection, EncodedMatrix encoded) {}

  private record Known(Selection selection, ValueUpdater updater) {}

  private final Settings settings;
  private final String name;
  private volatile @Nullable Selection first;
  private @Nullable Known known;
  private int misses;
  private @Nullable Pattern transposedPattern;
  private @Nullable PlanFamily transposed;

  /** Takes what errors call the matrix. */
  PlanFamily(Settings settings, String name) {
    this.settings = settings;
    this.name = name;
  }

  Settings settings() {
    return settings;
  }

  /** Adds an owner and returns this family, or returns null if all its plans are closed. */
  @Nullable PlanFamily tryShare() {
    return tryAddOwner() ? this : null;
  }

  /** Tunes the family's first matrix. Later ones are copied if they fit, or else tuned too. */
  Tuned encode(AnyCsr matrix) {
    if (settings.precision() == Precision.FLOAT) {
      FloatRange.check(matrix.real(), name, settings.threads());
    }
    Selection earlier = first;
    if (earlier != null) {
      return update(matrix, earlier);
    }
    Selection selection = Selectors.select(matrix, settings);
    first = selection;
    return encode(matrix, selection, null);
  }

  private Tuned encode(AnyCsr matrix, Selection selection, @Nullable ValueMap map) {
    return new Tuned(
        selection, EncodedMatrix.encode(matrix, selection.recipe(), settings.kernels(), name, map));
  }

  private Tuned update(AnyCsr matrix, Selection earlier) {
    Known current = shareKnown();
    if (current != null) {
      try (ValueUpdater updater = current.updater()) {
        EncodedMatrix encoded = updater.encode(matrix);
        if (encoded != null) {
          return new Tuned(current.selection(), encoded);
        }
      }
      remember(null);
    }
    Selection selection = earlier.timed() ? earlier : Selectors.select(matrix, settings);
    if (!isWorthMapping(selection.recipe(), current != null)) {
      return encode(matrix, selection, null);
    }
    ValueMap map = new ValueMap(matrix.nonzeros());
    try {
      Tuned tuned = encode(matrix, selection, map);
      remember(new Known(selection, new ValueUpdater(tuned.encoded(), map)));
      return tuned;
    } catch (RuntimeException | Error e) {
      map.close();
      throw e;
    }
  }

  /** Values that broke one dictionary or symmetry, as a moving front does, will break the next. */
  private synchronized boolean isWorthMapping(Recipe recipe, boolean missed) {
    if (recipe.strategy().isInPlace()) {
      return false;
    }
    if (!(recipe.target().fewValues() || recipe.strategy().mirrored())
        || (misses == 0 && !missed)) {
      return true;
    }
    misses++;
    return misses >= MISSES_BEFORE_RETRY && Integer.bitCount(misses) == 1;
  }

  private synchronized @Nullable Known shareKnown() {
    return known == null ? null : new Known(known.selection(), known.updater().share());
  }

  private synchronized void remember(@Nullable Known latest) {
    if (known != null) {
      known.updater().close();
    }
    known = latest;
  }

  /** Returns the adjoint of one of the family's matrices, as a member of the transposes' family. */
  TunedMatrix transpose(AnyCsr matrix) {
    Pattern pattern;
    PlanFamily family;
    synchronized (this) {
      pattern = transposedPattern;
      if (transposed == null) {
        transposed = new PlanFamily(settings.unpinned(), "the transposed matrix");
      }
      family = transposed;
    }
    try (AnyCsr turned =
            matrix.mapParts(
                part ->
                    pattern == null
                        ? Transpose.of(part, settings.threads())
                        : Transpose.on(pattern, part, settings.threads()));
        AnyCsr adjoint =
            turned instanceof ComplexCsr complex
                ? ComplexAlgebra.conjugate(complex, settings.threads())
                : turned.share()) {
      synchronized (this) {
        transposedPattern =
            transposedPattern == null ? turned.real().pattern().share() : transposedPattern;
      }
      return new TunedMatrix(family, adjoint);
    }
  }

  @Override
  protected synchronized void free() {
    remember(null);
    if (transposedPattern != null) {
      transposedPattern.close();
    }
    if (transposed != null) {
      transposed.close();
    }
  }
}
