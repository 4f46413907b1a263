package org.sparsetune.internal.backend;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.CsrStorage;
import org.sparsetune.internal.memory.ValuePages;
import org.sparsetune.internal.threads.Passes;

/**
 * An encoding that holds, in place of each value, the position of that value in the matrix. New
 * values are poured through it, with no tuning.
 *
 * <p>Entries that the recipe stores once, because they are equal, name one position. New values fit
 * only if those entries are equal again.
 */
public final class Template {
  /** Added to a position, so that it is never zero, nor exactly a float. */
  private static final double MARK = 0x1p32 + 0.5;

  private static final int MOST_SHARED_VALUES = 1024;

  private final Executable encoding;
  private final CsrStorage pattern;
  private final int threads;
  private final boolean mirrored;

  /**
   * For each entry, the earlier one whose value it shares, or itself; or nothing if none shares.
   */
  private final int[] shared;

  public Template(CsrStorage matrix, Recipe recipe, Engine engine) {
    threads = recipe.threads();
    pattern = matrix.withValues(new ValuePages());
    int count = Math.toIntExact(matrix.nonzeros());
    mirrored = recipe.strategy().mirrored();
    if (mirrored) {
      shared = twins(matrix, threads);
    } else {
      shared = recipe.target().fewValues() ? firstOfEachValue(matrix) : new int[0];
    }
    double[] marks = new double[count];
    Arrays.setAll(marks, k -> MARK + k);
    spread(marks);
    encoding = new Executable(matrix.withValues(marks, threads), recipe, engine);
  }

  /**
   * Copies to entries that share a value the value of the one that is named. Of twins that is the
   * lower, which the encodings store, so that pouring reads the values in order.
   */
  private void spread(double[] values) {
    for (int k = 0; k < shared.length; k++) {
      values[mirrored ? shared[k] : k] = values[mirrored ? k : shared[k]];
    }
  }

  private static int[] twins(CsrStorage matrix, int threads) {
    int[] twins = new int[(int) matrix.nonzeros()];
    new Passes(threads)
        .run(
            matrix.rows(),
            (from, to) -> {
              for (int row = from; row < to; row++) {
                for (int k = (int) matrix.rowStart(row); k < matrix.rowStart(row + 1); k++) {
                  int column = matrix.column(k);
                  long twin =
                      column < row && row < matrix.cols()
                          ? matrix.find(/* row= */ column, /* column= */ row)
                          : -1;
                  twins[k] = twin >= 0 && matrix.value(twin) == matrix.value(k) ? (int) twin : k;
                }
              }
              return 0;
            });
    return twins;
  }

  private static int[] firstOfEachValue(CsrStorage matrix) {
    int[] first = new int[(int) matrix.nonzeros()];
    Map<Double, Integer> seen = new HashMap<>();
    for (int k = 0; k < first.length; k++) {
      Double value = matrix.value(k);
      first[k] = seen.getOrDefault(value, k);
      if (first[k] == k && seen.size() < MOST_SHARED_VALUES) {
        seen.put(value, k);
      }
    }
    return first;
  }

  /** Returns the value for a slot of the template. Padding stays, and a zero becomes positive. */
  static double pour(double mark, double[] values) {
    return mark > 0 ? values[(int) (long) mark] + 0.0 : mark;
  }

  static void drain(double[] marks, double[] stream, double[] values) {
    for (int slot = 0; slot < marks.length; slot++) {
      if (marks[slot] > 0) {
        values[(int) (long) marks[slot]] = stream[slot];
      }
    }
  }

  /**
   * Returns the matrix of an open encoding that {@link #fill} made. An update then need not copy
   * it.
   */
  public CsrStorage matrixOf(Executable filled) {
    double[] values = new double[(int) pattern.nonzeros()];
    encoding.drain(filled, values);
    spread(values);
    return pattern.withValues(values, threads);
  }

  /** Returns the matrix's pattern and order of entries, with ones for values. */
  public CsrStorage pattern() {
    return pattern;
  }

  /** Returns the encoding of new values, in the order of storage, or null if they do not fit. */
  public @Nullable Executable fill(double[] values) {
    double broken =
        new Passes(threads)
            .run(
                shared.length,
                (from, to) -> {
                  long differing = 0;
                  for (int k = from; k < to; k++) {
                    differing |=
                        Double.doubleToRawLongBits(values[k] + 0.0)
                            ^ Double.doubleToRawLongBits(values[shared[k]] + 0.0);
                  }
                  return differing == 0 ? 0 : 1;
                });
    return broken > 0 ? null : encoding.poured(values);
  }
}
