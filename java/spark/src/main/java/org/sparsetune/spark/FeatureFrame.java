package org.sparsetune.spark;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;
import org.sparsetune.spark.internal.load.Columns;
import org.sparsetune.spark.internal.load.Entries;
import org.sparsetune.spark.internal.load.IdTable;
import org.sparsetune.spark.internal.load.MllibSources;
import org.sparsetune.spark.internal.load.TallRows;
import org.sparsetune.spark.internal.local.Chunk;
import org.sparsetune.spark.internal.local.SparseRow;

/**
 * A DataFrame with a whole row of the matrix in each of its rows. The zeros of dense vectors are
 * not stored. Each setter returns a changed copy.
 */
public final class FeatureFrame extends MatrixFrame {
  private static final Set<String> VECTOR_TYPES =
      Set.of("org.apache.spark.ml.linalg.VectorUDT", "org.apache.spark.mllib.linalg.VectorUDT");

  private final Dataset<Row> frame;
  private final String featureColumn;
  private final @Nullable String idColumn;
  private final @Nullable String labelColumn;

  FeatureFrame(
      Dataset<Row> frame,
      String featureColumn,
      @Nullable String idColumn,
      @Nullable String labelColumn) {
    this.frame = frame;
    this.featureColumn = featureColumn;
    this.idColumn = idColumn;
    this.labelColumn = labelColumn;
  }

  /** Names the column of the rows' ids. Without one, rows go by their position, as {@code row}. */
  public FeatureFrame ids(String column) {
    return new FeatureFrame(frame, featureColumn, column, labelColumn);
  }

  /** Names the column that gives a tall matrix the b of least squares. */
  public FeatureFrame labels(String column) {
    return new FeatureFrame(frame, featureColumn, idColumn, column);
  }

  @Override
  TallRows tallRows(int blocks) {
    Column id = idColumn == null ? functions.lit(0) : Columns.ids(frame, idColumn);
    Dataset<Row> selected =
        labelColumn == null
            ? frame.select(features(), id)
            : frame.select(features(), id, Columns.numbers(frame, labelColumn));
    String idName = String.valueOf(idColumn);
    JavaRDD<SparseRow> rows = read(selected, cell -> Columns.present(cell, idName));
    return new TallRows(
        rows, idColumn == null ? null : selected.schema().apply(1), null, labelColumn != null);
  }

  @Override
  Entries entries() {
    if (idColumn == null) {
      JavaRDD<SparseRow> rows =
          TallRows.withPositions(read(frame.select(features(), functions.lit(0)), cell -> cell));
      return entries(rows, IdTable.indices("row", Math.toIntExact(rows.count()))).measured();
    }
    IdTable ids = IdTable.distinct(idColumn, frame, idColumn);
    Dataset<Row> given = frame.select(features(), Columns.named(idColumn)).toDF("features", "id");
    if (ids.count() != frame.count()) {
      List<Row> repeated = given.groupBy("id").count().where("count > 1").takeAsList(1);
      throw repeated.isEmpty()
          ? Columns.unstableSource()
          : new IllegalArgumentException(
              "the column %s has the id %s more than once"
                  .formatted(idColumn, repeated.getFirst().get(0)));
    }
    return entries(
        read(ids.withIndex(given, "id", "row").select("features", "row"), IdTable::rankOfKnown),
        ids);
  }

  /** Takes rows whose ids are their indices. */
  private static Entries entries(JavaRDD<SparseRow> rows, IdTable rowIds) {
    int cols = rows.map(SparseRow::size).take(1).stream().findFirst().orElse(0);
    return new Entries(
        rows.mapPartitions(
            part ->
                Chunk.gather(
                    part,
                    (row, chunk) -> {
                      SparseRow.checkSizes(cols, row.size());
                      row.addTo(chunk, (Long) requireNonNull(row.id()));
                    })),
        rowIds,
        IdTable.indices("column", cols));
  }

  private Column features() {
    Column given =
        Columns.checked(
            frame,
            featureColumn,
            "ML vectors or arrays of numbers",
            type ->
                VECTOR_TYPES.contains(type.getClass().getName())
                    || (type instanceof ArrayType array
                        && array.elementType() instanceof NumericType));
    return isArray() ? given.cast(DataTypes.createArrayType(DataTypes.DoubleType)) : given;
  }

  private boolean isArray() {
    return Columns.type(frame, featureColumn) instanceof ArrayType;
  }

  /** Takes a frame of features, ids and perhaps labels, and what checks each id. */
  private JavaRDD<SparseRow> read(
      Dataset<Row> selected,
      org.apache.spark.api.java.function.Function<Object, Object> checkedId) {
    boolean isArray = isArray();
    String name = featureColumn;
    String labelName = String.valueOf(labelColumn);
    return selected
        .javaRDD()
        .map(
            row -> {
              Object cell = Columns.cell(row, 0, name);
              SparseRow features =
                  isArray
                      ? SparseRow.ofDense(numbers(row.getList(0), name))
                      : MllibSources.row(cell);
              return features.named(
                  checkedId.call(row.get(1)),
                  row.size() > 2 ? Columns.number(row, 2, labelName) : null);
            });
  }

  private static double[] numbers(List<Object> array, String name) {
    double[] numbers = new double[array.size()];
    int k = 0;
    for (Object number : array) {
      numbers[k++] = (Double) Columns.present(number, name);
    }
    return numbers;
  }
}
