package org.sparsetune.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.Generators;
import org.sparsetune.io.internal.bytes.WholeFile;
import org.sparsetune.layout.ArrayLayout;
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
      description =
          "C with #pragma scop, or a .loop file; or a matrix, with --matrix or as a generator.")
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
      paramLabel = "NAME[=VALUE]",
      mapFallbackValue = "1",
      description = "A value for a parameter, a size or a macro.")
  private Map<String, String> definitions = new HashMap<>();

  @Option(names = "-I", paramLabel = "FOLDER", description = "Where else to look for headers.")
  private List<Path> includes = new ArrayList<>();

  @Option(
      names = "--copies",
      paramLabel = "BYTES",
      description =
          "The most that each bank may hold of copies of read-only arrays (default: 32 MiB).")
  private long copyLimit = DataLayout.MOST_COPIED_BYTES;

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
    Program program = Program.read(Path.of(source), definitions, includes);
    common.progressNowAndThen(() -> "laying out");
    Localisation analysis = Localisation.of(program);
    DataLayout layout = DataLayout.banked(analysis, mesh.banks(), copyLimit);
    if (output != null) {
      String stem = Path.of(source).toFile().getName().replaceFirst("\\.[^.]*$", "");
      String c = layout.toC(stem.matches("[A-Za-z]\\w{0,63}") ? stem : "program");
      WholeFile.write(output, bytes -> bytes.write(c.getBytes(UTF_8)));
      common.progress("wrote " + output);
    }
    common.progressNowAndThen(() -> "counting the traffic");
    TrafficReport report =
        new TrafficReport(
            mesh,
            List.of("before", "after"),
            List.of(mesh.simulate(DataLayout.plain(program, mesh.banks())), mesh.simulate(layout)));
    fields.put("localisable", analysis.localisable());
    fields.put("remoteBefore", report.traffics().getFirst().remoteLines());
    fields.put("remoteAfter", report.traffics().getLast().remoteLines());
    fields.put("groups", analysis.groups().stream().map(LayoutCommand::fieldsOf).toList());
    fields.put("shared", analysis.shared());
    fields.put(
        "banked",
        layout.arrays().stream().filter(ArrayLayout::isBanked).map(ArrayLayout::name).toList());
    fields.put(
        "copied",
        layout.arrays().stream().filter(ArrayLayout::isCopied).map(ArrayLayout::name).toList());
    fields.put("copiedBytes", layout.copiedBytes());
    fields.put(
        "notes", Stream.concat(program.notes().stream(), layout.explain().stream()).toList());
    common.progressNowAndThen(() -> "predicting the time");
    PredictionReport prediction =
        new PredictionReport(analysis, interleave, copyLimit, layout.copiedBytes() > 0);
    fields.put("model", prediction.fields());
    String decisions = String.join("\n", layout.explain()) + aboutCopies(layout);
    finish(
        report,
        String.join(
            "\n\n", analysis.toString(), decisions, prediction.table(), "One outer iteration"));
  }

  private static Map<String, Object> fieldsOf(Localisation.Group group) {
    Map<String, Object> fields =
        new TreeMap<>(Map.of("arrays", group.arrays(), "maps", group.maps()));
    if (group.localisable()) {
      fields.put("distance", group.distance());
    }
    if (!group.localisable() || !group.conflicts().isEmpty()) {
      fields.put("conflicts", group.conflicts());
    }
    return fields;
  }

  private String aboutCopies(DataLayout layout) {
    if (layout.copiedBytes() == 0) {
      return "";
    }
    return String.format(
            Locale.ROOT,
            "\nPacking writes the copies, %,d lines, which the counts below leave out.",
            layout.copiedBytes() / Mesh.LINE_BYTES)
        + (layout.copiedBytes() / count > Mesh.BANK_BYTES
            ? "\nThey outgrow the model's banks, so its cores read them from memory."
            : "");
  }

  private void modelMatrix(Mesh mesh) throws IOException {
    if (output != null || !definitions.isEmpty() || !includes.isEmpty()) {
      throw new IllegalArgumentException("--c, -D and -I are for loop programs, not for a matrix");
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
