package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.sparsetune.Options;
import org.sparsetune.layout.Banks;
import org.sparsetune.layout.DataLayout;
import org.sparsetune.layout.Localisation;
import org.sparsetune.layout.Mesh;
import org.sparsetune.layout.Program;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "layout",
    description = "Compiles each loop program's C, and times its banked form beside the plain one.")
final class LayoutCommand implements Callable<Integer> {
  private static final int PROCESSES = 3;

  /** A program with more accesses in one outer iteration is not timed. */
  private static final long ACCESSES = 1L << 30;

  @Option(names = "--banks", paramLabel = "P", description = "Default: 16.")
  private int banks = 16;

  @Option(names = "--interleave", paramLabel = "BYTES", description = "Default: 64.")
  private int interleave = 64;

  @Option(
      names = "--doubles",
      split = ",",
      description = "About how large to make each program's arrays, by its parameter N.")
  private List<Long> sizes = List.of(1L << 18, 1L << 24);

  @Option(
      names = "--own-banks",
      description = "Make each thread keep to its bank, even where that is slower.")
  private boolean ownBanks;

  @Parameters(paramLabel = "FILE", arity = "1..*")
  private List<Path> files = List.of();

  @Override
  public Integer call() throws IOException, InterruptedException {
    System.out.println(
        "Speed over the plain form, at one thread and at all: already packed / with the packing");
    for (Path file : files) {
      StringBuilder line = new StringBuilder("%-16s".formatted(file.getFileName()));
      // A flattened array does not declare its rank.
      long rank =
          Math.round(Math.log(largestArray(file, 256) / largestArray(file, 128)) / Math.log(2));
      for (long size : sizes) {
        long side = Math.round(Math.pow((double) size, 1.0 / rank));
        line.append("  N = %-9s".formatted(side));
        Program program = Program.read(file, Map.of("N", side));
        Mesh one = Mesh.of(new Banks(1, Mesh.LINE_BYTES));
        long rounds = ACCESSES / one.simulate(DataLayout.plain(program, one.banks())).accesses();
        if (rounds == 0) {
          line.append("  too long  ");
        } else {
          time(
              DataLayout.banked(Localisation.of(program), new Banks(banks, interleave))
                  .toC("kernel"),
              Math.clamp(rounds / 8, 3, 2000),
              line);
        }
      }
      System.out.println(line);
    }
    return 0;
  }

  private static double largestArray(Path file, long side) throws IOException {
    return Program.read(file, Map.of("N", side)).arrays().values().stream()
        .mapToDouble(extents -> extents.stream().reduce(1L, Math::multiplyExact))
        .max()
        .orElseThrow();
  }

  private void time(String c, int rounds, StringBuilder line)
      throws IOException, InterruptedException {
    List<String> flags = new ArrayList<>(List.of("-O3", "-DSPARSETUNE_MAIN"));
    if (ownBanks) {
      flags.add("-DSPARSETUNE_OWN_BANKS=1");
    }
    try (CProgram program = CProgram.compile(flags, c)) {
      for (int threads : List.of(1, Options.defaults().threads())) {
        // Where the system puts a process's pages moves its times, so the median of several counts.
        double[] ratios = new double[PROCESSES];
        double[] withPacking = new double[PROCESSES];
        for (int k = 0; k < ratios.length; k++) {
          double[] seconds =
              program
                  .run(
                      List.of("OMP_NUM_THREADS=" + threads, "OMP_PROC_BIND=true"),
                      String.valueOf(rounds))
                  .lines()
                  .filter(printed -> printed.endsWith(" s"))
                  .mapToDouble(printed -> Double.parseDouble(printed.replaceAll(".*: | s$", "")))
                  .toArray();
          ratios[k] = seconds[0] / seconds[1];
          withPacking[k] = seconds[0] / seconds[2];
        }
        Arrays.sort(ratios);
        Arrays.sort(withPacking);
        line.append(
            String.format(
                Locale.ROOT, " %5.2f / %4.2f", ratios[PROCESSES / 2], withPacking[PROCESSES / 2]));
      }
    }
  }
}
