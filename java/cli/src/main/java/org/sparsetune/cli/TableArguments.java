package org.sparsetune.cli;

import org.jspecify.annotations.Nullable;
import org.sparsetune.io.EdgeListOptions;
import org.sparsetune.io.EdgeListOptions.HashLines;
import org.sparsetune.io.Generators;
import org.sparsetune.io.GraphFile;
import picocli.CommandLine.Option;

/** The options that say how to read a table of edges or entries. */
final class TableArguments {
  @Option(
      names = "--header",
      description = "A table's header row: ${COMPLETION-CANDIDATES} (default: DETECT).")
  private GraphFile.HeaderRow header = GraphFile.HeaderRow.DETECT;

  @Option(
      names = "--source",
      paramLabel = "COLUMN",
      description =
          "The column where edges start, or of the rows: its label, or its number from 1.")
  private @Nullable String source;

  @Option(
      names = "--target",
      paramLabel = "COLUMN",
      description = "The column where edges end, or of the columns.")
  private @Nullable String target;

  @Option(
      names = "--weight",
      paramLabel = "COLUMN",
      description = "The column of the weights or values.")
  private @Nullable String weight;

  @Option(
      names = "--hash-lines",
      description =
          "What lines such as '#java python' are: ${COMPLETION-CANDIDATES} (default: DETECT).")
  private HashLines hashLines = HashLines.DETECT;

  /** Takes the name of the input, since a generator has no columns. */
  EdgeListOptions options(String input) {
    if (Generators.isGenerated(input) && (source != null || target != null || weight != null)) {
      throw new IllegalArgumentException(
          "--source, --target and --weight name a table's columns; to sample, give --sources");
    }
    return new EdgeListOptions(header, source, target, hashLines, weight != null, weight);
  }
}
