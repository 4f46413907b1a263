package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.sparsetune.Options;
import org.sparsetune.layout.Banks;
import org.sparsetune.layout.DataLayout;
import org.sparsetune.layout.Localisation;
import org.sparsetune.layout.Program;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "layout",
    description = "Compiles each loop program's C, and times its banked form beside the plain one.")
final class LayoutCommand implements Callable<Integer> {
  @Option(names = "--banks", paramLabel = "P", description = "Default: 16.")
  private int banks = 16;

  @Option(names = "--interleave", paramLabel = "BYTES", description = "Default: 64.")
  private int interleave = 64;

  @Option(
      names = "--doubles",
      split = ",",
      description = "About how large to make each program's arrays, by its parameter N.")
  private List<Long> sizes = List.of(1L << 18, 1L << 24);

  @Parameters(paramLabel = "FILE", arity = "1..*")
  private List<Path> files = List.of();

  @Override
  public Integer call() throws IOException, InterruptedException {
    System.out.println("How many times as fast the banked form is, at one thread and at all:");
    for (Path file : files) {
      StringBuilder line = new StringBuilder("%-16s".formatted(file.getFileName()));
      int rank =
          Program.read(file, Map.of()).arrays().values().stream()
              .mapToInt(List::size)
              .max()
              .orElseThrow();
      for (long size : sizes) {
        long side = Math.round(Math.pow((double) size, 1.0 / rank));
        line.append("  N = %-9s".formatted(side));
        Program program = Program.read(file, Map.of("N", side));
        time(
            DataLayout.banked(Localisation.of(program), new Banks(banks, interleave)).toC("kernel"),
            Math.clamp((1L << 26) / size, 5, 5000),
            line);
      }
      System.out.println(line);
    }
    return 0;
  }

  private static void time(String c, int rounds, StringBuilder line)
      throws IOException, InterruptedException {
    Path source = Files.writeString(Files.createTempFile("kernel", ".c"), c);
    Path program = Files.createTempFile("kernel", "");
    try {
      Processes.output(
          List.of(
              "cc",
              "-O3",
              "-march=native",
              "-fopenmp",
              "-ffp-contract=off",
              "-DSPARSETUNE_MAIN",
              source.toString(),
              "-o",
              program.toString(),
              "-lm"));
      for (int threads : List.of(1, Options.defaults().threads())) {
        String[] seconds =
            Processes.output(
                    List.of(
                        "env",
                        "OMP_NUM_THREADS=" + threads,
                        program.toString(),
                        String.valueOf(rounds)))
                .split(" ", -1);
        line.append(
            String.format(
                Locale.ROOT,
                " %5.2f",
                Double.parseDouble(seconds[0]) / Double.parseDouble(seconds[1])));
      }
    } finally {
      Files.delete(source);
      Files.deleteIfExists(program);
    }
  }
}
