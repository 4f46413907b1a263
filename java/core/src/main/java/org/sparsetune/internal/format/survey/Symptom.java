package org.sparsetune.internal.format.survey;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** A number that can point to a bottleneck. Models and measurements store it under its label. */
public interface Symptom {
  String name();

  default String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns a clause for users, in which %s stands for the value, or %s%% for it in percent. */
  default String wording() {
    return label().replace('_', ' ') + " is %s";
  }

  default String describe(double value) {
    double shown = wording().contains("%%") ? Math.rint(100 * value) : value;
    BigDecimal rounded = new BigDecimal(shown, new MathContext(3)).stripTrailingZeros();
    return wording().formatted(rounded.toPlainString());
  }
}
