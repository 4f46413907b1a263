package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.sparsetune.Options;
import org.sparsetune.internal.eigen.Blocks;
import org.sparsetune.internal.eigen.ProbedMatrix;
import org.sparsetune.internal.eigen.Problem;
import org.sparsetune.internal.eigen.RandomVectors;

/**
 * The settings that eigenvalues and singular values share.
 *
 * @param blockSize 0 leaves it to the search
 */
record SearchSettings(
    Options options,
    double tolerance,
    int maxIterations,
    long seed,
    SolveListener listener,
    int blockSize) {

  SearchSettings {
    requireNonNull(options, "options");
    requireNonNull(listener, "listener");
    if (!(tolerance >= 0 && tolerance < 1)) {
      throw new IllegalArgumentException(
          "the tolerance must be at least 0 and below 1, but is " + tolerance);
    }
    if (maxIterations < 0) {
      throw new IllegalArgumentException(
          "the iteration limit must be at least 0, but is " + maxIterations);
    }
  }

  SearchSettings(Options options) {
    this(options, 1e-8, 10_000, 0, (_, _) -> true, 0);
  }

  SearchSettings withTolerance(double relative) {
    return new SearchSettings(options, relative, maxIterations, seed, listener, blockSize);
  }

  SearchSettings withLimit(int limit) {
    return new SearchSettings(options, tolerance, limit, seed, listener, blockSize);
  }

  SearchSettings withBlockSize(int vectors) {
    if (vectors < 1) {
      throw new IllegalArgumentException("a block needs at least one vector, but has " + vectors);
    }
    return new SearchSettings(options, tolerance, maxIterations, seed, listener, vectors);
  }

  SearchSettings withSeed(long number) {
    return new SearchSettings(options, tolerance, maxIterations, number, listener, blockSize);
  }

  SearchSettings withListener(SolveListener progress) {
    return new SearchSettings(options, tolerance, maxIterations, seed, progress, blockSize);
  }

  Problem problem(
      Blocks blocks,
      ProbedMatrix matrix,
      @Nullable ProbedMatrix mass,
      int count,
      boolean isNormwise) {
    return new Problem(
        blocks, matrix, mass, count, tolerance, isNormwise, new RandomVectors(blocks, seed));
  }

  static void checkCount(int count, int rows, int cols) {
    if (count < 0 || count > Math.min(rows, cols)) {
      throw new IllegalArgumentException(
          "%d values were asked for, but a %d x %d matrix has %d"
              .formatted(count, rows, cols, Math.min(rows, cols)));
    }
  }
}
