package org.sparsetune.examples;

import java.util.Arrays;
import org.sparsetune.CsrMatrix;
import org.sparsetune.solver.Eigenpairs;
import org.sparsetune.solver.Eigensolver;

/**
 * Finds the natural frequencies of a steel bar that is clamped at one end, from K x = ω² M x. Each
 * node of its Euler-Bernoulli elements has a deflection and a slope.
 */
public final class VibratingBeam {
  static final double LENGTH_METRES = 1;
  private static final double SIDE_METRES = 0.01;

  /** Young's modulus times the section's second moment of area. */
  static final double RIGIDITY = 210e9 * Math.pow(SIDE_METRES, 4) / 12;

  static final double KILOGRAMS_PER_METRE = 7850 * SIDE_METRES * SIDE_METRES;

  private static final double[][] STIFFNESS = {
    {12, 6, -12, 6}, {6, 4, -6, 2}, {-12, -6, 12, -6}, {6, 2, -6, 4}
  };
  private static final double[][] MASS = {
    {156, 22, 54, -13}, {22, 4, 13, -3}, {54, 13, 156, -22}, {-13, -3, -22, 4}
  };

  private VibratingBeam() {}

  /** Sums the elements' matrices, in which the clamped node has negative unknowns. */
  private static CsrMatrix assemble(int elements, double factor, double[][] element) {
    double h = LENGTH_METRES / elements;
    double[] units = {1, h, 1, h};
    double[] matrix = new double[16];
    Arrays.setAll(matrix, k -> factor * element[k / 4][k % 4] * (units[k / 4] * units[k % 4]));

    CsrMatrix.Builder sum = CsrMatrix.builder(2 * elements, 2 * elements);
    for (int first = -2; first < 2 * elements - 2; first += 2) {
      sum.addElement(new int[] {first, first + 1, first + 2, first + 3}, matrix);
    }
    return sum.build();
  }

  static Eigenpairs modes(int elements, int count) {
    double h = LENGTH_METRES / elements;
    try (CsrMatrix k = assemble(elements, RIGIDITY / (h * h * h), STIFFNESS);
        CsrMatrix m = assemble(elements, KILOGRAMS_PER_METRE * h / 420, MASS)) {
      return Eigensolver.of(k).mass(m).smallest(count).orThrow();
    }
  }

  static double[] hertz(Eigenpairs modes) {
    return Arrays.stream(modes.values()).map(value -> Math.sqrt(value) / (2 * Math.PI)).toArray();
  }

  public static void main(String[] args) {
    int elements = 200;
    Eigenpairs modes = modes(elements, 5);
    double[] hertz = hertz(modes);
    System.out.println("frequency   deflection at each tenth of the length, over that of the tip");
    for (int mode = 0; mode < hertz.length; mode++) {
      double[] shape = modes.vectors()[mode];
      System.out.printf("%6.1f Hz ", hertz[mode]);
      for (int node = elements / 10; node <= elements; node += elements / 10) {
        System.out.printf("%6.2f", shape[2 * node - 2] / shape[2 * elements - 2]);
      }
      System.out.println();
    }
  }
}
