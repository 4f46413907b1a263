package org.sparsetune.examples;

import java.util.stream.IntStream;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.solver.Solver;

/**
 * Shakes the free end of a clamped steel rod along its axis, and sweeps the frequency through the
 * first resonances. With structural damping, the amplitudes solve ((1 + iη) K - ω² M) u = f.
 */
public final class DampedRod {
  static final double LENGTH_METRES = 1;
  static final double KILOGRAMS_PER_METRE = 7850 * 1e-4;

  /** Young's modulus times the section's area. */
  static final double NEWTONS = 210e9 * 1e-4;

  /** The loss factor η. */
  static final double LOSS = 0.02;

  private DampedRod() {}

  /** Sums equal elements, in which the clamped node has a negative unknown. */
  private static CsrMatrix assemble(int elements, double diagonal, double coupling) {
    CsrMatrix.Builder sum = CsrMatrix.builder(elements, elements);
    for (int node = 0; node < elements; node++) {
      sum.addElement(
          new int[] {node - 1, node}, new double[] {diagonal, coupling, coupling, diagonal});
    }
    return sum.build();
  }

  /** Returns the end's complex amplitude at each frequency, in metres for a force of one newton. */
  static double[][] sweep(int elements, double[] hertz) {
    double h = LENGTH_METRES / elements;
    double[] force = new double[2 * elements]; // each real part before its imaginary part
    force[2 * elements - 2] = 1;
    double[][] amplitudes = new double[hertz.length][];
    try (CsrMatrix k = assemble(elements, NEWTONS / h, -NEWTONS / h);
        CsrMatrix m = assemble(elements, KILOGRAMS_PER_METRE * h / 3, KILOGRAMS_PER_METRE * h / 6);
        CsrMatrix damping = k.scaled(LOSS);
        ComplexMatrix atRest = ComplexMatrix.of(k, damping);
        Solver solver = Solver.auto(atRest)) {
      for (int step = 0; step < hertz.length; step++) {
        double omega = 2 * Math.PI * hertz[step];
        double[] u = new double[2 * elements];
        try (ComplexMatrix dynamic = atRest.plus(-omega * omega, 0, m)) {
          solver.update(dynamic).solve(force, u).orThrow(); // the pattern is analysed only once
        }
        amplitudes[step] = new double[] {u[2 * elements - 2], u[2 * elements - 1]};
      }
    }
    return amplitudes;
  }

  public static void main(String[] args) {
    // The resonances lie at the odd multiples of this frequency.
    double first = Math.sqrt(NEWTONS / KILOGRAMS_PER_METRE) / (4 * LENGTH_METRES);
    double[] hertz = IntStream.rangeClosed(0, 24).mapToDouble(i -> first * i / 4).toArray();
    double[][] amplitudes = sweep(2000, hertz);
    System.out.println("frequency   nanometres a newton   phase in degrees");
    for (int step = 0; step < hertz.length; step++) {
      double re = amplitudes[step][0];
      double im = amplitudes[step][1];
      System.out.printf(
          "%6.0f Hz %14.1f %14.0f%n",
          hertz[step], 1e9 * Math.hypot(re, im), Math.toDegrees(Math.atan2(im, re)));
    }
  }
}
