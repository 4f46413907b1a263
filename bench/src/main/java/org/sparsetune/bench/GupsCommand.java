package org.sparsetune.bench;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.sparsetune.Backend;
import org.sparsetune.Options;
import org.sparsetune.graph.Gups;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "gups",
    description = "Times RandomAccess beside its specification's plain loop and a tuned C loop.")
final class GupsCommand implements Callable<Integer> {
  /** The specification's loop takes turns among this many stretches of the stream. */
  private static final int SPECIFIED_STREAMS = 128;

  @Option(names = "--log2", paramLabel = "N", description = "Default: 28, a table of 2 GiB.")
  private int log2 = 28;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Gups tuned = Gups.of(log2, Options.defaults().backend(Backend.NATIVE));
    Map<String, Supplier<Gups.Result>> runs = new LinkedHashMap<>();
    Gups unfetched = tuned.queues(Math.max(1, SPECIFIED_STREAMS / tuned.threads()), 0);
    runs.put("plain loop", () -> unfetched.hugePages(false).run());
    runs.put("with huge pages", unfetched::run);
    runs.put("with prefetch", () -> tuned.hugePages(false).run());
    runs.put("with both: the default", tuned::run);
    runs.put(
        "Java, with huge pages",
        () -> Gups.of(log2, Options.defaults().backend(Backend.SCALAR)).run());
    String[] byHand;
    try (PeerPrograms programs = new PeerPrograms()) {
      byHand =
          Processes.output(List.of(programs.compile("gups"), String.valueOf(log2))).split(" ", -1);
    }
    double loop = Double.parseDouble(byHand[0]);
    double limit = Double.parseDouble(byHand[1]);
    System.out.printf(
        Locale.ROOT, "C loop with both %.4f GUPS; the limit, only reading, %.4f%n", loop, limit);

    double plain = 0;
    boolean verified = true;
    for (Map.Entry<String, Supplier<Gups.Result>> run : runs.entrySet()) {
      Gups.Result result = run.getValue().get();
      plain = plain == 0 ? result.gups() : plain;
      verified &= result.verified();
      System.out.printf(
          Locale.ROOT,
          "%-24s %.4f GUPS %5.2fx plain %5.2fx C loop %3.0f%% of the limit  %d errors, %d ahead%n",
          run.getKey(),
          result.gups(),
          result.gups() / plain,
          result.gups() / loop,
          100 * result.gups() / limit,
          result.errors(),
          result.queueLength());
    }
    return verified ? 0 : 1;
  }
}
