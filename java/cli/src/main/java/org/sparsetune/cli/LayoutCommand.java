package org.sparsetune.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.Generators;
import org.sparsetune.io.internal.WholeFile;
import org.sparsetune.layout.Banks;
import org.sparsetune.layout.DataLayout;
import org.sparsetune.layout.Localisation;
import org.sparsetune.layout.Mesh;
import org.sparsetune.layout.Program;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "layout",
    description = "Lays a loop program's arrays out for banked memory, and models the traffic.")
final class LayoutCommand implements Callable<Integer> {
  @Mixin private Common common = new Common();

  @Parameters(
      paramLabel = "FILE",
      description = "A loop program; or a matrix, with --matrix or as a generator.")
  private String source = "";

  @Option(
      names = "--banks",
      paramLabel = "P",
      description = "Banks, each with a thread (default: 16).")
  private int count = 16;

  @Option(
      names = "--interleave",
      paramLabel = "BYTES",
      description = "What a bank holds in one piece (default: 64).")
  private int interleave = Mesh.LINE_BYTES;

  @Option(
      names = {"-D", "--set"},
      paramLabel = "NAME=VALUE",
      description = "Another value for a parameter.")
  private Map<String, Long> parameters = new HashMap<>();

  @Option(
      names = {"--c", "--out"},
      paramLabel = "FILE",
      description = "Where to write the generated C.")
  private @Nullable Path output;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write an HTML page, with the link load drawn.")
  private @Nullable Path page;

  @Option(names = "--matrix", description = "Model the reads of x in a sparse multiply by FILE.")
  private boolean isMatrix;

  private final Map<String, Object> fields = new LinkedHashMap<>();

  @Override
  public Integer call() throws IOException {
    Mesh mesh = Mesh.of(new Banks(count, interleave));
    Common.checkOutput(output, source);
    Common.checkOutput(page, source, output);
    fields.put("banks", count);
    if (isMatrix || Generators.isGenerated(source)) {
      modelMatrix(mesh);
    } else {
      layOut(mesh);
    }
    return 0;
  }

  private void layOut(Mesh mesh) throws IOException {
    Program program = Program.read(Path.of(source), parameters);
    Localisation analysis = Localisation.of(program);
    DataLayout layout = DataLayout.banked(analysis, mesh.banks());
    if (output != null) {
      String stem = Path.of(source).toFile().getName().replaceFirst("\\.[^.]*$", "");
      String c = layout.toC(stem.matches("[A-Za-z]\\w{0,63}") ? stem : "program");
      WholeFile.write(output, bytes -> bytes.write(c.getBytes(UTF_8)));
      common.progress("wrote " + output);
    }
    TrafficReport report =
        new TrafficReport(
            mesh,
            List.of("before", "after"),
            List.of(mesh.simulate(DataLayout.plain(program, mesh.banks())), mesh.simulate(layout)));
    fields.put("localisable", analysis.localisable());
    fields.put("remoteBefore", report.traffics().getFirst().remoteLines());
    fields.put("remoteAfter", report.traffics().getLast().remoteLines());
    fields.put(
        "groups",
        analysis.groups().stream()
            .map(
                group ->
                    group.localisable()
                        ? Map.of(
                            "arrays",
                            group.arrays(),
                            "distance",
                            group.distance(),
                            "maps",
                            group.maps())
                        : Map.of("arrays", group.arrays(), "conflicts", group.conflicts()))
            .map(group -> new TreeMap<String, Object>(group))
            .toList());
    fields.put("shared", analysis.shared());
    finish(report, analysis + "\n\nOne outer iteration");
  }

  private void modelMatrix(Mesh mesh) throws IOException {
    if (output != null || !parameters.isEmpty()) {
      throw new IllegalArgumentException("--c and --set are for loop programs, not for a matrix");
    }
    try (Plan plan =
        Plan.tune(
            common.load(source).matrix(),
            Options.defaults().threads(common.threads).expectedCalls(1))) {
      finish(
          new TrafficReport(
              mesh,
              List.of("interleaved", "firstTouch"),
              Stream.of(Mesh.Placement.values())
                  .map(placement -> mesh.simulate(plan, placement))
                  .toList()),
          "The reads of x in one multiply");
    }
  }

  private void finish(TrafficReport report, String heading) throws IOException {
    for (int i = 0; i < report.names().size(); i++) {
      fields.put(report.names().get(i), report.traffics().get(i));
    }
    String summary =
        heading
            + ", modelled on a "
            + report.mesh().columns()
            + "x"
            + report.mesh().rows()
            + " mesh:\n"
            + report.table();
    if (page != null) {
      report.draw(new Page("Layout of " + source).preformatted(summary)).write(page);
    }
    common.print(fields, summary + report.drawAsText());
  }
}
