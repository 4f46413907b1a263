package org.sparsetune.spark.internal.load;

import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** Finds the columns that a user names in a DataFrame, and reads them. */
public final class Columns {
  private Columns() {}

  /** Takes a name as it is, dots and all. */
  public static Column named(String name) {
    return functions.col("`" + name.replace("`", "``") + "`");
  }

  public static DataType type(Dataset<Row> frame, String name) {
    if (Stream.of(frame.columns()).noneMatch(name::equalsIgnoreCase)) {
      throw new IllegalArgumentException(
          "there is no column %s in %s".formatted(name, frame.schema().simpleString()));
    }
    return frame.select(named(name)).schema().fields()[0].dataType();
  }

  /** Returns a column of numbers, as doubles. */
  public static Column numbers(Dataset<Row> frame, String name) {
    return checked(frame, name, "numbers", NumericType.class::isInstance)
        .cast(DataTypes.DoubleType);
  }

  public static Column ids(Dataset<Row> frame, String name) {
    return checked(
        frame,
        name,
        "strings or whole numbers",
        type -> type instanceof StringType || isWhole(type));
  }

  public static Column checked(
      Dataset<Row> frame, String name, String kind, Predicate<DataType> test) {
    DataType type = type(frame, name);
    if (!test.test(type)) {
      throw new IllegalArgumentException(
          "expected %s in the column %s, but found %s".formatted(kind, name, type.simpleString()));
    }
    return named(name);
  }

  /** Spark reads unsigned 64-bit numbers as decimals. */
  private static boolean isWhole(DataType type) {
    return Set.of(
                DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType)
            .contains(type)
        || (type instanceof DecimalType decimal && decimal.scale() == 0);
  }

  /** Refuses to match strings with numbers, which Spark would try by converting them. */
  public static void checkAlike(DataType ids, DataType others, String name) {
    if (isWhole(ids) != isWhole(others)) {
      throw new IllegalArgumentException(
          "the ids are of type %s, but the column %s holds %s"
              .formatted(ids.simpleString(), name, others.simpleString()));
    }
  }

  /** Returns a cell, which the user knows by this name. */
  public static Object cell(Row row, int field, String name) {
    return present(row.get(field), name);
  }

  public static Object present(@Nullable Object cell, String name) {
    if (cell == null) {
      throw nullIn(name);
    }
    return cell;
  }

  static IllegalArgumentException nullIn(String name) {
    return new IllegalArgumentException("the column " + name + " has a null");
  }

  public static double number(Row row, int field, String name) {
    return ((Number) cell(row, field, name)).doubleValue();
  }

  /** Returns the complaint for a source that has contradicted an earlier reading of it. */
  public static IllegalArgumentException unstableSource() {
    return new IllegalArgumentException(
        "the source is not deterministic: it gave other rows when it was read again, as a limit or a sample after a shuffle may; checkpoint it, or write it to a file, first");
  }
}
