package org.sparsetune.io.internal.edgelist;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.sparsetune.io.EdgeListOptions;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Messages;
import org.sparsetune.io.internal.table.CellNumbers;
import org.sparsetune.io.internal.table.Direction;
import org.sparsetune.io.internal.table.Row;
import org.sparsetune.io.internal.table.Separator;

/** Finds and reads the column of an edge list that holds its weights, or a matrix's values. */
public final class EdgeValues {
  /** What the values are wanted for. */
  public enum Use {
    IGNORED,
    /** Each edge must have a length above 0. */
    LENGTHS,
    /** If there is no such column, each entry is 1. */
    ENTRIES
  }

  /** As NetworkX writes it. There, an edge without one has the weight 1. */
  private static final Pattern ATTRIBUTE =
      Pattern.compile("['\"]weight['\"]:\\s*+(?:np\\.\\w++\\()?([^,})\\s]++)");

  /** Counts from 0, and is -1 if no values are read. */
  final int column;

  private final Use use;
  private final EndColumns ends;
  private final CellNumbers numbers;

  EdgeValues(
      Use use, EndColumns ends, EdgeListOptions options, Direction direction, Separator separator)
      throws MatrixFormatException {
    this.use = use;
    this.ends = ends;
    numbers = new CellNumbers(separator);
    String named = options.weight();
    column =
        use == Use.IGNORED
            ? -1
            : named != null ? ends.named(named, !named.matches("[1-9]\\d*+")) : detect(direction);
    if (column == ends.source || column == ends.target) {
      throw ends.first.error(
          ends.column(column) + " cannot hold both the weights and an end of the edges");
    }
  }

  private int detect(Direction direction) throws MatrixFormatException {
    int[] found = ends.weights();
    int[] labelled = IntStream.of(found).filter(ends.labels::isWeight).toArray();
    found = labelled.length > 0 ? labelled : found;
    boolean bare = ends.labels.texts.isEmpty();
    // KONECT's third column is a weight, and any fourth a time. Values may also look like years.
    if (bare
        && ends.source + ends.target == 1
        && (ends.width == 3 || direction.isDeclaredInComment())
        && ends.body.holdsNumbers(2)) {
      return 2;
    }
    if (found.length > 1) {
      throw ends.first.error(
          "the values could be in %s or in %s%s; name their column with --weight"
              .formatted(
                  ends.column(found[0]),
                  ends.column(found[1]),
                  bare && use == Use.ENTRIES
                      ? ", or be complex, which needs a Matrix Market file"
                      : ""));
    }
    boolean unexplained =
        use == Use.ENTRIES
            && ends.holdNumbers
            && ends.width == 3
            && ends.source + ends.target == 1
            && !ends.labels.isAttribute(2);
    if (found.length == 0 && use == Use.LENGTHS) {
      throw ends.first.error(
          "no column seems to hold weights; name one with --weight, or leave out --weighted");
    }
    // A third column that is not all numbers is read all the same, so that its fault is named.
    return found.length == 1
        ? found[0]
        : unexplained && !ends.body.first().cell(2).startsWith("{") ? 2 : -1;
  }

  boolean allows(double value) {
    return use != Use.LENGTHS || (value > 0 && value < Double.POSITIVE_INFINITY);
  }

  public double of(Row row) throws MatrixFormatException {
    if (column < 0) {
      return 1;
    }
    String cell = row.cell(column);
    if (cell.startsWith("{")) {
      Matcher attribute = ATTRIBUTE.matcher(row.text());
      cell = attribute.find() ? attribute.group(1) : "1";
    }
    double value = numbers.parse(row, cell);
    if (!allows(value) && !row.cell(ends.source).equals(row.cell(ends.target))) {
      throw row.error(
          "the weight '"
              + Messages.printable(cell)
              + "' is no length, which is finite and above 0");
    }
    return value;
  }
}
