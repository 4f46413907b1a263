package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Backend;
import org.sparsetune.Options;
import org.sparsetune.graph.Gups;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "gups", description = "Runs the RandomAccess benchmark of the HPC Challenge.")
final class GupsCommand implements Callable<Integer> {
  private static final List<Integer> SWEPT_QUEUES = List.of(1, 4, 16, 64);

  enum Pages {
    HUGE,
    SMALL
  }

  private record Sample(Pages pages, int queues, int length, double gups) {}

  @Mixin private Common common = new Common();

  @Option(
      names = "--log2",
      paramLabel = "N",
      description = "The table has 2^N words of 8 bytes (default: 26).")
  private int log2 = 26;

  @Option(
      names = "--queues",
      paramLabel = "N",
      description = "Queues for each thread (default: 1).")
  private int queues = 1;

  @Option(
      names = "--length",
      paramLabel = "N",
      description = "Updates that each queue prefetches ahead (default: measured).")
  private int length = -1;

  @Option(names = "--pages", description = "One of ${COMPLETION-CANDIDATES} (default: HUGE).")
  private Pages pages = Pages.HUGE;

  @Option(names = "--backend", description = Common.BACKEND_HELP)
  private Backend backend = Backend.AUTO;

  @Option(
      names = "--sweep",
      description = "Also sample other queues and page sizes, and plot them.")
  private boolean sweep;

  @Option(
      names = {"--report", "--out"},
      paramLabel = "FILE",
      description = "The page for the plot (default: gups-sweep.html).")
  private @Nullable Path page;

  @Override
  public Integer call() throws IOException {
    Gups gups =
        new Gups(
            log2,
            queues,
            length,
            pages == Pages.HUGE,
            Options.defaults().threads(common.threads).backend(backend));
    Path plot = page == null && sweep ? Path.of("gups-sweep.html") : page;
    Common.checkOutput(plot);
    common.progress("updating and then verifying a table of " + (1L << log2) + " words");
    Gups.Result result = gups.run();
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("gups", result.gups());
    fields.put("errors", result.errors());
    fields.put("allowedErrors", result.allowedErrors());
    fields.put("verified", result.verified());
    fields.put("log2", log2);
    fields.put("updates", result.updates());
    fields.put("seconds", result.seconds());
    fields.put("threads", result.threads());
    fields.put("queues", queues);
    fields.put("length", result.queueLength());
    fields.put("backend", result.isNative() ? Backend.NATIVE : Backend.SCALAR);
    String text =
        String.format(
            Locale.ROOT,
            "%.4f GUPS on 2^%d words, in %.3f s with %d threads, prefetching %d ahead%n"
                + "%s: %,d wrong words, and HPCC allows 1%% of the table, %,d, since threads update it without locks%n"
                + "GUPS is billions of updates a second at random places in memory; more is faster.",
            result.gups(),
            log2,
            result.seconds(),
            result.threads(),
            queues * result.queueLength(),
            result.verified() ? "verified" : "NOT verified",
            result.errors(),
            result.allowedErrors());
    if (plot != null) {
      List<Sample> samples = sweep(gups);
      fields.put("sweep", samples);
      draw(samples, text).write(plot);
      text += "\nplotted " + samples.size() + " settings in " + plot;
    }
    common.print(fields, text);
    return result.verified() ? 0 : 1;
  }

  private List<Sample> sweep(Gups gups) {
    List<Gups> settings = new ArrayList<>();
    for (int count : SWEPT_QUEUES) {
      for (int each = 1; gups.threads() * count * each <= Gups.LOOK_AHEAD; each *= 2) {
        settings.add(gups.queues(count, each));
      }
    }
    List<Sample> samples = new ArrayList<>();
    for (Pages size : Pages.values()) {
      common.progress("sweeping on " + Attempt.label(size) + " pages");
      double[] rates = gups.hugePages(size == Pages.HUGE).sample(settings);
      for (int i = 0; i < rates.length; i++) {
        samples.add(
            new Sample(size, settings.get(i).queues(), settings.get(i).queueLength(), rates[i]));
      }
    }
    return samples;
  }

  private static Page draw(List<Sample> samples, String run) {
    Map<String, List<Chart.Point>> lines = new LinkedHashMap<>();
    for (Sample sample : samples) {
      lines
          .computeIfAbsent(
              Attempt.label(sample.pages()) + " pages, queues: " + sample.queues(),
              _ -> new ArrayList<>())
          .add(new Chart.Point(sample.length(), sample.gups()));
    }
    return new Page("RandomAccess")
        .preformatted(run)
        .section(
            "Sweep",
            "Each point is a short, unverified sample. Queues and their lengths are for each thread.")
        .chart(
            Chart.lines(
                new Chart.Axis("queue length", true),
                new Chart.Axis("GUPS", false),
                lines.entrySet().stream()
                    .map(line -> new Chart.Series(line.getKey(), line.getValue()))
                    .toList()));
  }
}
