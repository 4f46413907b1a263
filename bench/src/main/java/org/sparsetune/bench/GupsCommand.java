package org.sparsetune.bench;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.sparsetune.Backend;
import org.sparsetune.Options;
import org.sparsetune.graph.Gups;
import org.sparsetune.graph.internal.UpdateTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "gups",
    description = "Times RandomAccess beside its specification's OpenMP loop, and verifies each.")
final class GupsCommand implements Callable<Integer> {
  @Option(names = "--log2", paramLabel = "N", description = "Default: 28, a table of 2 GiB.")
  private int log2 = 28;

  @Override
  public Integer call() {
    Gups tuned = Gups.of(log2, Options.defaults().backend(Backend.NATIVE));
    Map<String, Supplier<Gups.Result>> runs = new LinkedHashMap<>();
    runs.put("plain OpenMP loop", () -> plain(tuned.threads(), false));
    runs.put("with huge pages", () -> plain(tuned.threads(), true));
    runs.put("with prefetch", () -> tuned.hugePages(false).run());
    runs.put("with both: the default", tuned::run);
    runs.put(
        "Java, with huge pages",
        () -> Gups.of(log2, Options.defaults().backend(Backend.SCALAR)).run());
    double plain = 0;
    boolean verified = true;
    for (Map.Entry<String, Supplier<Gups.Result>> run : runs.entrySet()) {
      Gups.Result result = run.getValue().get();
      plain = plain == 0 ? result.gups() : plain;
      verified &= result.verified();
      System.out.printf(
          Locale.ROOT,
          "%-24s %.4f GUPS %5.2fx  %d errors, %d ahead%n",
          run.getKey(),
          result.gups(),
          result.gups() / plain,
          result.errors(),
          result.queueLength());
    }
    return verified ? 0 : 1;
  }

  private Gups.Result plain(int threads, boolean hugePages) {
    try (UpdateTable table = new UpdateTable(log2, hugePages, threads)) {
      long updates = 4 * table.words();
      long start = System.nanoTime();
      table.updatePlainly();
      double seconds = (System.nanoTime() - start) * 1e-9;
      return new Gups.Result(
          table.words(), updates, seconds, table.undoAndCountErrors(updates), 0, threads, 0, true);
    }
  }
}
