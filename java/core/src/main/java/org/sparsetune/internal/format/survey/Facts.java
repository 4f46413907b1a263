package org.sparsetune.internal.format.survey;

/** A matrix's features, from a {@link Sample} of it or from stored measurements. */
@FunctionalInterface
public interface Facts {
  double get(Feature feature);
}
