package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.io.GraphFile;
import org.sparsetune.io.MatrixFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "read",
    description =
        "Times reading Matrix Market beside SciPy's mmread, and CSV edge lists beside pandas, each in a new process.")
final class ReadCommand implements Callable<Integer> {
  private static final int READS = 3;
  private static final String SCIPY =
      """
      import sys, time, pandas, scipy.io, scipy.sparse
      table = sys.argv[1].endswith(".csv")
      times = []
      for _ in range(%d):
          start = time.time()
          a = pandas.read_csv(sys.argv[1]) if table else scipy.io.mmread(sys.argv[1], spmatrix=False)
          read = time.time()
          if table:
              a = scipy.sparse.coo_array((a.index >= 0, (a.iloc[:, 0], a.iloc[:, 1])))
          a = a.tocsr()
          times.append((read - start, time.time() - start))
          del a
      print(times[0][0], min(t[0] for t in times), min(t[1] for t in times))
      """
          .formatted(READS);

  @Option(
      names = "--python",
      required = true,
      paramLabel = "PROGRAM",
      description = "A Python with SciPy and pandas.")
  private String python = "";

  @Option(names = "--rounds", description = "Processes for each contender; the best counts.")
  private int rounds = 3;

  @Parameters(paramLabel = "FILE", arity = "1..*")
  private List<String> files = List.of();

  /**
   * Prints the first read's seconds, the best read's, and the first one's peak memory over the CSR
   * size.
   */
  static final class Child {
    private Child() {}

    static void main(String[] args) throws IOException {
      double[] seconds = new double[READS];
      double peak = 0;
      for (int i = 0; i < READS; i++) {
        long start = System.nanoTime();
        CsrMatrix matrix =
            args[0].endsWith(".csv")
                ? GraphFile.read(
                        Path.of(args[0]),
                        GraphFile.HeaderRow.DETECT,
                        Options.defaults().threads(),
                        _ -> {})
                    .matrix()
                : MatrixFiles.read(Path.of(args[0]));
        seconds[i] = (System.nanoTime() - start) * 1e-9;
        peak =
            i > 0
                ? peak
                : Processes.status("VmHWM")
                    * 1024.0
                    / (12 * matrix.nonzeros() + 8L * matrix.rows());
      }
      System.out.println(
          seconds[0] + " " + Arrays.stream(seconds).min().orElseThrow() + " " + peak);
    }
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    System.out.println(
        "Seconds: in a new process, then once warm. The peers give triplets, and sparsetune CSR.");
    for (String file : files) {
      double[] ours = {Double.MAX_VALUE, Double.MAX_VALUE, Double.MAX_VALUE};
      double[] theirs = ours.clone();
      for (int round = 0; round < rounds; round++) {
        keepLeast(ours, Processes.output(Processes.java(List.of(), Child.class, file)));
        keepLeast(theirs, Processes.output(List.of(python, "-c", SCIPY, file)));
      }
      System.out.printf(
          Locale.ROOT,
          "%s: sparsetune %.2f, %.2f (peak %.2fx CSR); the peer %.2f, %.2f (%.2f with tocsr)%n",
          file,
          ours[0],
          ours[1],
          ours[2],
          theirs[0],
          theirs[1],
          theirs[2]);
    }
    return 0;
  }

  private static void keepLeast(double[] best, String printed) {
    String[] figures = printed.split(" ", -1);
    Arrays.setAll(best, i -> Math.min(best[i], Double.parseDouble(figures[i])));
  }
}
