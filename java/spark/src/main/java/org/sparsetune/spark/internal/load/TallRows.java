package org.sparsetune.spark.internal.load;

import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.spark.internal.local.Chunk;
import org.sparsetune.spark.internal.local.RowReader;
import org.sparsetune.spark.internal.local.SparseRow;

/**
 * The rows of a tall matrix, each whole in one partition.
 *
 * @param id the column of the rows' ids, or null if rows go by their position
 * @param shuffled the entries that the rows were put together from, if any. Their ids are then
 *     indices.
 */
public record TallRows(
    JavaRDD<SparseRow> rows,
    @Nullable StructField id,
    @Nullable Entries shuffled,
    boolean hasLabels) {

  public static TallRows of(Entries entries, int blocks) {
    return of(entries, entries.shuffle(blocks), false);
  }

  /** The labels travel as entries in one more column. */
  public static TallRows labelled(Entries entries, JavaRDD<Chunk> labels, int blocks) {
    return of(entries, entries.shuffleWith(labels, blocks), true);
  }

  private static TallRows of(Entries entries, Entries.Shuffled shuffled, boolean hasLabels) {
    int[] first = shuffled.firstRows();
    int cols = entries.columnIds().count();
    JavaRDD<SparseRow> rows =
        shuffled
            .byBlock()
            .mapPartitionsWithIndex(
                (block, chunks) -> assemble(chunks, first[block], first[block + 1], cols), false);
    return new TallRows(rows, positions(entries.rowIds().name()), entries, hasLabels);
  }

  private static Iterator<SparseRow> assemble(Iterator<Chunk> chunks, int from, int to, int cols) {
    CsrMatrix.Builder builder = CsrMatrix.builder(to - from, cols + 1);
    chunks.forEachRemaining(
        chunk -> builder.addAll(chunk.rows, chunk.columns, chunk.values, chunk.size));
    CsrMatrix matrix = builder.finish(1);
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) _ -> matrix.close());
    RowReader reader = new RowReader(matrix);
    return IntStream.range(from, to)
        .mapToObj(
            row -> {
              int length = reader.read(row - from);
              Double label = null;
              if (length > 0 && reader.columns[length - 1] == cols) {
                label = reader.values[--length];
              }
              return new SparseRow(
                  (long) row,
                  label,
                  cols,
                  Arrays.copyOf(reader.columns, length),
                  Arrays.copyOf(reader.values, length));
            })
        .iterator();
  }

  private static StructField positions(String name) {
    return DataTypes.createStructField(name, DataTypes.LongType, false);
  }

  public static JavaRDD<SparseRow> withPositions(JavaRDD<SparseRow> rows) {
    return rows.zipWithIndex()
        .map(numbered -> numbered._1().named(numbered._2(), numbered._1().label()));
  }

  /** Returns whether its partitions are the source's, and not yet blocks. */
  public boolean mayMerge() {
    return shuffled == null;
  }

  public IdTable columnIds(int sizeOfRows) {
    return shuffled == null ? IdTable.indices("column", sizeOfRows) : shuffled.columnIds();
  }

  /** Returns each row's id with a value. It reads the source, and so outlives the blocks. */
  public Dataset<Row> toFrame(
      String column,
      DataType type,
      org.apache.spark.api.java.function.Function<SparseRow, Object> cell) {
    Dataset<Row> frame =
        SparkSession.builder()
            .getOrCreate()
            .createDataFrame(
                (id == null ? withPositions(rows) : rows)
                    .map(row -> RowFactory.create(row.id(), cell.call(row))),
                IdTable.schema(id == null ? positions("row") : id, column, type));
    return shuffled == null ? frame : shuffled.rowIds().named(frame);
  }
}
