package org.sparsetune.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.sparsetune.Assembler;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.Selector;
import org.sparsetune.solver.Solver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "assembly",
    description = "Times one step of a Newton loop, from the elements to the updated solver.")
final class AssemblyCommand implements Runnable {
  private static final int ROUNDS = 12;
  private static final int MULTIPLIES = 20;

  /** Each element lists corners of a cell. Bit d of a corner says that it is far along axis d. */
  private enum Mesh {
    TRIANGLES(2, 1, 700, new int[][] {{0, 1, 3}, {0, 3, 2}}),
    TETRAHEDRA(3, 1, 64, Mesh.tetrahedra()),
    SOLID_TETRAHEDRA(3, 3, 32, Mesh.tetrahedra()),
    SOLID_HEXAHEDRA(3, 3, 30, new int[][] {{0, 1, 2, 3, 4, 5, 6, 7}});

    private final int dimensions;
    private final int perNode;
    private final int side;

    @SuppressWarnings("ImmutableEnumChecker") // never changed
    private final int[][] corners;

    Mesh(int dimensions, int perNode, int side, int[][] corners) {
      this.dimensions = dimensions;
      this.perNode = perNode;
      this.side = side;
      this.corners = corners;
    }

    private static int[][] tetrahedra() {
      return new int[][] {
        {0, 1, 3, 7}, {0, 1, 5, 7}, {0, 2, 3, 7}, {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 4, 6, 7}
      };
    }

    int nodes() {
      return (int) Math.pow(side, dimensions);
    }

    int[][] elements(List<Integer> numbers) {
      List<int[]> elements = new ArrayList<>();
      int last = side - 1;
      for (int node = 0; node < nodes(); node++) {
        if (node % side == last || node / side % side == last || node / side / side == last) {
          continue;
        }
        for (int[] element : corners) {
          int[] unknowns = new int[element.length * perNode];
          for (int k = 0; k < unknowns.length; k++) {
            int corner = element[k / perNode];
            int other = node + corner % 2 + side * (corner / 2 % 2 + side * (corner / 4));
            unknowns[k] = perNode * numbers.get(other) + k % perNode;
          }
          elements.add(unknowns);
        }
      }
      return elements.toArray(int[][]::new);
    }
  }

  @Option(names = "--threads", paramLabel = "N", description = "Default: all.")
  private int threads = Options.defaults().threads();

  @Option(names = "--shuffled", description = "Number the nodes at random, and not along the grid.")
  private boolean shuffled;

  @Override
  public void run() {
    System.out.println(
        "mesh               nonzeros  ms: plain CSR  tuned  assemble  update  builder");
    for (Mesh mesh : Mesh.values()) {
      measure(mesh);
    }
  }

  private void measure(Mesh mesh) {
    List<Integer> numbers = new ArrayList<>(IntStream.range(0, mesh.nodes()).boxed().toList());
    if (shuffled) {
      Collections.shuffle(numbers, new Random(1));
    }
    int[][] elements = mesh.elements(numbers);
    int k = elements[0].length;
    double[] shape = new double[k * k];
    Arrays.setAll(shape, at -> at / k == at % k ? k : -1 / Math.sqrt(1 + at / k + at % k));
    Assembler.ElementSystem code =
        (element, matrix, vector) -> {
          double factor = 1 + 1e-6 * element;
          for (int at = 0; at < matrix.length; at++) {
            matrix[at] = factor * shape[at];
          }
          vector[0] = factor;
        };

    int n = mesh.nodes() * mesh.perNode;
    int[] fixed =
        IntStream.range(0, n / mesh.side)
            .map(i -> mesh.perNode * numbers.get(i / mesh.perNode) + i % mesh.perNode)
            .toArray();
    double[] held = new double[fixed.length];
    double[] b = new double[n];
    Options options = Options.defaults().threads(threads);
    double[] y = new double[n];
    double[] best = new double[4];
    Arrays.fill(best, Double.POSITIVE_INFINITY);
    try (Assembler assembler = Assembler.of(n, elements).threads(threads);
        CsrMatrix first = assembler.system(code, fixed, held, b);
        Plan plain = Plan.tune(first, options.selector(Selector.BASELINE));
        Plan tuned = Plan.tune(first, options);
        Solver solver = Solver.cg(tuned)) {
      for (int round = 0; round < ROUNDS; round++) {
        best[0] = Math.min(best[0], bestMultiply(tuned, b, y));
        best[1] = Math.min(best[1], seconds(() -> computeOnly(code, elements.length, k)));
        long start = System.nanoTime();
        try (CsrMatrix next = assembler.system(code, fixed, held, b)) {
          best[2] = Math.min(best[2], (System.nanoTime() - start) * 1e-9);
          best[3] = Math.min(best[3], seconds(() -> solver.update(next)));
        }
      }
      // OpenMP's workers spin for a while afterwards, so plain CSR comes last.
      double csr = bestMultiply(plain, b, y);

      double built =
          seconds(
              () -> {
                CsrMatrix.Builder builder = CsrMatrix.builder(n, n);
                Arrays.stream(elements).forEach(element -> builder.addElement(element, shape));
                try (CsrMatrix free = builder.finish(threads)) {
                  free.withBoundaryValues(fixed, held, b).close();
                }
              });
      System.out.printf(
          Locale.ROOT,
          "%-16s %,10d %14.2f %6.2f %9.1f %7.1f %8.0f%n",
          mesh.name().toLowerCase(Locale.ROOT).replace('_', ' '),
          first.nonzeros(),
          1e3 * csr,
          1e3 * best[0],
          1e3 * (best[2] - best[1]),
          1e3 * best[3],
          1e3 * built);
    }
  }

  private static double bestMultiply(Plan plan, double[] x, double[] y) {
    return IntStream.range(0, MULTIPLIES)
        .mapToDouble(_ -> seconds(() -> plan.multiply(x, y)))
        .min()
        .orElseThrow();
  }

  /** Runs the element code alone, on as many threads. */
  private void computeOnly(Assembler.ElementSystem code, int elements, int k) {
    IntStream.range(0, threads)
        .parallel()
        .forEach(
            thread -> {
              double[] matrix = new double[k * k];
              double[] vector = new double[k];
              for (int element = thread; element < elements; element += threads) {
                code.compute(element, matrix, vector);
              }
            });
  }

  private static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) * 1e-9;
  }
}
