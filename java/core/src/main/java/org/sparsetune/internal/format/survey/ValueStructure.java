package org.sparsetune.internal.format.survey;

import org.sparsetune.internal.format.tile.Correction;
import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;

/** What a sample shows of the values. These are hints: encoders check every entry they rely on. */
final class ValueStructure {
  private static final int FEW_VALUES = 8;
  private static final int SYMMETRY_PROBES = 8;
  private static final double MATCHING_TWINS = 0.95;

  private enum Twin {
    EQUAL,
    OPPOSITE,
    CORRECTED;

    boolean matches(double value, double twin) {
      return this == CORRECTED
          ? Correction.between(value, twin) != Correction.IMPOSSIBLE
          : twin == (this == EQUAL ? value : -value);
    }
  }

  private ValueStructure() {}

  static boolean hasFewValues(Sample sample) {
    if (sample.values().imaginary() != null) {
      return false; // dictionaries are real
    }
    CsrView matrix = sample.matrix().view();
    double[] seen = new double[FEW_VALUES];
    int count = 0;
    for (Entries stretch : sample.stretches()) {
      for (int r = 0; r < stretch.rows; r++) {
        long start = matrix.rowStart(stretch.row[r]);
        for (int k = 0; k < stretch.length(r); k++) {
          double value = matrix.value(start + k);
          int i = 0;
          while (i < count && seen[i] != value) {
            i++;
          }
          if (i == FEW_VALUES) {
            return false;
          }
          seen[i] = value;
          count = Math.max(count, i + 1);
        }
      }
    }
    return true;
  }

  static boolean looksSymmetric(Sample sample) {
    if (sample.matrix().rows() != sample.matrix().cols()) {
      return false;
    }
    Csr imaginary = sample.values().imaginary();
    return looksMirrored(sample, sample.matrix().view(), Twin.EQUAL)
        && (imaginary == null
            || looksMirrored(sample, imaginary.view(), Twin.EQUAL)
            || looksMirrored(sample, imaginary.view(), Twin.OPPOSITE));
  }

  static boolean looksNearlySymmetric(Sample sample) {
    return sample.matrix().rows() == sample.matrix().cols()
        && sample.values().imaginary() == null
        && looksMirrored(sample, sample.matrix().view(), Twin.CORRECTED);
  }

  private static boolean looksMirrored(Sample sample, CsrView matrix, Twin kind) {
    int probes = 0;
    int matches = 0;
    for (Entries stretch : sample.stretches()) {
      for (int r = 0; r < Math.min(stretch.rows, SYMMETRY_PROBES); r++) {
        if (stretch.length(r) > 0) {
          long k = matrix.rowStart(stretch.row[r]) + r % stretch.length(r);
          long twin = matrix.find(matrix.column(k), stretch.row[r]);
          matches +=
              twin == k || (twin >= 0 && kind.matches(matrix.value(k), matrix.value(twin))) ? 1 : 0;
          probes++;
        }
      }
    }
    return matches >= (kind == Twin.CORRECTED ? MATCHING_TWINS : 1) * probes;
  }
}
