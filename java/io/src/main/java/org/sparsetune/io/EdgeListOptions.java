package org.sparsetune.io;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.sparsetune.io.GraphFile.HeaderRow;

/**
 * Settles what an edge list leaves in doubt. Each setter returns a changed copy.
 *
 * @param source the column where edges start, as a label or a number from 1; null to detect it
 * @param target likewise, the column where they end
 * @param weighted whether the edges' weights are kept
 * @param weight the column that holds them, or a matrix's values; null to detect it
 */
public record EdgeListOptions(
    HeaderRow header,
    @Nullable String source,
    @Nullable String target,
    HashLines hashLines,
    boolean weighted,
    @Nullable String weight) {

  /** What lines such as {@code #java python} are. A # or % before a blank is always a comment. */
  public enum HashLines {
    DETECT,
    COMMENTS,
    EDGES
  }

  /** Refuses one column without the other. */
  public EdgeListOptions {
    requireNonNull(header, "header");
    requireNonNull(hashLines, "hashLines");
    if ((source == null) != (target == null)) {
      throw new IllegalArgumentException("name both columns, with --source and --target");
    }
  }

  /** Detects everything. */
  public static EdgeListOptions defaults() {
    return new EdgeListOptions(HeaderRow.DETECT, null, null, HashLines.DETECT, false, null);
  }

  public EdgeListOptions header(HeaderRow row) {
    return new EdgeListOptions(row, source, target, hashLines, weighted, weight);
  }

  /** Takes edges from one column to another. Each is a label in the header, or a number from 1. */
  public EdgeListOptions columns(String from, String to) {
    return new EdgeListOptions(header, from, to, hashLines, weighted, weight);
  }

  public EdgeListOptions hashLines(HashLines meaning) {
    return new EdgeListOptions(header, source, target, meaning, weighted, weight);
  }

  /** Keeps the weights, for {@link GraphFile#weights}. As lengths, they must be above 0. */
  public EdgeListOptions weighted(boolean kept) {
    return new EdgeListOptions(header, source, target, hashLines, kept, weight);
  }

  /** Keeps the weights of this column, which is a label in the header or a number from 1. */
  public EdgeListOptions weight(String column) {
    return new EdgeListOptions(header, source, target, hashLines, true, column);
  }

  /** Returns whether the columns of the ends are named. */
  public boolean namesColumns() {
    return source != null;
  }
}
