package org.sparsetune.bench;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.util.MathArrays;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.MatrixFiles;

/**
 * A system with a known solution, and new values for it. They are those of D A D for a diagonal D
 * between 1 and 1.4, so the new system is as well conditioned as the first.
 */
final class ChangingSystem implements AutoCloseable {
  /** How many right-hand sides are solved at once. */
  static final int WIDTH = 10;

  final CsrMatrix matrix;
  final double[] b;
  final double[] solution;
  final double[] nextValues;
  final double[] nextB;
  final double[] nextSolution;

  /** A solution counts up to this relative error. */
  final double maxError;

  /** Reads a {@link MeshSystem}, or else NAME.mtx.gz, whose solution is then all ones. */
  ChangingSystem(Path folder, String name) throws IOException {
    boolean isMesh = Files.exists(folder.resolve(name + ".npz"));
    if (isMesh) {
      MeshSystem mesh = new MeshSystem(folder, name);
      matrix = mesh.matrix.inRowOrder();
      b = mesh.b;
      solution = mesh.solution;
      mesh.close();
    } else {
      try (CsrMatrix read = MatrixFiles.read(Manifest.file(folder, Map.of("name", name)))) {
        matrix = read.inRowOrder();
      }
      b = matrix.rowSums();
      solution = new double[b.length];
      Arrays.fill(solution, 1);
    }
    maxError = isMesh ? 1e-5 : 1e-3;
    double[] d = IntStream.range(0, b.length).mapToDouble(i -> 1 + i % 7 / 16.0).toArray();
    Problem arrays = new Problem(matrix);
    nextValues = arrays.values;
    for (int row = 0; row < b.length; row++) {
      for (int k = arrays.rowPtr[row]; k < arrays.rowPtr[row + 1]; k++) {
        nextValues[k] *= d[row] * d[arrays.colIdx[k]];
      }
    }
    nextB = MathArrays.ebeMultiply(b, d);
    nextSolution = MathArrays.ebeDivide(solution, d);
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
        Map.of("b", b, "x", solution, "next", nextValues, "next-b", wide, "next-x", nextSolution)
            .entrySet()) {
      files.write(array.getKey(), MemorySegment.ofArray(array.getValue()));
    }
  }

  @Override
  public void close() {
    matrix.close();
  }
}
