package org.sparsetune.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.sparsetune.spark.internal.cluster.BlockStore;

@Timeout(180)
class FramesTest {
  private static final SparkLoader LOADER = SparkMatrix.loader();
  private static final AtomicLong READS = new AtomicLong();

  private static Dataset<Row> frame(String values, String... names) {
    return Sparks.session().sql("values " + values).toDF(names);
  }

  private static Map<Object, Double> product(SparkMatrix a, double[] x) {
    double[] y = new double[a.rows()];
    a.multiply(x, y);
    return Sparks.byId(a.rowIds().toFrame("y", y));
  }

  @Test
  void edgesWithoutValuesGiveResultsByName() {
    Dataset<Row> edges =
        frame("('ann', 'bob'), ('bob', 'Çem'), ('ann', 'bob'), ('dee', 'dee')", "from.user", "to");
    EntryFrame graph = MatrixFrame.edges(edges, "from.user", "TO");
    try (SparkMatrix directed = LOADER.from(graph);
        SparkMatrix both = LOADER.from(graph.symmetric())) {
      Ids ids = both.columnIds();
      double[] x =
          ids.toVector(
              frame("('bob', 1), ('Çem', 10), ('dee', 60), ('dee', 40)", "who", "x"), "who", "x");
      assertThat(x).containsExactly(0, 1, 100, 10);
      assertThat(product(directed, x))
          .isEqualTo(Map.of("ann", 2.0, "bob", 10.0, "Çem", 0.0, "dee", 100.0));
      assertThat(product(both, x))
          .isEqualTo(Map.of("ann", 2.0, "bob", 10.0, "Çem", 1.0, "dee", 100.0));
      assertThat(ids.table().columns()).containsExactly("id", "index");
      assertThat(Sparks.byId(ids.toFrame("v", new double[][] {x, {1, 2, 3, 4}})))
          .containsEntry("dee", List.of(100.0, 3.0));
      assertThatThrownBy(() -> ids.toVector(frame("('eve', 1)", "who", "x"), "who", "x"))
          .hasMessage("the matrix has no id eve");
      assertThatThrownBy(() -> ids.toVector(frame("(1, 1)", "who", "x"), "who", "x"))
          .hasMessage("the ids are of type string, but the column who holds int");
      assertThatThrownBy(() -> ids.toFrame("y", new double[3])).hasMessageContaining("needs 4");
    }
  }

  @Test
  void idsKeepAll64BitsAndResultsOutliveTheMatrix() {
    Dataset<Row> ratings =
        frame(
            "(9223372036854775807, 18446744073709551615, 2.5), (9223372036854775806, 7, 1), (-1, 7, 4)",
            "user",
            "item",
            "stars");
    SparkMatrix a = LOADER.from(MatrixFrame.pairs(ratings, "user", "item").values("stars"));
    assertThat(product(a, new double[] {1, 10}))
        .isEqualTo(Map.of(Long.MAX_VALUE, 25.0, Long.MAX_VALUE - 1, 1.0, -1L, 4.0));
    Dataset<Row> byItem = a.columnIds().toFrame("x", new double[] {1, 10});
    a.close();
    assertThat(byItem.columns()).containsExactly("item", "x");
    assertThat(Sparks.byId(byItem)).containsEntry(new BigDecimal("18446744073709551615"), 10.0);
  }

  @Test
  void duplicatesOfIdsAreSummedInTheFramesOrder() {
    Dataset<Row> edges =
        Sparks.session()
            .range(0, 900, 1, 5)
            .selectExpr("string(id % 3) as a", "'x' as b", "exp(id % 29) / (id + 1) as w");
    double[] expected = new double[3];
    edges
        .collectAsList()
        .forEach(row -> expected[Integer.parseInt(row.getString(0))] += row.getDouble(2));
    try (SparkMatrix a = LOADER.from(MatrixFrame.pairs(edges, "a", "b").values("w"))) {
      double[] y = new double[3];
      a.multiply(new double[] {1}, y);
      assertThat(y).isEqualTo(expected);
    }
  }

  @Test
  void featuresAndNamedIndicesMakeAMatrix() {
    Dataset<Row> rows = frame("('z', array(1, 0, 2)), ('y', array(0, 3, 0))", "name", "features");
    double[] x = {1, 10, 100};
    FeatureFrame features = MatrixFrame.features(rows, "features");
    try (SparkMatrix named = LOADER.from(features.ids("name"));
        SparkMatrix numbered = LOADER.from(features);
        SparkMatrix indexed =
            LOADER.from(
                MatrixFrame.indices(frame("(2, 0), (1, 1)", "j", "i"), "i", "j").shape(3, 3))) {
      assertThat(product(named, x)).isEqualTo(Map.of("z", 201.0, "y", 30.0));
      assertThat(named.nonzeros()).isEqualTo(3);
      assertThat(product(numbered, x)).isEqualTo(Map.of(0L, 201.0, 1L, 30.0));
      assertThat(product(indexed, x)).isEqualTo(Map.of(0L, 100.0, 1L, 10.0, 2L, 0.0));
    }
  }

  @Test
  void aFrameWithNoRowsIsAnEmptyMatrix() {
    Dataset<Row> none = frame("('a', 'b', array(1))", "a", "b", "features").where("false");
    try (SparkMatrix graph = LOADER.from(MatrixFrame.edges(none, "a", "b"));
        TallMatrix tall = LOADER.tall(MatrixFrame.features(none, "features"))) {
      assertThat(product(graph, new double[0])).isEmpty();
      assertThat(graph.multigrid().suits()).isFalse();
      assertThat(tall.rows()).isZero();
    }
  }

  @Test
  void badFramesAreRefusedWithTheCause() {
    Dataset<Row> bad =
        frame(
            "('a', 1, 0.5, null, array(1)), (null, 2, 1, 1, array(1, 2))",
            "s",
            "n",
            "d",
            "gap",
            "features");
    Map<String, MatrixFrame> cases = new LinkedHashMap<>();
    cases.put("there is no column nope", MatrixFrame.edges(bad, "n", "nope"));
    cases.put("the column n holds int", MatrixFrame.edges(bad, "s", "n"));
    cases.put("strings or whole numbers in the column d", MatrixFrame.pairs(bad, "n", "d"));
    cases.put("the column s has a null", MatrixFrame.pairs(bad, "s", "n"));
    cases.put(
        "column s has a null",
        MatrixFrame.edges(bad.withColumn("t", functions.lit("a")), "t", "s"));
    cases.put(
        "s has a null", MatrixFrame.features(bad.selectExpr("s", "array(n) as v"), "v").ids("s"));
    cases.put("the column gap has a null", MatrixFrame.indices(bad, "n", "n").values("gap"));
    cases.put("numbers in the column s", MatrixFrame.indices(bad, "n", "n").values("s"));
    cases.put("the index 0.5", MatrixFrame.indices(bad, "n", "d"));
    cases.put("ML vectors or arrays", MatrixFrame.features(bad, "n"));
    cases.put("one row has 1 features, but another has 2", MatrixFrame.features(bad, "features"));
    cases.forEach(
        (message, frame) -> {
          assertThatThrownBy(() -> LOADER.from(frame))
              .isInstanceOf(IllegalArgumentException.class)
              .hasMessageContaining(message);
          assertThatThrownBy(() -> LOADER.tall(frame))
              .isInstanceOf(IllegalArgumentException.class)
              .hasMessageContaining(message);
        });
    assertThatThrownBy(() -> LOADER.from(frame("(0, 0, 1), (null, 1, 1)", "i", "j", "v")))
        .hasMessage("the column i has a null");
    assertThatThrownBy(
            () ->
                LOADER.from(
                    MatrixFrame.features(frame("(7, array(1)), (7, array(2))", "n", "v"), "v")
                        .ids("n")))
        .hasMessage("the column n has the id 7 more than once");
    assertThat(BlockStore.size()).isZero();
  }

  /** A limit after a shuffle may do the same, but need not. */
  @Test
  void aSourceThatChangesBetweenReadingsIsNamed() {
    Column counter =
        functions
            .udf((UDF0<Long>) () -> READS.incrementAndGet(), DataTypes.LongType)
            .asNondeterministic()
            .apply();
    Dataset<Row> changing =
        Sparks.session().range(3).withColumn("i", counter).withColumn("v", functions.array("id"));
    for (MatrixFrame frame :
        List.of(
            MatrixFrame.edges(changing, "i", "id"),
            MatrixFrame.pairs(changing, "id", "i"),
            MatrixFrame.indices(changing, "i", "id"),
            MatrixFrame.features(changing, "v").ids("i"))) {
      assertThatThrownBy(() -> LOADER.from(frame))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageStartingWith("the source is not deterministic");
    }
  }
}
