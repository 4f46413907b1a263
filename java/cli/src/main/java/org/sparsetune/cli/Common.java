package org.sparsetune.cli;

import static java.util.Objects.requireNonNull;

import com.google.gson.GsonBuilder;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Options;
import org.sparsetune.io.AnyMatrixFile;
import org.sparsetune.io.EdgeListOptions;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.io.MatrixFormatException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of every command, and where its output goes. */
public final class Common {
  static final String MATRIX_HELP = "A matrix file, or a generator such as gen:poisson3d:100.";

  static final String VECTOR_SUFFIXES =
      "as its suffix says: .mtx, .csv, .txt, .npy, .mat or .petsc.";
  public static final String BACKEND_HELP = "One of ${COMPLETION-CANDIDATES} (default: AUTO).";

  private static final long SMALL_FILE_BYTES = 1 << 20;

  /** Work on a small file shows its progress only after this long. */
  private static final long PATIENCE_NANOS = 2_000_000_000;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Most threads to use (default: all).")
  public int threads = Options.defaults().threads();

  private final long started = System.nanoTime();
  private long lastProgress = started;

  /** Whether the input is so small that the work should be over at once. */
  private boolean quick;

  private String readAs = "";

  /** Reads or generates a real matrix. */
  MatrixFile load(String source) throws IOException {
    if (loadAny(source) instanceof MatrixFile real) {
      return real;
    }
    throw new IOException(source + " is complex, but only a real matrix is taken here");
  }

  /** Reads or generates a matrix, for a command that has no options on tables. */
  AnyMatrixFile loadAny(String source) throws IOException {
    try {
      return loadAny(source, EdgeListOptions.defaults());
    } catch (MatrixFormatException e) {
      String message = String.valueOf(e.getMessage());
      throw message.contains(" --")
          ? new IOException(
              message + ". Those are options of convert, which writes a file for this command", e)
          : e;
    }
  }

  AnyMatrixFile loadAny(String source, EdgeListOptions table) throws IOException {
    if (Generators.isGenerated(source)) {
      progress("generating " + source);
      return new MatrixFile(Generators.generate(source), false, List.of());
    }
    AnyMatrixFile read =
        MatrixFiles.loadAny(startReading(source), table, threads, percentages("read"));
    if (read instanceof MatrixFile file && !file.readAs().isEmpty()) {
      readAs = file.readAs() + ": " + file.matrix().rows() + " x " + file.matrix().cols();
    }
    return read;
  }

  Path startReading(String source) throws IOException {
    Path file = MatrixFiles.fileOf(Path.of(source));
    quick = Files.notExists(file) || Files.size(file) < SMALL_FILE_BYTES;
    progress("reading " + source);
    return Path.of(source);
  }

  /**
   * Returns a vector that has the expected length, or refuses it. pandas labels a column that has
   * no name 0, and only the length tells that header from a number.
   */
  double[] fit(Path file, double[] vector, int parts, int expected, String counted) {
    if (parts == 1
        && vector.length == expected + 1
        && vector[0] == 0
        && file.toString().matches("(?is).*\\.csv")) {
      warn(file + " has one line too many, so its first, 0, is taken for pandas' header");
      return Arrays.copyOfRange(vector, 1, vector.length);
    }
    if (vector.length / parts != expected) {
      throw new IllegalArgumentException(
          "%s has %d entries, but the matrix has %d %s"
              .formatted(file, vector.length / parts, expected, counted));
    }
    return vector;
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
      if (isSameFile(other, output)
          || (other.getName().contains("#")
              && isSameFile(MatrixFiles.fileOf(other.toPath()).toFile(), output))) {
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
    if (!quick || System.nanoTime() - started > PATIENCE_NANOS) {
      warn(message);
    }
  }

  /** Shows a message that is more than progress. */
  void warn(String message) {
    requireNonNull(command).commandLine().getErr().println(message);
  }

  /** Shows a message at most twice a second. */
  void progressNowAndThen(Supplier<String> message) {
    if (System.nanoTime() - lastProgress > 500_000_000) {
      lastProgress = System.nanoTime();
      progress(message.get());
    }
  }

  /** Listens to a solver, and lets it go on. */
  boolean showIteration(int iteration, double residual) {
    progressNowAndThen(
        () -> String.format(Locale.ROOT, "iteration %d: residual %.3g", iteration, residual));
    return true;
  }

  /** JSON has no NaN and no infinity. */
  static Map<String, @Nullable Object> withNullsForNonFinite(Map<String, Object> fields) {
    Map<String, @Nullable Object> finite = new LinkedHashMap<>();
    fields.forEach(
        (key, value) ->
            finite.put(key, value instanceof Double d && !Double.isFinite(d) ? null : value));
    return finite;
  }

  boolean printsJson() {
    return json;
  }

  /** Prints the result as JSON or as text. */
  void print(Map<String, Object> fields, String text) {
    Map<String, @Nullable Object> finite = withNullsForNonFinite(fields);
    if (!readAs.isEmpty()) {
      finite.put("readAs", readAs);
    }
    String whole = readAs.isEmpty() ? text : "read as " + readAs + "\n" + text;
    requireNonNull(command)
        .commandLine()
        .getOut()
        .println(
            json
                ? new GsonBuilder().disableHtmlEscaping().serializeNulls().create().toJson(finite)
                : whole);
  }
}
