package org.sparsetune.spark;

import java.util.function.Consumer;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;
import org.sparsetune.spark.internal.cluster.Limits;
import org.sparsetune.spark.internal.load.Columns;
import org.sparsetune.spark.internal.load.Entries;
import org.sparsetune.spark.internal.load.IdTable;
import org.sparsetune.spark.internal.load.TallRows;
import org.sparsetune.spark.internal.local.Chunk;

/** A DataFrame with an entry in each of its rows. Each setter returns a changed copy. */
public final class EntryFrame extends MatrixFrame {
  enum Kind {
    INDICES,
    EDGES,
    PAIRS
  }

  private record Shape(long rows, long cols) {}

  private record Labels(Dataset<Row> frame, String idColumn, String valueColumn) {}

  private final Dataset<Row> frame;
  private final Kind kind;
  private final String rowColumn;
  private final String columnColumn;
  private @Nullable String valueColumn;
  private @Nullable Shape shape;
  private @Nullable Labels labels;
  private boolean isSymmetric;

  EntryFrame(Dataset<Row> frame, Kind kind, String rowColumn, String columnColumn) {
    this.frame = frame;
    this.kind = kind;
    this.rowColumn = rowColumn;
    this.columnColumn = columnColumn;
  }

  private EntryFrame with(Consumer<EntryFrame> change) {
    EntryFrame copy = new EntryFrame(frame, kind, rowColumn, columnColumn);
    copy.valueColumn = valueColumn;
    copy.shape = shape;
    copy.labels = labels;
    copy.isSymmetric = isSymmetric;
    change.accept(copy);
    return copy;
  }

  /** Names the column of values. Without one, each entry is 1. */
  public EntryFrame values(String column) {
    return with(copy -> copy.valueColumn = column);
  }

  /** Sets the size of a matrix of indices. By default it is just large enough for its entries. */
  public EntryFrame shape(long rows, long cols) {
    if (kind != Kind.INDICES) {
      throw new IllegalArgumentException("a matrix of ids takes its shape from them");
    }
    Limits.checkShape(rows, cols);
    return with(copy -> copy.shape = new Shape(rows, cols));
  }

  /** Has each entry off the diagonal stand for its mirror image too, as an undirected edge does. */
  public EntryFrame symmetric() {
    if (kind == Kind.PAIRS) {
      throw new IllegalArgumentException(
          "a symmetric matrix has one set of ids; use edges instead of pairs");
    }
    return with(copy -> copy.isSymmetric = true);
  }

  /**
   * Gives a tall matrix the b of least squares, from a frame of row ids and numbers. The fit leaves
   * out a row that is not in that frame. An id that is in it twice is refused.
   */
  public EntryFrame labels(Dataset<Row> byRow, String idColumn, String labelColumn) {
    return with(copy -> copy.labels = new Labels(byRow, idColumn, labelColumn));
  }

  @Override
  Entries entries() {
    Column value = valueColumn == null ? functions.lit(1.0) : Columns.numbers(frame, valueColumn);
    return kind == Kind.INDICES ? byIndices(value) : byIds(value);
  }

  private Entries byIndices(Column value) {
    JavaRDD<Chunk> chunks =
        chunks(
            frame.select(
                Columns.numbers(frame, rowColumn), Columns.numbers(frame, columnColumn), value));
    return shape == null
        ? Entries.indexed(chunks)
        : Entries.indexed(chunks, shape.rows, shape.cols);
  }

  private Entries byIds(Column value) {
    Column row = Columns.ids(frame, rowColumn);
    Column column = Columns.ids(frame, columnColumn);
    IdTable rowIds;
    IdTable columnIds;
    if (kind == Kind.EDGES) {
      Columns.checkAlike(
          Columns.type(frame, rowColumn), Columns.type(frame, columnColumn), columnColumn);
      rowIds = IdTable.distinct("id", frame, rowColumn, columnColumn);
      columnIds = rowIds;
    } else {
      rowIds = IdTable.distinct(rowColumn, frame, rowColumn);
      columnIds = IdTable.distinct(columnColumn, frame, columnColumn);
    }
    Dataset<Row> given =
        frame
            .select(row, column, value, functions.monotonically_increasing_id())
            .toDF("rowId", "columnId", "value", "position");
    // A join may leave rows in any order, but duplicates must be summed in the source's.
    Dataset<Row> found =
        columnIds
            .withIndex(rowIds.withIndex(given, "rowId", "row"), "columnId", "column")
            .select("row", "column", "value", "position")
            .repartition(functions.col("row").plus(functions.col("column")))
            .sortWithinPartitions("position")
            .drop("position");
    return new Entries(chunks(found), rowIds, columnIds);
  }

  /** Takes a frame of rows, columns and values. */
  private JavaRDD<Chunk> chunks(Dataset<Row> triples) {
    String[] names = {rowColumn, columnColumn, String.valueOf(valueColumn)};
    boolean mirrors = isSymmetric;
    boolean isRanked = kind != Kind.INDICES;
    return triples
        .javaRDD()
        .mapPartitions(
            rows ->
                Chunk.gather(
                    rows,
                    (entry, chunk) -> {
                      long i =
                          isRanked ? IdTable.rankOfKnown(entry.get(0)) : index(entry, 0, names[0]);
                      long j =
                          isRanked ? IdTable.rankOfKnown(entry.get(1)) : index(entry, 1, names[1]);
                      double value = Columns.number(entry, 2, names[2]);
                      chunk.add(i, j, value);
                      if (mirrors && i != j) {
                        chunk.add(j, i, value);
                      }
                    }));
  }

  private static long index(Row entry, int field, String name) {
    double index = Columns.number(entry, field, name);
    if (index != Math.rint(index)) {
      throw new IllegalArgumentException(
          "the column " + name + " has the index " + index + ", which is no whole number");
    }
    return (long) index;
  }

  @Override
  TallRows tallRows(int blocks) {
    Entries entries = entries();
    return labels == null
        ? TallRows.of(entries, blocks)
        : TallRows.labelled(
            entries,
            entries
                .rowIds()
                .entries(
                    labels.frame,
                    labels.idColumn,
                    labels.valueColumn,
                    entries.columnIds().count(),
                    /* mayRepeat= */ false),
            blocks);
  }
}
