package org.sparsetune.internal.direct.front;

import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.factors.Planes;
import org.sparsetune.internal.direct.kernel.Trapezoid;

/** A copy of one column or row of a scaled front, whose squares cannot overflow. */
final class Line {
  final double[] values;
  private final int planes;
  private final int length;

  Line(int length, int planes) {
    this.length = length;
    this.planes = planes;
    values = new double[Trapezoid.stripEnd(length) * planes];
  }

  double re(int i) {
    return values[i * planes];
  }

  double im(int i) {
    return planes == 1 ? 0 : values[2 * i + 1];
  }

  double size(int i) {
    return planes == 1 ? Math.abs(values[i]) : Math.sqrt(square(i));
  }

  private double square(int i) {
    return values[2 * i] * values[2 * i] + values[2 * i + 1] * values[2 * i + 1];
  }

  /** Returns the largest size from some place on. */
  double largest(int from) {
    return largest(from, length);
  }

  private double largest(int from, int to) {
    if (planes == 1) {
      return Vectors.largest(values, from, to);
    }
    long largest = 0;
    for (int i = from; i < to; i++) {
      largest = Math.max(largest, Vectors.sizeBits(square(i)));
    }
    return Math.sqrt(Double.longBitsToDouble(largest));
  }

  /** Returns the place of the largest entry, or -1 if all are zero. */
  int largestAt(int from, int to) {
    double largest = largest(from, to);
    int at = from;
    while (at < to && size(at) != largest) {
      at++;
    }
    return at < to && largest > 0 ? at : -1;
  }

  void swap(int first, int second) {
    for (int plane = 0; plane < planes; plane++) {
      double kept = values[first * planes + plane];
      values[first * planes + plane] = values[second * planes + plane];
      values[second * planes + plane] = kept;
    }
  }

  /** Multiplies some entries by a number, whose imaginary part is 0 if they are real. */
  void multiply(int from, int to, double re, double im) {
    for (int i = from; i < to; i++) {
      if (planes == 1) {
        values[i] *= re;
      } else {
        Planes.multiply(values, 2 * i, 1, re, im);
      }
    }
  }
}
