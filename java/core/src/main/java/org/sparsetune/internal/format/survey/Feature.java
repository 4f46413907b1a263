package org.sparsetune.internal.format.survey;

import java.util.Locale;

/** One number about a matrix. Models and measurements store it under its label. */
public interface Feature {
  String name();

  default String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  double measure(Sample sample);
}
