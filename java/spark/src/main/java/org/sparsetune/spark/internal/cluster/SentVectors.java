package org.sparsetune.spark.internal.cluster;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/** Copies of some vectors, for a DataFrame that is computed later. Spark frees them with it. */
public final class SentVectors implements Serializable {
  private static final long serialVersionUID = 1;

  private final ArrayList<Broadcast<double[]>> sent = new ArrayList<>();

  public SentVectors(SparkContext spark, double[][] vectors, int length) {
    for (double[] vector : vectors) {
      if (vector.length != length) {
        throw new IllegalArgumentException(
            "the vector has %d entries, but needs %d".formatted(vector.length, length));
      }
      sent.add(JavaSparkContext.fromSparkContext(spark).broadcast(vector.clone()));
    }
  }

  /** Returns a number for each vector. */
  public double[] map(ToDoubleFunction<double[]> function) {
    double[] numbers = new double[sent.size()];
    Arrays.setAll(numbers, v -> function.applyAsDouble(sent.get(v).value()));
    return numbers;
  }

  public double[] entries(int index) {
    return map(vector -> vector[index]);
  }
}
