package org.sparsetune.cli;

import static java.util.Objects.requireNonNull;

import com.google.gson.GsonBuilder;
import java.util.Map;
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

  void progress(String message) {
    requireNonNull(command).commandLine().getErr().println(message);
  }

  /** Prints the result as JSON or as text. */
  void print(Map<String, Object> fields, String text) {
    requireNonNull(command)
        .commandLine()
        .getOut()
        .println(json ? new GsonBuilder().disableHtmlEscaping().create().toJson(fields) : text);
  }
}
