package org.sparsetune.spark;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.NumericType;
import org.sparsetune.spark.internal.load.Entries;
import org.sparsetune.spark.internal.load.TallRows;

/**
 * Says how a DataFrame holds a matrix, for a {@link SparkLoader}. Ids are strings or whole numbers
 * of any size. A missing column, or one of the wrong type, throws {@link IllegalArgumentException}.
 */
public abstract sealed class MatrixFrame permits EntryFrame, FeatureFrame {
  MatrixFrame() {}

  /** Takes an entry from each row of the frame, at indices that start at 0. */
  public static EntryFrame indices(Dataset<Row> frame, String rowColumn, String columnColumn) {
    return new EntryFrame(frame, EntryFrame.Kind.INDICES, rowColumn, columnColumn);
  }

  /**
   * Takes the edges of a graph, each as an entry in its source's row. The matrix is square, and its
   * rows and columns have the same ids, under the name {@code id}.
   */
  public static EntryFrame edges(Dataset<Row> frame, String sourceColumn, String targetColumn) {
    return new EntryFrame(frame, EntryFrame.Kind.EDGES, sourceColumn, targetColumn);
  }

  /** Takes entries whose rows and columns have separate ids, such as users and items. */
  public static EntryFrame pairs(Dataset<Row> frame, String rowColumn, String columnColumn) {
    return new EntryFrame(frame, EntryFrame.Kind.PAIRS, rowColumn, columnColumn);
  }

  /** Takes a row from each ML vector in a column, or from each array of numbers. */
  public static FeatureFrame features(Dataset<Row> frame, String column) {
    return new FeatureFrame(frame, column, null, null);
  }

  /** Finds the columns row, column and value by those names, or else by position. */
  static EntryFrame byConvention(Dataset<Row> frame) {
    List<String> names =
        Stream.of(frame.columns()).map(name -> name.toLowerCase(Locale.ROOT)).toList();
    int[] named = {
      names.indexOf("row"),
      names.indexOf(names.contains("col") ? "col" : "column"),
      names.indexOf(names.contains("val") ? "val" : "value")
    };
    // A name in another place than its own would be misread by position.
    boolean positional =
        names.size() == 3 && IntStream.range(0, 3).allMatch(i -> named[i] < 0 || named[i] == i);
    int[] at = positional ? new int[] {0, 1, 2} : named;
    if (IntStream.of(at)
        .anyMatch(i -> i < 0 || !(frame.schema().fields()[i].dataType() instanceof NumericType))) {
      throw new IllegalArgumentException(
          "expected numbers in the columns row, column and value, but found "
              + frame.schema().simpleString()
              + "; MatrixFrame takes other names, ids, and edges without values");
    }
    // Errors should give the user's own names, wherever those tell the columns apart.
    Dataset<Row> distinct =
        positional && Set.copyOf(names).size() < 3 ? frame.toDF("row", "column", "value") : frame;
    String[] columns = distinct.columns();
    return indices(distinct, columns[at[0]], columns[at[1]]).values(columns[at[2]]);
  }

  abstract Entries entries();

  /** Takes the most blocks, or 0 for the default. */
  abstract TallRows tallRows(int blocks);
}
