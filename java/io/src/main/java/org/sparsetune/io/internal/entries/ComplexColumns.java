package org.sparsetune.io.internal.entries;

import java.util.AbstractList;
import java.util.List;

/** Complex vectors, each of which is joined from its two parts when it is asked for. */
public final class ComplexColumns extends AbstractList<double[]> {
  private final List<double[]> real;
  private final List<double[]> imaginary;

  /** With no imaginary parts, they are all 0. */
  public ComplexColumns(List<double[]> real, List<double[]> imaginary) {
    this.real = real;
    this.imaginary = imaginary;
  }

  @Override
  public double[] get(int column) {
    double[] re = real.get(column);
    double[] im = imaginary.isEmpty() ? new double[re.length] : imaginary.get(column);
    double[] both = new double[Math.multiplyExact(2, re.length)];
    for (int i = 0; i < re.length; i++) {
      both[2 * i] = re[i];
      both[2 * i + 1] = im[i];
    }
    return both;
  }

  @Override
  public int size() {
    return real.size();
  }
}
