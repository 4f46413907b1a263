package org.sparsetune.bench;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.util.MathArrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.io.AnyMatrixFile;
import org.sparsetune.io.EdgeListOptions;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.DirectSolver;
import org.sparsetune.solver.Solver;

/**
 * A real or complex system with a known solution, and new values for it. They are those of D A D
 * for a diagonal D between 1 and 1.4, so the new system is as well conditioned as the first.
 */
final class ChangingSystem implements AutoCloseable {
  /** How many right-hand sides are solved at once. */
  static final int WIDTH = 10;

  /** The matrix, or the real part of a complex one. */
  final CsrMatrix matrix;

  final double[] b;
  final double[] solution;
  final double[] nextValues;
  final double[] nextB;
  final double[] nextSolution;

  /** Three for each node of a solid, or none. */
  final double[] coordinates;

  /** A solution counts up to this relative error. */
  final double maxError;

  private final @Nullable ComplexMatrix complex;
  private final double[] values;

  /** Reads the files of a {@link MeshSystem}, or else NAME.mtx.gz, whose solution is all ones. */
  ChangingSystem(Path folder, String name) throws IOException {
    boolean isMesh = Files.exists(folder.resolve(name + ".npz"));
    Path file =
        isMesh ? folder.resolve(name + ".npz") : Manifest.file(folder, Map.of("name", name));
    AnyMatrixFile read =
        MatrixFiles.loadAny(
            file, EdgeListOptions.defaults(), Options.defaults().threads(), _ -> {});
    try (CsrMatrix given =
        read instanceof MatrixFile real ? real.matrix() : read.asComplex().matrix().real()) {
      matrix = given.inRowOrder();
    }
    Problem arrays = new Problem(matrix);
    if (read instanceof MatrixFile) {
      values = arrays.values;
      complex = null;
    } else {
      try (ComplexMatrix given = read.asComplex().matrix();
          CsrMatrix imaginary = given.imaginary()) {
        values = new ComplexProblem(arrays, new Problem(imaginary)).values();
      }
      complex = ComplexMatrix.of(arrays.rows, arrays.cols, arrays.rowPtr, arrays.colIdx, values);
    }
    if (isMesh) {
      b = vector(folder.resolve(name + "_b.mtx"));
      solution = vector(folder.resolve(name + "_x.mtx"));
    } else {
      b = matrix.rowSums();
      solution = new double[b.length];
      Arrays.fill(solution, 1);
    }
    coordinates = MeshSystem.coordinates(folder, name);
    maxError = isMesh ? 1e-5 : 1e-3;
    int parts = parts();
    double[] d = IntStream.range(0, b.length).mapToDouble(i -> 1 + i / parts % 7 / 16.0).toArray();
    nextValues = values.clone();
    for (int row = 0; row < arrays.rows; row++) {
      for (int k = parts * arrays.rowPtr[row]; k < parts * arrays.rowPtr[row + 1]; k++) {
        nextValues[k] *= d[parts * row] * d[parts * arrays.colIdx[k / parts]];
      }
    }
    nextB = MathArrays.ebeMultiply(b, d);
    nextSolution = MathArrays.ebeDivide(solution, d);
  }

  private double[] vector(Path file) throws IOException {
    return complex == null ? MatrixFiles.readVector(file) : MatrixFiles.readComplexVector(file);
  }

  /** Returns how many doubles a value takes. */
  int parts() {
    return complex == null ? 1 : 2;
  }

  DirectSolver factorise(Options options) {
    return complex == null ? DirectSolver.of(matrix, options) : DirectSolver.of(complex, options);
  }

  Solver automatic(Options options) {
    Solver solver = complex == null ? Solver.auto(matrix, options) : Solver.auto(complex, options);
    return coordinates.length == 0 ? solver : solver.coordinates(3, coordinates);
  }

  static double error(double[] x, double[] exact) {
    return MathArrays.distance(x, exact) / MathArrays.safeNorm(exact);
  }

  /** The new right-hand side is written {@link #WIDTH} times. */
  void write(RawFiles files) throws IOException {
    files.write("a", new Problem(matrix));
    double[] wide = new double[WIDTH * b.length];
    Arrays.setAll(wide, k -> nextB[k % b.length]);
    for (Map.Entry<String, double[]> array :
        Map.of(
                "values",
                values,
                "b",
                b,
                "x",
                solution,
                "next",
                nextValues,
                "next-b",
                wide,
                "next-x",
                nextSolution)
            .entrySet()) {
      files.write(array.getKey(), MemorySegment.ofArray(array.getValue()));
    }
  }

  @Override
  public void close() {
    matrix.close();
    if (complex != null) {
      complex.close();
    }
  }
}
