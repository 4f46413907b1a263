package org.sparsetune.io.internal.edgelist;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.io.EdgeListOptions;
import org.sparsetune.io.EdgeListSummary.Column;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.table.Labels;
import org.sparsetune.io.internal.table.Labels.Naming;
import org.sparsetune.io.internal.table.Labels.Pair;
import org.sparsetune.io.internal.table.Preview;
import org.sparsetune.io.internal.table.Row;
import org.sparsetune.io.internal.text.Cells;

/** Finds the two columns of an edge list that hold the ends of its edges. They count from 0. */
final class EndColumns {
  private record Ends(int source, int target) {}

  final Labels labels;
  final int source;
  final int target;

  /** Whether the names in the first rows are all numbers. */
  final boolean holdNumbers;

  /** How many cells a row should have. */
  final int width;

  final Row first;
  final Preview body;

  /**
   * Chooses the columns, or stops with a question.
   *
   * @param header is empty if the file has none
   * @param body the rows below the header
   */
  EndColumns(
      Row first, List<String> header, Preview body, EdgeListOptions options, EdgeValues.Use use)
      throws MatrixFormatException {
    this.first = first;
    this.body = body;
    boolean byLabel = areLabels(options) && !header.isEmpty();
    boolean byNumber = options.namesColumns() && !byLabel;
    boolean shifted = !header.isEmpty() && hasRowNames(header, byNumber);
    labels = new Labels(shifted ? Stream.concat(Stream.of(""), header.stream()).toList() : header);
    width = header.isEmpty() ? first.width() : Math.max(header.size(), body.leastWidth());
    Ends ends;
    if (options.namesColumns()) {
      ends =
          new Ends(
              named(requireNonNull(options.source()), byLabel),
              named(requireNonNull(options.target()), byLabel));
    } else {
      ends = labels.pairs().isEmpty() ? firstTwo(use) : labelled(labels.pairs());
    }
    source = ends.source();
    target = ends.target();
    holdNumbers = body.holdsNumbers(source) && body.holdsNumbers(target);
    if (source == target) {
      throw first.error("--source and --target are both " + column(source));
    }
  }

  /** Whether the options give labels, and not numbers from 1. pandas has a label 0. */
  static boolean areLabels(EdgeListOptions options) {
    return Stream.of(options.source(), options.target())
        .anyMatch(name -> name != null && !name.matches("[1-9]\\d{0,8}"));
  }

  /** R's write.table starts each row with its number, and gives that column no label. */
  private boolean hasRowNames(List<String> header, boolean settled) throws MatrixFormatException {
    if (body.leastWidth() != header.size() + 1 || body.distinct(0) < body.rows().size()) {
      return false;
    }
    int target = new Labels(header).pairs().stream().mapToInt(Pair::target).findFirst().orElse(1);
    boolean words = body.hasWords(1) && body.hasWords(target + 1);
    if (body.holdsNumbers(0) && (words || body.first().text().startsWith("\""))) {
      return true;
    }
    // If the first two columns were the ends, would they share names, and have no self-loops?
    boolean fits =
        body.shareNames(0, 1)
            && body.rows().stream().noneMatch(row -> row.cell(0).equals(row.cell(1)));
    if (words ? fits : !body.mayNumberRows(0) || body.hasFractions(target + 1)) {
      return false;
    }
    if (!fits && body.shareNames(1, 2)) {
      return true;
    }
    if (settled) {
      return false;
    }
    throw doubt("the rows have one more cell than the header, so they may start with a row name");
  }

  int named(String name, boolean byLabel) throws MatrixFormatException {
    return labels.named(name, byLabel, width, first);
  }

  private Ends labelled(List<Pair> pairs) throws MatrixFormatException {
    Pair pair = pairs.getFirst();
    String both = column(pair.source()) + " and " + column(pair.target());
    if (pair.hasFurtherWords() && pairs.size() > 1 && pairs.get(1).naming() == pair.naming()) {
      throw doubt("more than one pair of columns could be the ends of the edges");
    }
    if (pair.naming() == Naming.TAIL_HEAD) {
      // An arc runs from tail to head, but a knowledge graph's triple runs from head to tail.
      boolean triple = labels.columnOf("relation") >= 0;
      if (triple != pair.target() < pair.source()) {
        throw doubt("edges could run either way between " + both);
      }
      return triple
          ? new Ends(pair.target(), pair.source())
          : new Ends(pair.source(), pair.target());
    }
    int[] others = candidates().filter(c -> c != pair.source() && c != pair.target()).toArray();
    if (others.length >= 2 && !(pair.isPlain() && pair.naming() == Naming.SOURCE_TARGET)) {
      boolean lead = others[1] < Math.min(pair.source(), pair.target());
      boolean period = pair.naming() == Naming.FROM_TO || pair.naming() == Naming.START_END;
      boolean apart =
          body.holdsNumbers(pair.source()) && !body.shareNames(pair.source(), pair.target());
      if (period
          && (body.holdsTimes(pair.source())
              || (lead && (apart || pair.naming() == Naming.START_END)))) {
        throw doubt(both + " may be times, and not the ends of the edges");
      }
      if (lead && body.shareNames(others[0], others[1])) {
        throw doubt(
            "the ends may be %s and %s, or %s"
                .formatted(column(others[0]), column(others[1]), both));
      }
    }
    return new Ends(pair.source(), pair.target());
  }

  /** Takes the first two columns after any index, unless others would fit better. */
  private Ends firstTwo(EdgeValues.Use use) throws MatrixFormatException {
    int left = width > 2 && labels.isIndex(0) ? 1 : 0;
    int right = left + 1;
    int third = left + 2;
    if (third >= width) {
      return new Ends(left, right);
    }
    for (int column : new int[] {left, right}) {
      if (labels.isAttribute(column) && candidates().count() >= 2) {
        throw doubt(column(column) + " seems to describe the edges, and not to name an end");
      }
    }
    boolean linked = body.shareNames(left, right);
    if (!linked && isTriple(left, right, third)) {
      throw doubt(column(right) + " may hold relations, as in a Cytoscape .sif file");
    }
    // Bare columns of a matrix are its triplets, though each row may have just one entry.
    boolean triplets = use == EdgeValues.Use.ENTRIES && labels.texts.isEmpty();
    if ((!linked && isPrefix(left, right, third)) || (!triplets && mayNumberEdges(left))) {
      throw doubt(column(left) + " may number or tag the rows");
    }
    if (body.hasWords(third)
        && (labels.texts.isEmpty() || !linked)
        && (body.shareNames(left, third) || body.shareNames(right, third))) {
      throw doubt(column(third) + " also holds names of vertices");
    }
    if (!linked && isMeasure(left) != isMeasure(right)) {
      throw doubt(column(isMeasure(left) ? left : right) + " seems to hold weights or times");
    }
    return new Ends(left, right);
  }

  /** Whether the rows are like "a likes b": names of one kind around a few relations. */
  private boolean isTriple(int left, int middle, int right) {
    return !body.holdsNumbers(middle)
        && !labels.isAttribute(right)
        && (body.hasWords(right) || (body.holdsNumbers(left) && body.holdsNumbers(right)))
        && (body.shareNames(left, right) || body.distinct(middle) < body.distinct(right));
  }

  private boolean isPrefix(int column, int next, int afterNext) {
    boolean index = body.mayNumberRows(0) && body.first().cell(column).matches("[01]");
    boolean tag = body.holdsTimes(column) || (body.distinct(column) == 1 && body.hasWords(column));
    return (index && body.hasWords(next) && body.hasWords(afterNext))
        || ((index || tag) && !labels.isAttribute(afterNext) && body.shareNames(next, afterNext));
  }

  /**
   * Whether a column has another name in each row, and the next two could be the ends. That it
   * shares names with them says nothing, since edges and vertices are numbered alike.
   */
  private boolean mayNumberEdges(int column) {
    int next = column + 1;
    int afterNext = column + 2;
    int height = body.rows().size();
    if (height < 2
        || body.distinct(column) < height
        || labels.isAttribute(afterNext)
        || isMeasure(column)
        || isMeasure(afterNext)) {
      return false;
    }
    boolean shared = body.shareNames(next, afterNext);
    if (labels.texts.stream().anyMatch(Cells::isWord)) {
      return shared || body.mayNumberRows(column);
    }
    // Without labels, it may as well be a weighted path, or a tree whose weights are all alike.
    return shared
        && (body.hasWords(column)
            ? body.holdsNumbers(next)
            : body.mayNumberRows(column)
                && body.distinct(next) < height
                && body.distinct(afterNext) > 1);
  }

  private boolean isMeasure(int column) {
    return body.hasFractions(column) || (body.holdsTimes(column) && !body.holdsNumbers(column));
  }

  private IntStream candidates() {
    return IntStream.range(0, width).filter(column -> !labels.isAttribute(column));
  }

  private MatrixFormatException doubt(String cause) {
    return first.error(
        cause + "; name the columns with --source and --target, by label or by number from 1");
  }

  Column column(int column) {
    String label = column < labels.texts.size() ? labels.texts.get(column) : "";
    return new Column(column + 1, label.isEmpty() ? null : label);
  }

  /** Returns the other columns that are labelled as weights, or hold numbers of no known kind. */
  int[] weights() {
    return IntStream.range(0, Math.max(width, 3))
        .filter(c -> c != source && c != target)
        .filter(
            c ->
                labels.isWeight(c)
                    || body.column(c).stream().anyMatch(cell -> cell.matches("\\{.*weight.*"))
                    || (!labels.isAttribute(c) && body.holdsNumbers(c) && !body.holdsTimes(c)))
        .toArray();
  }
}
