package org.sparsetune.layout.internal.model;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.sparsetune.layout.internal.place.ArrayPlace;

/** A number of lines, or elements, split in two ways. */
final class Load {
  private final double[] byBank;
  private final Map<ArrayPlace, Double> byArray = new LinkedHashMap<>();

  Load(int banks) {
    byBank = new double[banks];
  }

  double[] byBank() {
    return byBank;
  }

  Map<ArrayPlace, Double> byArray() {
    return byArray;
  }

  double total() {
    return DoubleStream.of(byBank).sum();
  }

  double remote(int thread) {
    return total() - byBank[thread];
  }
}
