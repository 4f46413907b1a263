package org.sparsetune.spark;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * A DataFrame with a whole row of the matrix in each of its rows. The zeros of dense vectors are
 * not stored. Each setter returns a changed copy.
 */
public final class FeatureFrame extends MatrixFrame {
  private static final Set<String> VECTOR_TYPES =
      Set.of("org.apache.spark.ml.linalg.VectorUDT", "org.apache.spark.mllib.linalg.VectorUDT");

  // The fields in which Spark stores an ML vector.
  private static final int KIND = 0;
  private static final int SIZE = 1;
  private static final int INDICES = 2;
  private static final int VALUES = 3;
  private static final int FIELDS = 4;
  private static final byte SPARSE = 0;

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
    Column label = labelColumn == null ? functions.lit(0.0) : Columns.numbers(frame, labelColumn);
    if (idColumn == null) {
      return TallRows.numbered(read(frame.select(features(), label), null), labelColumn != null);
    }
    Dataset<Row> selected = frame.select(features(), label, Columns.ids(frame, idColumn));
    StructField id = selected.schema().fields()[2];
    return TallRows.keyed(read(selected, id), id, labelColumn != null);
  }

  @Override
  Entries entries() {
    Dataset<Row> given = frame.select(features().as("features"), functions.lit(0.0).as("label"));
    if (idColumn == null) {
      JavaRDD<SparseRow> rows = TallRows.withPositions(read(given, null));
      return entries(rows, Ids.indices("row", Math.toIntExact(rows.count())));
    }
    Ids ids = Ids.distinct(idColumn, frame.select(Columns.ids(frame, idColumn)));
    if (ids.count() != frame.count()) {
      throw new IllegalArgumentException("the column " + idColumn + " has an id more than once");
    }
    Dataset<Row> found =
        ids.withIndex(
                frame
                    .select(features(), functions.lit(0.0), Columns.named(idColumn))
                    .toDF("features", "label", "id"),
                "id",
                "row")
            .select("features", "label", "row");
    return entries(read(found, found.schema().fields()[2]), ids);
  }

  /** Takes rows whose ids are their indices. */
  private static Entries entries(JavaRDD<SparseRow> rows, Ids rowIds) {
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
        Ids.indices("column", cols));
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

  /** Takes a frame of features, labels and perhaps ids. */
  private JavaRDD<SparseRow> read(Dataset<Row> selected, @Nullable StructField idField) {
    boolean isArray = isArray();
    String name = featureColumn;
    String labelName = String.valueOf(labelColumn);
    return Columns.read(selected)
        .map(
            row -> {
              Columns.checkPresent(row, 0, name);
              double label = Columns.number(row, 1, labelName);
              Object id = idField == null ? null : Columns.id(row, 2, idField);
              return isArray
                  ? SparseRow.ofDense(id, label, numbers(row.getArray(0), name))
                  : ofVector(id, label, row.getStruct(0, FIELDS));
            });
  }

  private static double[] numbers(ArrayData array, String name) {
    for (int k = 0; k < array.numElements(); k++) {
      Columns.checkPresent(array, k, name);
    }
    return array.toDoubleArray();
  }

  private static SparseRow ofVector(@Nullable Object id, double label, InternalRow vector) {
    double[] values = vector.getArray(VALUES).toDoubleArray();
    return vector.getByte(KIND) == SPARSE
        ? new SparseRow(
            id, label, vector.getInt(SIZE), vector.getArray(INDICES).toIntArray(), values)
        : SparseRow.ofDense(id, label, values);
  }
}
