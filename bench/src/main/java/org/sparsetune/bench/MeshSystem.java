package org.sparsetune.bench;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.util.MathArrays;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.BreadthFirst;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.Solver;

/**
 * A system in a folder: NAME.npz, NAME_b.mtx, the solution NAME_x.mtx, and for a solid its nodes in
 * NAME_xyz.mtx.
 */
final class MeshSystem implements AutoCloseable {
  private static final String CUTHILL_MCKEE =
      """
      import sys, numpy as np, scipy.sparse as sp
      a = sp.csr_array(tuple(np.fromfile(f"{sys.argv[1]}/a{k}", t) for k, t in enumerate(("f8", "i4", "i4"))))
      side = int(sys.argv[2])
      nodes = sp.csgraph.reverse_cuthill_mckee(a[::side, ::side], symmetric_mode=True)
      print("\\n".join(map(str, np.add.outer(nodes * side, range(side)).flat)))
      """;

  final CsrMatrix matrix;
  final double[] b;
  final double[] solution;

  /** Three for each node, or none. */
  final double[] coordinates;

  MeshSystem(Path folder, String name) throws IOException {
    matrix = MatrixFiles.read(folder.resolve(name + ".npz"));
    b = MatrixFiles.readVector(folder.resolve(name + "_b.mtx"));
    solution = MatrixFiles.readVector(folder.resolve(name + "_x.mtx"));
    coordinates = coordinates(folder, name);
  }

  static double[] coordinates(Path folder, String name) throws IOException {
    Path nodes = folder.resolve(name + "_xyz.mtx");
    if (!Files.exists(nodes)) {
      return new double[0];
    }
    try (CsrMatrix table = MatrixFiles.readDense(nodes)) {
      return IntStream.range(0, 3 * table.rows())
          .mapToDouble(k -> table.get(k / 3, k % 3))
          .toArray();
    }
  }

  /** Assembly leaves the two triangles a rounding apart, which CG does not mind. */
  boolean isSymmetric() {
    return matrix.isSymmetric(1e-12);
  }

  Solver solver(Options options) {
    Solver solver = Solver.auto(matrix, options);
    return coordinates.length == 0 ? solver : solver.coordinates(3, coordinates);
  }

  /** Returns the 2-norm of the error over that of the solution. */
  double error(double[] x) {
    return MathArrays.distance(x, solution) / MathArrays.safeNorm(solution);
  }

  /** Writes the system for a rival. A careful user would renumber a mesh, so SciPy does that. */
  void write(RawFiles files, String python) throws IOException, InterruptedException {
    int[] order = IntStream.range(0, b.length).toArray();
    // Otherwise one process would get all the constraints of a saddle point.
    if (isScattered() || Arrays.stream(matrix.diagonal()).anyMatch(entry -> entry <= 0)) {
      files.write("a", new Problem(matrix));
      String side = coordinates.length > 0 ? "3" : "1";
      order =
          Processes.output(List.of(python, "-c", CUTHILL_MCKEE, files.folder.toString(), side))
              .lines()
              .mapToInt(Integer::parseInt)
              .toArray();
    }
    try (CsrMatrix renumbered = matrix.permuted(order)) {
      files.write("a", new Problem(renumbered));
    }
    for (Map.Entry<String, double[]> vector :
        Map.of("b", b, "x", solution, "xyz", coordinates).entrySet()) {
      double[] values = vector.getValue();
      files.write(
          vector.getKey(),
          MemorySegment.ofArray(
              Arrays.stream(order, 0, values.length).mapToDouble(i -> values[i]).toArray()));
    }
  }

  private boolean isScattered() {
    try (Csr stored = Insides.borrow(matrix)) {
      return BreadthFirst.isWorthwhile(stored);
    }
  }

  @Override
  public void close() {
    matrix.close();
  }
}
