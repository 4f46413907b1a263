package org.sparsetune.internal.eigen;

import java.util.Arrays;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.Blocks;

/** Makes Davidson's first vectors, which must hold a fair part of every wanted eigenvector. */
final class StartVectors {
  /** The noise on each entry of a guess, over the tolerance. */
  private static final double NOISE = 100;

  private StartVectors() {}

  /**
   * Returns random vectors, with the guesses added to the first. Noise above the tolerance cannot
   * be removed without finding the lower eigenvectors that it holds. Where heavy rows raise the
   * floor of the residuals, the noise is as large as the guess.
   */
  static Block of(Problem problem, double[][] guesses, int count) {
    Blocks blocks = problem.blocks();
    Block start = blocks.allocate(count);
    problem.random().fill(start);
    double tolerance = problem.isBadlyScaled() ? 1 : Math.max(problem.tolerance(), Math.ulp(1.0));
    double noise = Math.max(Math.min(NOISE * tolerance, 1), Math.sqrt(tolerance / blocks.rows()));
    double[] norms = Arrays.stream(guesses).mapToDouble(new Vectors(1)::norm).toArray();
    double[] weights = problem.isBadlyScaled() ? weights(problem) : null;
    blocks.map(
        start,
        (j, first, entries, length) -> {
          for (int i = 0; i < length && weights != null; i++) {
            entries[i] *= weights[first + i];
          }
          for (int i = 0; i < length && j < guesses.length && norms[j] > 0; i++) {
            entries[i] = noise * entries[i] + guesses[j][first + i] / norms[j];
          }
          return 0;
        },
        start);
    return start;
  }

  /** Returns all unit vectors, which unlike random ones keep heavy rows apart from light ones. */
  static Block wholeSpace(Blocks blocks) {
    Block units = blocks.allocate(blocks.rows());
    blocks.write(
        units,
        (j, first, entries, length) -> {
          for (int i = 0; i < length; i++) {
            entries[i] = first + i == j ? 1 : 0;
          }
          return 0;
        });
    return units;
  }

  /**
   * Gives each row the same share of the mass, and shrinks the rows of penalties, whose rounding
   * would swamp the small values. Such a row holds next to nothing of a wanted vector: its diagonal
   * entry dwarfs both the rest of the row and the wanted values, which the lightest rows bound.
   */
  private static double[] weights(Problem problem) {
    ProbedMatrix a = problem.matrix();
    ProbedMatrix mass = problem.mass();
    double[] weights = new double[a.rowNorms.length];
    double[] ratios = new double[weights.length];
    Arrays.setAll(
        weights,
        i ->
            mass == null
                ? 1
                : Math.sqrt(mass.heaviest / Math.max(mass.rowNorms[i], mass.lightest)));
    Arrays.setAll(ratios, i -> Math.max(a.rowNorms[i], a.lightest) * weights[i] * weights[i]);
    double bound = Arrays.stream(ratios).sorted().toArray()[problem.wanted() - 1];
    a.dominantRows.stream().forEach(i -> weights[i] *= Math.min(1, bound / ratios[i]));
    return weights;
  }
}
