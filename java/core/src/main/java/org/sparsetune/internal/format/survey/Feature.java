package org.sparsetune.internal.format.survey;

/** One number about a matrix. */
public interface Feature extends Symptom {
  double measure(Sample sample);
}
