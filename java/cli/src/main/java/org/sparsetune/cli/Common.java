package org.sparsetune.cli;

import static java.util.Objects.requireNonNull;

import com.google.gson.GsonBuilder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Options;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of every command, and where its output goes. */
final class Common {
  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Most threads to use (default: all).")
  int threads = Options.defaults().threads();

  private long lastProgress = System.nanoTime();

  void progress(String message) {
    requireNonNull(command).commandLine().getErr().println(message);
  }

  /** Shows a message at most once a second. */
  void progressNowAndThen(Supplier<String> message) {
    if (System.nanoTime() - lastProgress > 1_000_000_000) {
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
