package org.sparsetune.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Explanation;
import org.sparsetune.MachineProfile;
import org.sparsetune.Options;
import org.sparsetune.Selector;
import org.sparsetune.SelectorModel;
import org.sparsetune.io.AnyMatrixFile;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A matrix, and how to tune it. */
final class PlanArguments {
  @Parameters(index = "0", paramLabel = "MATRIX", description = Common.MATRIX_HELP)
  String matrix = "";

  @Option(names = "--backend", description = Common.BACKEND_HELP)
  private Backend backend = Backend.AUTO;

  @Option(
      names = "--selector",
      description = "One of ${COMPLETION-CANDIDATES} (default: FEATURES).")
  private Selector selector = Selector.FEATURES;

  @Option(names = "--reproducible", description = "Give the same bits on every machine.")
  private boolean reproducible;

  @Option(
      names = "--model",
      paramLabel = "FILE",
      description = "A selector model that you trained.")
  @Nullable Path model;

  @Option(
      names = "--profile",
      paramLabel = "FILE",
      description = "A machine profile that probe saved.")
  @Nullable Path profile;

  @Option(
      names = "--recipe",
      paramLabel = "FILE",
      description = "A recipe that tune saved, to use again.")
  @Nullable Path recipe;

  /** Refuses an output that is one of the files named here, or one of some others. */
  void checkOutput(@Nullable Path output, @Nullable Object... others) throws IOException {
    Common.checkOutput(output, matrix, model, profile, recipe);
    Common.checkOutput(output, others);
  }

  Options options(Common common) throws IOException {
    Options options =
        Options.defaults()
            .model(model == null ? SelectorModel.shipped() : SelectorModel.read(model))
            .threads(common.threads)
            .backend(backend)
            .selector(selector)
            .reproducible(reproducible);
    options = profile == null ? options : options.profile(MachineProfile.read(profile));
    return recipe == null ? options : options.recipe(new String(Files.readAllBytes(recipe), UTF_8));
  }

  AnyMatrixFile load(Common common) throws IOException {
    return common.loadAny(matrix);
  }

  /** Returns the keys with which the JSON of every command on a plan starts. */
  static Map<String, Object> describe(CsrMatrix matrix, Explanation explanation) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("rows", matrix.rows());
    fields.put("cols", matrix.cols());
    fields.put("nonzeros", matrix.nonzeros());
    fields.put("bottleneck", explanation.bottleneck());
    fields.put("evidence", explanation.evidence());
    fields.put("recipe", explanation.recipe());
    fields.put("runnerUp", explanation.runnerUp());
    fields.put("backend", explanation.backend());
    fields.put("backendReason", explanation.backendReason());
    fields.put("isa", explanation.isa());
    fields.put("threads", explanation.threads());
    fields.put("predictedGain", explanation.predictedGain());
    fields.put("predictedSeconds", explanation.predictedSeconds());
    fields.put("bytesPerNonzero", explanation.bytesPerNonzero());
    return fields;
  }
}
