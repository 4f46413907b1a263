package org.sparsetune.spark;

import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The user's names for a matrix's rows or columns, which turn vectors into DataFrames and back.
 * Entry i of a vector belongs to the id of rank i, in ascending order. If a matrix was given by
 * indices, those are its ids. The ids stay on the executors, and outlive the matrix.
 */
public final class Ids {
  private static final String ID = "id";
  private static final String INDEX = "index";

  /** So many ids are quicker sent to every executor than joined by a shuffle. */
  private static final int MOST_BROADCAST = 200_000;

  private final String name;
  private final int count;

  /** Has the columns id and index. Null if those are the same. */
  private final @Nullable Dataset<Row> ranked;

  private Ids(String name, int count, @Nullable Dataset<Row> ranked) {
    this.name = name;
    this.count = count;
    this.ranked = ranked;
  }

  static Ids indices(String name, int count) {
    return new Ids(name, count, null);
  }

  /** Ranks the different values in a frame's only column. */
  static Ids distinct(String name, Dataset<Row> ids) {
    StructField field =
        new StructField(name, ids.schema().fields()[0].dataType(), false, Metadata.empty());
    // A lost partition is computed again with the same bounds, and so with the same ranks.
    JavaRDD<Row> ranks =
        Columns.read(ids.toDF(ID).distinct().sort(ID))
            .map(row -> Columns.id(row, 0, field))
            .zipWithIndex()
            .map(rank -> RowFactory.create(rank._1(), rank._2()));
    long count = ranks.count();
    Limits.checkShape(count, count);
    StructType schema =
        new StructType().add(ID, field.dataType(), false).add(INDEX, DataTypes.LongType, false);
    return new Ids(name, (int) count, ids.sparkSession().createDataFrame(ranks, schema));
  }

  public int count() {
    return count;
  }

  /** Returns the name of the ids' column in the frames that this makes. */
  public String name() {
    return name;
  }

  /** Returns each id with its {@code index} in a vector. */
  public Dataset<Row> table() {
    return ranked().toDF(name, INDEX);
  }

  /** Returns each id with its entry of a vector, in a column of this name. The vector is copied. */
  public Dataset<Row> toFrame(String column, double[] vector) {
    return toFrame(column, DataTypes.DoubleType, new double[][] {vector}, entries -> entries[0]);
  }

  /** Returns each id with an array of its entries in several vectors, such as eigenvectors. */
  public Dataset<Row> toFrame(String column, double[][] vectors) {
    return toFrame(
        column, DataTypes.createArrayType(DataTypes.DoubleType, false), vectors, all -> all);
  }

  private Dataset<Row> toFrame(
      String column,
      DataType type,
      double[][] vectors,
      org.apache.spark.api.java.function.Function<double[], Object> cell) {
    Dataset<Row> table = ranked();
    SentVectors sent = new SentVectors(table.sparkSession().sparkContext(), vectors, count);
    return table
        .sparkSession()
        .createDataFrame(
            table
                .javaRDD()
                .map(
                    row ->
                        RowFactory.create(
                            row.get(0), cell.call(sent.entries((int) row.getLong(1))))),
            schema(
                new StructField(
                    name, table.schema().fields()[0].dataType(), false, Metadata.empty()),
                column,
                type));
  }

  /** Returns the schema of a frame of results. */
  static StructType schema(StructField ids, String column, DataType type) {
    if (column.equalsIgnoreCase(ids.name())) {
      throw new IllegalArgumentException("the ids' column is already called " + column);
    }
    return new StructType().add(ids).add(column, type, false);
  }

  /**
   * Returns the vector that has a frame's numbers at its ids, and 0 elsewhere. The numbers of a
   * repeated id are summed.
   *
   * @throws IllegalArgumentException if an id is not one of these, or a cell is null
   */
  public double[] toVector(Dataset<Row> frame, String idColumn, String valueColumn) {
    Limits.checkVectors(count);
    double[] vector = new double[count];
    return Rdds.unwrapping(
        () -> {
          for (byte[] packet :
              entries(frame, idColumn, valueColumn, 0).map(Chunk::pack).collect()) {
            Chunk chunk = Chunk.unpack(packet);
            for (int k = 0; k < chunk.size; k++) {
              vector[chunk.rows[k]] += chunk.values[k];
            }
          }
          return vector;
        });
  }

  /** Returns a frame's numbers as entries in one column of a matrix that has these ids as rows. */
  JavaRDD<Chunk> entries(Dataset<Row> frame, String idColumn, String valueColumn, int column) {
    Columns.checkAlike(
        ranked == null ? DataTypes.LongType : ranked.schema().fields()[0].dataType(),
        Columns.type(frame, idColumn),
        idColumn);
    Dataset<Row> given =
        frame.select(
            Columns.ids(frame, idColumn).as("given"),
            Columns.numbers(frame, valueColumn).as("value"));
    Dataset<Row> found =
        withIndex(given, "given", "row")
            .select("row", "value", "given")
            .repartition(functions.col("row"))
            .sortWithinPartitions("row", "value");
    StructField id =
        new StructField(idColumn, given.schema().fields()[0].dataType(), true, Metadata.empty());
    return Columns.read(found)
        .mapPartitions(
            rows ->
                Chunk.gather(
                    rows,
                    (row, chunk) -> {
                      if (row.isNullAt(0)) {
                        throw new IllegalArgumentException(
                            "the matrix has no id " + Columns.id(row, 2, id));
                      }
                      chunk.add(row.getLong(0), column, Columns.number(row, 1, valueColumn));
                    }));
  }

  /** Adds a column with the index of each id, or null for an unknown one. */
  Dataset<Row> withIndex(Dataset<Row> frame, String idColumn, String indexColumn) {
    Column id = functions.col(idColumn);
    if (ranked == null) {
      return frame.withColumn(
          indexColumn, functions.when(id.between(0, count - 1), id.cast(DataTypes.LongType)));
    }
    Dataset<Row> table = ranked.toDF(idColumn, indexColumn);
    return frame.join(
        count <= MOST_BROADCAST ? functions.broadcast(table) : table, idColumn, "left");
  }

  /** Takes a frame of indices and one more column, and returns it with ids in their place. */
  Dataset<Row> named(Dataset<Row> byIndex) {
    String column = byIndex.columns()[1];
    return ranked == null
        ? byIndex
        : ranked.join(byIndex.toDF(INDEX, "value"), INDEX).select(ID, "value").toDF(name, column);
  }

  private Dataset<Row> ranked() {
    return ranked != null
        ? ranked
        : SparkSession.builder()
            .getOrCreate()
            .range(count)
            .select(functions.col(ID), functions.col(ID).as(INDEX));
  }
}
