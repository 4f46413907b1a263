package org.sparsetune.internal.direct.front;

import java.util.Arrays;

/** The rotations of one front, in one array, since each substitution reads them all. */
final class Rotations {
  private static final int NUMBERS = 5;

  private double[] numbers = new double[2 * NUMBERS];
  private int count;

  void add(Rotation rotation) {
    if (numbers.length == count * NUMBERS) {
      numbers = Arrays.copyOf(numbers, 2 * numbers.length);
    }
    double[] own = {
      rotation.pivot(), rotation.phaseRe(), rotation.phaseIm(), rotation.cosine(), rotation.sine()
    };
    System.arraycopy(own, 0, numbers, count++ * NUMBERS, NUMBERS);
  }

  int count() {
    return count;
  }

  Rotation get(int k) {
    int at = k * NUMBERS;
    return new Rotation(
        (int) numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3], numbers[at + 4]);
  }
}
