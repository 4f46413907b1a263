package org.sparsetune.cli;

import static java.util.Objects.requireNonNull;

import com.google.gson.GsonBuilder;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Options;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFiles;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of every command, and where its output goes. */
public final class Common {
  static final String MATRIX_HELP = "A matrix file, or a generator such as gen:poisson3d:100.";

  public static final String BACKEND_HELP = "One of ${COMPLETION-CANDIDATES} (default: AUTO).";

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Most threads to use (default: all).")
  public int threads = Options.defaults().threads();

  private long lastProgress = System.nanoTime();

  /** Reads or generates a matrix. */
  MatrixFile load(String source) throws IOException {
    if (Generators.isGenerated(source)) {
      progress("generating " + source);
      return new MatrixFile(Generators.generate(source), false, List.of());
    }
    progress("reading " + source);
    return MatrixFiles.load(Path.of(source), threads, percentages("read"));
  }

  /** Returns a listener that now and then shows how much of some work is done. */
  DoubleConsumer percentages(String done) {
    return share -> progressNowAndThen(() -> (int) (100 * share) + "% " + done);
  }

  /**
   * Refuses, before any long work, an output that could not be written or that would replace an
   * input.
   */
  static void checkOutput(@Nullable Path output, @Nullable Object... inputs) throws IOException {
    if (output == null) {
      return;
    }
    if (!Files.isDirectory(output.toAbsolutePath().resolveSibling("."))) {
      throw new FileSystemException(output.toString(), null, "its folder does not exist");
    }
    if (Files.isDirectory(output)) {
      throw new FileSystemException(output.toString(), null, "is a folder, not a file");
    }
    for (Object input : inputs) {
      if (input == null) {
        continue;
      }
      // A File, since the name of a generator or a URL is no valid Path on every system.
      File other = new File(input.toString().replaceFirst("^file:(//(?=/))?", ""));
      if (isSameFile(other, output)) {
        throw new FileSystemException(
            output.toString(), null, "is also an input or another output, and would be lost");
      }
      if (other.isDirectory()
          && Files.isRegularFile(output)
          && output.toRealPath().startsWith(other.toPath().toRealPath())) {
        throw new FileSystemException(
            output.toString(), null, "is part of the input " + input + ", and would be lost");
      }
    }
  }

  /** Sees through links. A device or a pipe is never replaced, so it may serve twice. */
  private static boolean isSameFile(File other, Path output) throws IOException {
    if (!Files.exists(output)) {
      return other.getCanonicalFile().equals(output.toFile().getCanonicalFile());
    }
    return Files.isRegularFile(output)
        && other.exists()
        && Files.isSameFile(other.toPath(), output);
  }

  public void progress(String message) {
    requireNonNull(command).commandLine().getErr().println(message);
  }

  /** Shows a message at most twice a second. */
  void progressNowAndThen(Supplier<String> message) {
    if (System.nanoTime() - lastProgress > 500_000_000) {
      lastProgress = System.nanoTime();
      progress(message.get());
    }
  }

  /** Prints the result as JSON, which has null for NaN and infinity, or as text. */
  void print(Map<String, Object> fields, String text) {
    Map<String, @Nullable Object> finite = new LinkedHashMap<>();
    fields.forEach(
        (key, value) ->
            finite.put(key, value instanceof Double d && !Double.isFinite(d) ? null : value));
    requireNonNull(command)
        .commandLine()
        .getOut()
        .println(
            json
                ? new GsonBuilder().disableHtmlEscaping().serializeNulls().create().toJson(finite)
                : text);
  }
}
