package org.sparsetune.spark;

import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;

/** Finds the columns that a user names in a DataFrame, and reads them. */
final class Columns {
  private Columns() {}

  /** Takes a name as it is, dots and all. */
  static Column named(String name) {
    return functions.col("`" + name.replace("`", "``") + "`");
  }

  static DataType type(Dataset<Row> frame, String name) {
    if (Stream.of(frame.columns()).noneMatch(name::equalsIgnoreCase)) {
      throw new IllegalArgumentException(
          "there is no column %s in %s".formatted(name, frame.schema().simpleString()));
    }
    return frame.select(named(name)).schema().fields()[0].dataType();
  }

  /** Returns a column of numbers, as doubles. */
  static Column numbers(Dataset<Row> frame, String name) {
    return checked(frame, name, "numbers", NumericType.class::isInstance)
        .cast(DataTypes.DoubleType);
  }

  static Column ids(Dataset<Row> frame, String name) {
    return checked(
        frame,
        name,
        "strings or whole numbers",
        type -> type instanceof StringType || isWhole(type));
  }

  static Column checked(Dataset<Row> frame, String name, String kind, Predicate<DataType> test) {
    DataType type = type(frame, name);
    if (!test.test(type)) {
      throw new IllegalArgumentException(
          "expected %s in the column %s, but found %s".formatted(kind, name, type.simpleString()));
    }
    return named(name);
  }

  /** Spark reads unsigned 64-bit numbers as decimals. */
  private static boolean isWhole(DataType type) {
    return type instanceof IntegralType
        || (type instanceof DecimalType decimal && decimal.scale() == 0);
  }

  /** Refuses to match strings with numbers, which Spark would try by converting them. */
  static void checkAlike(DataType ids, DataType others, String name) {
    if (isWhole(ids) != isWhole(others)) {
      throw new IllegalArgumentException(
          "the ids are of type %s, but the column %s holds %s"
              .formatted(ids.simpleString(), name, others.simpleString()));
    }
  }

  /** Returns the rows in Spark's own form, which it reuses, and which needs no objects. */
  static JavaRDD<InternalRow> read(Dataset<Row> frame) {
    return frame.queryExecution().toRdd().toJavaRDD();
  }

  static void checkPresent(SpecializedGetters row, int field, String name) {
    if (row.isNullAt(field)) {
      throw new IllegalArgumentException("the column " + name + " has a null");
    }
  }

  static double number(InternalRow row, int field, String name) {
    checkPresent(row, field, name);
    return row.getDouble(field);
  }

  /** Returns an id as a {@link Row} holds it. */
  static Object id(InternalRow row, int field, StructField column) {
    checkPresent(row, field, column.name());
    return switch (row.get(field, column.dataType())) {
      case UTF8String text -> text.toString();
      case Decimal decimal -> decimal.toJavaBigDecimal();
      case Object number -> number;
    };
  }
}
