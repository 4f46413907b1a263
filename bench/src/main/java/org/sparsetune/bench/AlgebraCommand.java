package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Hardware;
import org.sparsetune.Options;
import org.sparsetune.RepeatedProduct;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "algebra",
    description = "Times products beside MKL's, and transposes and sums beside SciPy's.")
final class AlgebraCommand implements Callable<Integer> {
  private static final List<String> OPERATIONS =
      List.of("A A", "P'AP", "transpose", "A + A", "A + B", "of");
  private static final long LEAST_NANOS = 100_000_000;
  private static final int ROUNDS = 2;

  /** A square with more terms than this would fill the memory. */
  private static final long MOST_TERMS = 700_000_000;

  private static final String SCIPY =
      """
      import sys, timeit, numpy as np, scipy.sparse as sp
      def read(name):
          parts = [np.fromfile(f"{sys.argv[1]}/{name}{k}", t) for k, t in enumerate(("f8", "i4", "i4"))]
          return sp.csr_array(tuple(parts), shape=(len(parts[2]) - 1,) * 2)
      a, same, b = read("a"), read("a"), read("b")
      for action in (lambda: a.T.tocsr(), lambda: a + same, lambda: a + b):
          print(min(timeit.repeat(action, number=1, repeat=3 if a.nnz > 1e6 else 30)))
      """;

  @Mixin private Suites suites = new Suites();

  @Option(
      names = "--mkl",
      required = true,
      paramLabel = "FILE",
      description = "The path of libmkl_rt.so.")
  private Path mklPath = Path.of("");

  @Option(
      names = "--python",
      required = true,
      paramLabel = "PROGRAM",
      description = "A Python with SciPy.")
  private String python = "";

  @Override
  public Integer call() throws IOException, InterruptedException {
    Mkl mkl = new Mkl(new Library(mklPath));
    System.out.println("# " + Hardware.current());
    System.out.println(
        "# The peer's time over ours: MKL, MKL, SciPy three times, and copying arrays.");
    print("matrix", OPERATIONS.stream());
    Map<String, List<double[]>> bySuite = new TreeMap<>();
    for (Suites.Member member : suites.members(false)) {
      try (CsrMatrix matrix = member.load()) {
        Problem a = new Problem(matrix);
        long terms =
            Arrays.stream(a.colIdx).mapToLong(j -> j < a.rows ? matrix.rowLength(j) : 0).sum();
        if (a.rows == a.cols && terms <= MOST_TERMS) {

          double[] ratios = race(a, mkl);
          bySuite.computeIfAbsent(member.suite(), _ -> new ArrayList<>()).add(ratios);
          print(member.name(), ratios);
        }
      }
    }
    bySuite.forEach(
        (suite, lines) -> {
          print(suite + ", geo. mean", summary(lines, StatUtils::geometricMean));
          print(suite + ", worst", summary(lines, StatUtils::min));
        });
    return 0;
  }

  private static double[] summary(List<double[]> lines, ToDoubleFunction<double[]> statistic) {
    return IntStream.range(0, OPERATIONS.size())
        .mapToDouble(
            k -> statistic.applyAsDouble(lines.stream().mapToDouble(line -> line[k]).toArray()))
        .toArray();
  }

  private static void print(String name, double[] ratios) {
    print(name, Arrays.stream(ratios).mapToObj(r -> String.format(Locale.ROOT, "%.2f", r)));
  }

  private static void print(String name, Stream<String> cells) {
    System.out.printf(
        "%-26s%s%n", name, cells.map("%10s"::formatted).collect(Collectors.joining()));
  }

  private double[] race(Problem a, Mkl mkl) throws IOException, InterruptedException {
    try (CsrMatrix p = prolongator(a);
        CsrMatrix same = copy(a);
        CsrMatrix b = shifted(a);
        MklProducts peer = new MklProducts(mkl, a, new Problem(p), Options.defaults().threads())) {
      double[] scipy = scipy(a, new Problem(b));
      return new double[] {
        ratio(peer::square, () -> entries(a.matrix.times(a.matrix))),
        ratio(peer::galerkin, () -> galerkin(a.matrix, p)),
        scipy[0] / time(() -> entries(a.matrix.transpose())).seconds(),
        scipy[1] / time(() -> entries(a.matrix.plus(1, same))).seconds(),
        scipy[2] / time(() -> entries(a.matrix.plus(1, b))).seconds(),
        ratio(() -> cloneArrays(a), () -> entries(copy(a)))
      };
    }
  }

  private static CsrMatrix copy(Problem a) {
    return CsrMatrix.of(a.rows, a.cols, a.rowPtr, a.colIdx, a.values);
  }

  private volatile Object[] clones = {};

  private long cloneArrays(Problem a) {
    clones = new Object[] {a.rowPtr.clone(), a.colIdx.clone(), a.values.clone()};
    return ((double[]) clones[2]).length;
  }

  private static long galerkin(CsrMatrix a, CsrMatrix p) {
    try (RepeatedProduct product = RepeatedProduct.galerkin()) {
      return entries(product.of(a, p));
    }
  }

  private static long entries(CsrMatrix result) {
    result.close();
    return result.nonzeros();
  }

  private static double ratio(LongSupplier peer, LongSupplier ours) {
    Timing theirs = time(peer);
    Timing own = time(ours);
    if (theirs.entries() != own.entries()) {
      throw new IllegalStateException("the results have different numbers of entries");
    }
    return theirs.seconds() / own.seconds();
  }

  private record Timing(double seconds, long entries) {}

  /** Returns the best of some runs. An action returns the number of entries in its result. */
  private static Timing time(LongSupplier action) {
    AtomicLong entries = new AtomicLong();
    Runnable run = () -> entries.set(action.getAsLong());
    Jit.settle(List.of(run));
    double best = Double.POSITIVE_INFINITY;
    long start = System.nanoTime();
    for (int round = 0; round < ROUNDS || System.nanoTime() - start < LEAST_NANOS; round++) {
      long before = System.nanoTime();
      run.run();
      best = Math.min(best, (System.nanoTime() - before) * 1e-9);
    }
    return new Timing(best, entries.get());
  }

  /** Returns the prolongator of smoothed aggregation: A times a greedy choice of aggregates. */
  private static CsrMatrix prolongator(Problem a) {
    int[] aggregate = new int[a.rows];
    Arrays.fill(aggregate, -1);
    int count = 0;
    for (int row = 0; row < a.rows; row++) {
      if (aggregate[row] < 0) {
        aggregate[row] = count++;
        for (int k = a.rowPtr[row]; k < a.rowPtr[row + 1]; k++) {
          aggregate[a.colIdx[k]] =
              aggregate[a.colIdx[k]] < 0 ? aggregate[row] : aggregate[a.colIdx[k]];
        }
      }
    }
    int[] columns = Arrays.stream(a.colIdx).map(j -> aggregate[j]).toArray();
    return CsrMatrix.of(a.rows, count, a.rowPtr, columns, a.values);
  }

  /** Returns a matrix of another pattern, whose columns are one further to the right. */
  private static CsrMatrix shifted(Problem a) {
    int[] columns = Arrays.stream(a.colIdx).map(j -> (j + 1) % a.cols).toArray();
    return CsrMatrix.of(a.rows, a.cols, a.rowPtr, columns, a.values);
  }

  private double[] scipy(Problem a, Problem b) throws IOException, InterruptedException {
    try (RawFiles files = new RawFiles()) {
      files.write("a", a);
      files.write("b", b);
      return Processes.output(List.of(python, "-c", SCIPY, files.folder.toString()))
          .lines()
          .mapToDouble(Double::parseDouble)
          .toArray();
    }
  }
}
