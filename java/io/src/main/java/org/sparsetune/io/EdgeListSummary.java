package org.sparsetune.io;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.internal.bytes.Messages;

/**
 * How an edge list was read.
 *
 * @param source the column where edges start
 * @param target the column where they end
 * @param directionReason why the graph is directed or undirected
 * @param weight the column whose weights were kept, or null
 * @param ignoredWeights the other columns that seem to hold weights
 * @param headerRows how many were skipped; files that were joined repeat their header
 */
public record EdgeListSummary(
    Column source,
    Column target,
    String directionReason,
    @Nullable Column weight,
    List<Column> ignoredWeights,
    long headerRows,
    long commentRows,
    long blankRows) {

  /**
   * A column of the file.
   *
   * @param number counts from 1
   * @param label is null if the file gives none
   */
  public record Column(int number, @Nullable String label) {
    @Override
    public String toString() {
      return "column " + number + (label == null ? "" : " (" + Messages.printable(label) + ")");
    }
  }
}
