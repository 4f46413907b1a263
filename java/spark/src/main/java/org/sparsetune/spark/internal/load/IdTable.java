package org.sparsetune.spark.internal.load;

import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.sparsetune.spark.internal.cluster.Limits;
import org.sparsetune.spark.internal.local.Chunk;

/**
 * The ids of a matrix's rows or columns, each with its rank.
 *
 * @param ranked has the columns id and index, or is null if those are the same
 */
public record IdTable(String name, int count, @Nullable Dataset<Row> ranked) {
  private static final String ID = "id";
  private static final String INDEX = "index";

  /** So many ids are quicker sent to every executor than joined by a shuffle. */
  private static final int MAX_BROADCAST = 200_000;

  public static IdTable indices(String name, int count) {
    return new IdTable(name, count, null);
  }

  /** Ranks the different values in some columns of a frame, and refuses a null. */
  public static IdTable distinct(String name, Dataset<Row> frame, String... columns) {
    // Beside a null stands the name of its column.
    Dataset<Row> ids =
        Stream.of(columns)
            .map(
                column ->
                    frame.select(
                        Columns.ids(frame, column).as(ID),
                        functions.when(Columns.named(column).isNull(), column)))
            .reduce(Dataset::union)
            .orElseThrow();
    // A lost partition is computed again with the same bounds, and so with the same ranks.
    JavaRDD<Row> ranks =
        ids.distinct()
            .sort(ID)
            .javaRDD()
            .map(row -> Columns.cell(row, 0, row.getString(1)))
            .zipWithIndex()
            .map(rank -> RowFactory.create(rank._1(), rank._2()));
    long count = ranks.count();
    Limits.checkShape(count, count);
    StructType schema =
        new StructType()
            .add(ID, ids.schema().apply(0).dataType(), false)
            .add(INDEX, DataTypes.LongType, false);
    return new IdTable(name, (int) count, ids.sparkSession().createDataFrame(ranks, schema));
  }

  /** Returns the index that {@link #withIndex} found for an id of the frame that was ranked. */
  public static long rankOfKnown(@Nullable Object index) {
    if (index == null) {
      throw Columns.unstableSource();
    }
    return (Long) index;
  }

  /** Returns the schema of a frame of results. */
  public static StructType schema(StructField ids, String column, DataType type) {
    if (column.equalsIgnoreCase(ids.name())) {
      throw new IllegalArgumentException("the ids' column is already called " + column);
    }
    return new StructType().add(ids).add(column, type, false);
  }

  public StructField field() {
    return DataTypes.createStructField(
        name, ranked == null ? DataTypes.LongType : ranked.schema().apply(0).dataType(), false);
  }

  /** Returns each id with its index. */
  public Dataset<Row> table() {
    return (ranked != null
            ? ranked
            : SparkSession.builder().getOrCreate().range(count).select(ID, ID))
        .toDF(name, INDEX);
  }

  /**
   * Returns a frame's numbers as entries in one column of a matrix that has these ids as rows.
   *
   * @param mayRepeat whether an id may have several numbers
   */
  public JavaRDD<Chunk> entries(
      Dataset<Row> frame, String idColumn, String valueColumn, int column, boolean mayRepeat) {
    Columns.checkAlike(field().dataType(), Columns.type(frame, idColumn), idColumn);
    Dataset<Row> given =
        frame.select(
            Columns.ids(frame, idColumn).as("given"),
            Columns.numbers(frame, valueColumn).as("value"));
    return withIndex(given, "given", "row")
        .select("row", "value", "given")
        .repartition(functions.col("row"))
        .sortWithinPartitions("row", "value")
        .javaRDD()
        .mapPartitions(
            rows -> {
              long[] previous = {-1};
              return Chunk.gather(
                  rows,
                  (row, chunk) -> {
                    Object id = Columns.cell(row, 2, idColumn);
                    if (row.isNullAt(0)) {
                      throw new IllegalArgumentException("the matrix has no id " + id);
                    }
                    if (!mayRepeat && row.getLong(0) == previous[0]) {
                      throw new IllegalArgumentException(
                          "the id " + id + " has more than one label");
                    }
                    previous[0] = row.getLong(0);
                    chunk.add(row.getLong(0), column, Columns.number(row, 1, valueColumn));
                  });
            });
  }

  /** Adds a column with the index of each id, or null for an unknown one. */
  public Dataset<Row> withIndex(Dataset<Row> frame, String idColumn, String indexColumn) {
    Column id = functions.col(idColumn);
    if (ranked == null) {
      return frame.withColumn(
          indexColumn, functions.when(id.between(0, count - 1), id.cast(DataTypes.LongType)));
    }
    Dataset<Row> table = ranked.toDF(idColumn, indexColumn);
    return frame.join(
        count <= MAX_BROADCAST ? functions.broadcast(table) : table, idColumn, "left");
  }

  /** Takes a frame of indices and one more column, and returns it with ids in their place. */
  Dataset<Row> named(Dataset<Row> byIndex) {
    String column = byIndex.columns()[1];
    return ranked == null
        ? byIndex
        : ranked.join(byIndex.toDF(INDEX, "value"), INDEX).select(ID, "value").toDF(name, column);
  }
}
