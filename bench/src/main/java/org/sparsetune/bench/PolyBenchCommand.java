package org.sparsetune.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.sparsetune.layout.Banks;
import org.sparsetune.layout.DataLayout;
import org.sparsetune.layout.Localisation;
import org.sparsetune.layout.Mesh;
import org.sparsetune.layout.Prediction;
import org.sparsetune.layout.Program;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "polybench",
    description =
        "Lays out each kernel of PolyBench/C 4.2, and checks it against GCC's build of the original.")
final class PolyBenchCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "FOLDER", description = "Where PolyBench/C is unpacked.")
  private Path folder = Path.of("");

  @Parameters(index = "1..*", paramLabel = "KERNEL", description = "Such as gemm (default: all).")
  private List<String> names = List.of();

  @Option(names = "--banks", paramLabel = "P", description = "Default: 16.")
  private int banks = 16;

  @Option(names = "--copies", paramLabel = "BYTES", description = "As for sparsetune layout.")
  private long copyLimit = DataLayout.MOST_COPIED_BYTES;

  @Option(
      names = "--check",
      paramLabel = "SIZE",
      description =
          "The size at which results are compared: MINI, SMALL, MEDIUM (default), LARGE or NONE.")
  private String checkedSize = "MEDIUM";

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Path> kernels =
        Files.readAllLines(utilities().resolve("benchmark_list")).stream()
            .map(folder::resolve)
            .filter(file -> names.isEmpty() || names.contains(nameOf(file)))
            .toList();
    if (kernels.isEmpty()) {
      throw new IllegalArgumentException(folder + " has no kernel among " + names);
    }
    System.out.printf(
        "%-16s%8s%15s%15s%11s%10s  %s%n",
        "kernel",
        "seconds",
        "remote before",
        "remote after",
        "copied MB",
        "modelled",
        "against GCC");
    Mesh mesh = Mesh.of(new Banks(banks, Mesh.LINE_BYTES));
    int halved = 0;
    int wrong = 0;
    for (Path kernel : kernels) {
      long start = System.nanoTime();
      Program program = Program.read(kernel, Map.of(), List.of(utilities()));
      DataLayout plain = DataLayout.plain(program, mesh.banks());
      DataLayout banked = layOut(program);
      long before = mesh.simulate(plain).remoteLines();
      long after = mesh.simulate(banked).remoteLines();
      double speedUp = new Prediction(banks, mesh.cycles(plain), mesh.cycles(banked)).speedUp();
      double seconds = (System.nanoTime() - start) * 1e-9;
      boolean checks = !checkedSize.equals("NONE");
      boolean differs = checks && !agrees(kernel);
      halved += 2 * after <= before ? 1 : 0;
      wrong += differs ? 1 : 0;
      System.out.printf(
          Locale.ROOT,
          "%-16s%8.1f%,15d%,15d%11.0f%10.2f  %s%n",
          nameOf(kernel),
          seconds,
          before,
          after,
          banked.copiedBytes() / 1e6,
          speedUp,
          differs ? "DIFFERENT" : checks ? "same bits" : "not checked");
    }
    System.out.printf(
        "%d of %d lose half their remote lines, and %d differ.%n", halved, kernels.size(), wrong);
    return wrong == 0 ? 0 : 1;
  }

  private Path utilities() {
    return folder.resolve("utilities");
  }

  private static String nameOf(Path kernel) {
    return kernel.toFile().getName().replace(".c", "");
  }

  private DataLayout layOut(Program program) {
    return DataLayout.banked(
        Localisation.of(program), new Banks(banks, Mesh.LINE_BYTES), copyLimit);
  }

  /**
   * Compares what the original prints, in hexadecimal, with what it prints once its region calls
   * the generated code: the plain form, and the banked one with and without a thread for each bank.
   */
  private boolean agrees(Path kernel) throws IOException, InterruptedException {
    Program program =
        Program.read(kernel, Map.of(checkedSize + "_DATASET", "1"), List.of(utilities()));
    String generated = layOut(program).toC("laid_out");
    String original =
        Files.readString(kernel, ISO_8859_1)
            .replaceAll("POLYBENCH_DUMP_(START|FINISH|BEGIN|END).*;", "")
            .replace("POLYBENCH_DUMP_TARGET", "stdout")
            .replace("DATA_PRINTF_MODIFIER,", "\"%a \", (double)");
    String calling =
        original.replaceFirst(
            "(?s)#pragma scop.*#pragma endscop", Matcher.quoteReplacement(call(program)));
    try (CProgram reference = build(kernel, original);
        CProgram laidOut = build(kernel, calling, generated)) {
      String expected = reference.run(List.of());
      for (String setting :
          List.of(
              "OMP_NUM_THREADS=" + banks, "OMP_NUM_THREADS=" + (banks == 2 ? 1 : 2), "PLAIN=1")) {
        if (expected.isEmpty()
            || !laidOut.run(List.of(setting, "OMP_WAIT_POLICY=passive")).equals(expected)) {
          return false;
        }
      }
      return true;
    }
  }

  private static String call(Program program) {
    String types = String.join(", ", Collections.nCopies(program.arrays().size(), "void *"));
    String arguments =
        program.arrays().entrySet().stream()
            .map(each -> (each.getValue().isEmpty() ? "&" : "") + each.getKey())
            .collect(joining(", "));
    return """
        { int laid_out_run(%1$s); void laid_out_plain(%1$s);
          if (getenv("PLAIN")) laid_out_plain(%2$s); else if (laid_out_run(%2$s)) exit(2); }
        """
        .formatted(types, arguments);
  }

  private CProgram build(Path kernel, String... sources) throws IOException, InterruptedException {
    List<String> flags =
        new ArrayList<>(
            List.of(
                "-O2",
                "-DSPARSETUNE_OWN_BANKS=1",
                "-DPOLYBENCH_DUMP_ARRAYS",
                "-D" + checkedSize + "_DATASET"));
    Stream.of(utilities(), kernel.resolveSibling(".")).forEach(path -> flags.add("-I" + path));
    flags.add(utilities().resolve("polybench.c").toString());
    return CProgram.compile(flags, sources);
  }
}
