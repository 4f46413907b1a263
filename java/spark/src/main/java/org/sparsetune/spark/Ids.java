package org.sparsetune.spark;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.sparsetune.spark.internal.cluster.Limits;
import org.sparsetune.spark.internal.cluster.Rdds;
import org.sparsetune.spark.internal.cluster.SentVectors;
import org.sparsetune.spark.internal.load.IdTable;
import org.sparsetune.spark.internal.local.Chunk;

/**
 * The user's names for a matrix's rows or columns, which turn vectors into DataFrames and back.
 * Entry i of a vector belongs to the id of rank i, in ascending order. If a matrix was given by
 * indices, those are its ids. The ids stay on the executors, and outlive the matrix.
 */
public final class Ids {
  private final IdTable ids;

  Ids(IdTable ids) {
    this.ids = ids;
  }

  public int count() {
    return ids.count();
  }

  /** Returns the name of the ids' column in the frames that this makes. */
  public String name() {
    return ids.name();
  }

  /** Returns each id with its {@code index} in a vector. */
  public Dataset<Row> table() {
    return ids.table();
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
    Dataset<Row> table = table();
    SentVectors sent = new SentVectors(table.sparkSession().sparkContext(), vectors, count());
    return table
        .sparkSession()
        .createDataFrame(
            table
                .javaRDD()
                .map(
                    row ->
                        RowFactory.create(
                            row.get(0), cell.call(sent.entries((int) row.getLong(1))))),
            IdTable.schema(ids.field(), column, type));
  }

  /**
   * Returns the vector that has a frame's numbers at its ids, and 0 elsewhere. The numbers of a
   * repeated id are summed.
   *
   * @throws IllegalArgumentException if an id is not one of these, or a cell is null
   */
  public double[] toVector(Dataset<Row> frame, String idColumn, String valueColumn) {
    Limits.checkVectors(count());
    double[] vector = new double[count()];
    return Rdds.unwrapping(
        () -> {
          for (byte[] packet :
              ids.entries(frame, idColumn, valueColumn, 0, /* mayRepeat= */ true)
                  .map(Chunk::pack)
                  .collect()) {
            Chunk chunk = Chunk.unpack(packet);
            for (int k = 0; k < chunk.size; k++) {
              vector[chunk.rows[k]] += chunk.values[k];
            }
          }
          return vector;
        });
  }
}
