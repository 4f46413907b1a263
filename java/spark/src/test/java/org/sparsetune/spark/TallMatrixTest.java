package org.sparsetune.spark;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.QRDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.Outcome;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.spark.internal.cluster.BlockStore;

/** The references are Commons Math's dense factorisations. */
@Timeout(180)
class TallMatrixTest {
  private static final int ROWS = 300;
  private static final int COLS = 14;
  private static final double[] LABELS = Matrices.random(ROWS, 2);
  private static final RealMatrix DENSE = dense();

  private static RealMatrix dense() {
    SplittableRandom random = new SplittableRandom(1);
    RealMatrix dense = MatrixUtils.createRealMatrix(ROWS, COLS);
    for (int k = 0; k < 4 * ROWS; k++) {
      dense.setEntry(k / 4, random.nextInt(COLS), random.nextDouble());
    }
    return dense;
  }

  /** Has sparse and dense vectors in turn. */
  private static Dataset<Row> frame(RealMatrix matrix, double[] labels) {
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < labels.length; i++) {
      Vector dense = Vectors.dense(matrix.getRow(i));
      rows.add(RowFactory.create("r" + i, labels[i], i % 2 == 0 ? dense : dense.toSparse()));
    }
    return Sparks.session()
        .createDataFrame(
            rows,
            new StructType()
                .add("name", "string")
                .add("label", "double")
                .add("features", SQLDataTypes.VectorType()));
  }

  private static TallMatrix load(RealMatrix matrix, double[] labels) {
    return SparkMatrix.loader()
        .tall(MatrixFrame.features(frame(matrix, labels), "features").ids("name").labels("label"));
  }

  private static double[] fit(double damping) {
    RealMatrix stacked = MatrixUtils.createRealMatrix(ROWS + COLS, COLS);
    stacked.setSubMatrix(DENSE.getData(), 0, 0);
    IntStream.range(0, COLS).forEach(j -> stacked.setEntry(ROWS + j, j, damping));
    return new QRDecomposition(stacked)
        .getSolver()
        .solve(MatrixUtils.createRealVector(Arrays.copyOf(LABELS, ROWS + COLS)))
        .toArray();
  }

  /** Returns the matrix with a first column of time stamps and a second that is constant. */
  private static RealMatrix withOffsets(double stamp) {
    RealMatrix matrix = DENSE.copy();
    for (int i = 0; i < ROWS; i++) {
      matrix.setEntry(i, 0, stamp + i % 17);
      matrix.setEntry(i, 1, 0.3);
    }
    return matrix;
  }

  private static RealMatrix centred(RealMatrix matrix) {
    RealMatrix rest = matrix.copy();
    for (int k = 0; k < 2 * COLS; k++) {
      double mean = Arrays.stream(rest.getColumn(k / 2)).average().orElseThrow();
      rest.setColumnVector(k / 2, rest.getColumnVector(k / 2).mapSubtract(mean));
    }
    return rest;
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "0, 3", "1e5, 0", "1.8e9, 0"})
  void anInterceptIsFittedAndNotDamped(double stamp, double damping) {
    RealMatrix matrix = withOffsets(stamp);
    double[] labels = Arrays.stream(LABELS).map(label -> label + 100).toArray();
    RealMatrix stacked = MatrixUtils.createRealMatrix(ROWS + COLS, COLS);
    stacked.setSubMatrix(centred(matrix).getData(), 0, 0);
    IntStream.range(0, COLS).forEach(j -> stacked.setEntry(ROWS + j, j, j == 1 ? 1 : damping));
    var slopes =
        new QRDecomposition(stacked)
            .getSolver()
            .solve(MatrixUtils.createRealVector(Arrays.copyOf(LABELS, ROWS + COLS)));
    try (TallMatrix a = load(matrix, labels)) {
      double[] x = new double[COLS + 1];
      a.leastSquares().intercept(true).damping(damping).solve(x).orThrow();
      assertThat(Arrays.copyOf(x, COLS)).containsExactly(slopes.toArray(), within(1e-5));
      double mean = Arrays.stream(labels).average().orElseThrow();
      assertThat(a.times("p", x).where("name = 'r7'").first().getDouble(1))
          .isCloseTo(mean + centred(matrix).getRowVector(7).dotProduct(slopes), within(1e-4));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 1e5})
  void principalComponentsAgreeWithTheCentredMatrix(double stamp) {
    RealMatrix matrix = withOffsets(stamp);
    RealMatrix rest = centred(matrix);
    double[] sigma = new SingularValueDecomposition(rest).getSingularValues();
    try (TallMatrix a = load(matrix, LABELS);
        TallMatrix more = load(matrix.getSubMatrix(0, 9, 0, COLS - 1), new double[10])) {
      TallSvd found = a.principalComponents(COLS).orThrow();
      assertThat(found.values()).containsExactly(sigma, within(1e-7));
      assertThat(found.explainedVariance()[0])
          .isCloseTo(sigma[0] * sigma[0] / (ROWS - 1), within(1e-6));
      assertThat(Arrays.stream(found.explainedVarianceRatio()).sum()).isCloseTo(1, within(1e-8));
      double first =
          rest.getRowVector(7).dotProduct(MatrixUtils.createRealVector(found.right()[0]));
      assertThat(
              found.project("z", more).where("name = 'r7'").first().<Double>getList(1).getFirst())
          .isCloseTo(first, within(1e-8));
      assertThat(found.left("u").where("name = 'r7'").first().<Double>getList(1).getFirst())
          .isCloseTo(first / sigma[0], within(1e-8));
    }
  }

  @Test
  void severalProductsWithTheGramMatrixTakeOneJob() {
    try (TallMatrix a = load(DENSE, LABELS)) {
      for (int count : new int[] {1, 3, 8, 19}) {
        double[][] x = new double[count][];
        double[][] y = new double[count][COLS];
        Arrays.setAll(x, v -> Matrices.random(COLS, v));
        assertThat(Sparks.jobs(() -> a.gram().multiply(x, y))).isOne();
        for (int v = 0; v < count; v++) {
          assertThat(y[v]).containsExactly(DENSE.preMultiply(DENSE.operate(x[v])), within(1e-11));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 3})
  void leastSquaresAgreesWithQr(double damping) {
    try (TallMatrix a = load(DENSE, LABELS)) {
      double[] x = new double[COLS];
      SolveResult result = a.leastSquares().damping(damping).solve(x).orThrow();
      assertThat(x).containsExactly(fit(damping), within(1e-7));
      var b = MatrixUtils.createRealVector(LABELS);
      assertThat(result.residual())
          .isCloseTo(
              b.getDistance(MatrixUtils.createRealVector(DENSE.operate(x))) / b.getNorm(),
              within(1e-12));
      assertThat(Sparks.<Double>byId(a.times("fit", x)).get("r7"))
          .isCloseTo(DENSE.operate(x)[7], within(1e-12));
      double[] again = x.clone();
      a.leastSquares().damping(damping).solve(again).orThrow();
      assertThat(again).isEqualTo(x);
      assertThat(a.leastSquares().maxIterations(2).solve(new double[COLS]).outcome())
          .isEqualTo(Outcome.ITERATION_LIMIT);
      assertThat(a.leastSquares().listener((i, _) -> i < 3).solve(new double[COLS]).outcome())
          .isEqualTo(Outcome.CANCELLED);
    }
  }

  @Test
  void aFitCopesWithUnitsAndWithEmptyAndRepeatedColumns() {
    RealMatrix times = MatrixUtils.createRealMatrix(100, 4);
    double[] b = new double[100];
    for (int day = 0; day < b.length; day++) {
      times.setRow(day, new double[] {1, 1.7e9 + 86_400.0 * day, 0, 1});
      b[day] = 5 + day;
    }
    try (TallMatrix a = load(times, b)) {
      double[] x = new double[4];
      a.leastSquares().solve(x).orThrow();
      assertThat(times.operate(x)).containsExactly(b, within(1e-5));
      assertThat(x[2]).isZero();
    }
    b[3] = Double.NaN;
    try (TallMatrix a = load(times, b)) {
      assertThat(a.leastSquares().solve(new double[4]).outcome()).isEqualTo(Outcome.NOT_FINITE);
    }
  }

  @Test
  void aFitLeavesOutRowsWithoutALabelAndRefusesTwoLabels() {
    EntryFrame ones =
        MatrixFrame.pairs(
            Sparks.session().sql("values ('a', 0), ('b', 0), ('c', 0), ('d', 0)"), "col1", "col2");
    Function<String, TallMatrix> labelled =
        labels ->
            SparkMatrix.loader()
                .tall(ones.labels(Sparks.session().sql("values " + labels), "col1", "col2"));
    try (TallMatrix a = labelled.apply("('a', 3), ('b', 0), ('d', 3)")) {
      double[] x = new double[1];
      a.leastSquares().solve(x).orThrow();
      assertThat(x).containsExactly(new double[] {2}, within(1e-12));
      assertThat(Sparks.byId(a.times("fit", x))).containsEntry("c", x[0]);
      assertThat(a.columnNorms()).containsExactly(2);
    }
    assertThatThrownBy(() -> labelled.apply("('a', 2), ('b', 2), ('a', 2)"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("the id a has more than one label");
  }

  @Test
  void aFitLogsNoWarningAndNothingAboutLocks() {
    StringWriter log = new StringWriter();
    try (TallMatrix a = load(DENSE, LABELS)) {
      Sparks.logging(log, () -> a.leastSquares().solve(new double[COLS]).orThrow());
    }
    assertThat(log.toString()).contains("INFO").doesNotContain("WARN", "ERROR", " lock");
  }

  @Test
  void aHugeColumnHidesNoSingularValue() {
    Dataset<Row> entries =
        Sparks.session()
            .range(1400)
            .selectExpr(
                "id", "greatest(id - 999, 0) as j", "if(id < 1000, 1.7e12, (id - 899) / 100) as v");
    try (TallMatrix a =
        SparkMatrix.loader().tall(MatrixFrame.indices(entries, "id", "j").values("v"))) {
      double[] values = a.svd(4).orThrow().values();
      assertThat(values[0]).isCloseTo(1.7e12 * Math.sqrt(1000), withinPercentage(1e-6));
      assertThat(Arrays.copyOfRange(values, 1, 4))
          .containsExactly(new double[] {5, 4.99, 4.98}, within(1e-7));
    }
  }

  @Test
  void singularTripletsAgreeWithADenseSvd() {
    double[] expected = Arrays.copyOf(new SingularValueDecomposition(DENSE).getSingularValues(), 3);
    try (TallMatrix a = load(DENSE, LABELS)) {
      TallSvd svd = a.svd(3).orThrow();
      assertThat(svd.values()).containsExactly(expected, within(1e-9));
      Map<Object, List<Double>> left = Sparks.byId(svd.left("u"));
      for (int k : new int[] {0, 1, 2}) {
        double[] u =
            IntStream.range(0, ROWS)
                .mapToDouble(i -> requireNonNull(left.get("r" + i)).get(k) / expected[k])
                .toArray();
        assertThat(DENSE.preMultiply(u)).containsExactly(svd.right()[k], within(1e-7));
      }
      assertThat(a.svd(1, search -> search.maxIterations(1)).converged()).isFalse();
      assertThatThrownBy(() -> a.svd(15)).hasMessageContaining("a 300 x 14 matrix has 14");
    }
  }

  @ParameterizedTest
  @CsvSource({"1, true", "3, false"})
  void theGramMatrixIsFormedOnlyWhereThatPays(int blocks, boolean isFormed) {
    double[] expected = Arrays.copyOf(new SingularValueDecomposition(DENSE).getSingularValues(), 2);
    MatrixFrame frame = MatrixFrame.features(frame(DENSE, LABELS).repartition(blocks), "features");
    try (TallMatrix a = SparkMatrix.loader().tall(frame)) {
      int jobs =
          Sparks.jobs(() -> assertThat(a.svd(2).values()).containsExactly(expected, within(1e-9)));
      assertThat(jobs == 1).isEqualTo(isFormed);
    }
  }

  @Test
  void aNarrowBlockFindsMoreValuesThanItHasVectors() {
    Dataset<Row> entries =
        Sparks.session().range(600).selectExpr("id", "id % 200 as j", "pow(0.8, id % 200) as v");
    try (TallMatrix a =
        SparkMatrix.loader().tall(MatrixFrame.indices(entries, "id", "j").values("v"))) {
      double[] expected =
          IntStream.range(0, 7).mapToDouble(j -> Math.sqrt(3) * Math.pow(0.8, j)).toArray();
      TallSvd narrow = a.svd(7).orThrow();
      TallSvd wide = a.svd(7, search -> search.blockSize(7)).orThrow();
      assertThat(narrow.values()).containsExactly(expected, within(1e-9));
      assertThat(wide.values()).containsExactly(expected, within(1e-9));
      assertThat(wide.iterations()).isLessThan(narrow.iterations());
    }
  }

  @Test
  void entriesFilesAndMllibMatricesGiveTheSame(@TempDir Path folder) throws IOException {
    CsrMatrix.Builder builder = CsrMatrix.builder(ROWS, COLS);
    List<Row> entries = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      for (int j = 0; j < COLS; j++) {
        builder.add(i, j, DENSE.getEntry(i, j));
        entries.add(RowFactory.create("r" + i, 100 + j, DENSE.getEntry(i, j)));
      }
    }
    Path file = folder.resolve("a.mtx");
    MatrixFiles.write(file, builder.build());
    EntryFrame pairs =
        MatrixFrame.pairs(
                Sparks.session()
                    .createDataFrame(
                        entries, StructType.fromDDL("user string, item int, v double")),
                "user",
                "item")
            .values("v");
    SparkLoader loader = SparkMatrix.loader().blocks(3);
    double[] x = new double[COLS];
    try (TallMatrix a = loader.tall(pairs.labels(frame(DENSE, LABELS), "name", "label"))) {
      a.leastSquares().solve(x).orThrow();
      assertThat(x).containsExactly(fit(0), within(1e-7));
      assertThat(Sparks.byId(a.columnIds().toFrame("x", x))).containsEntry(105, x[5]);
      assertThat(Sparks.<Double>byId(a.times("fit", x)).get("r7"))
          .isCloseTo(DENSE.operate(x)[7], within(1e-12));
    }
    var mllib = Matrices.distributed(Sparks.context(), builder.build());
    for (TallMatrix a :
        List.of(
            loader.readTall(Sparks.context(), file.toString()),
            loader.tall(mllib),
            loader.blocks(1).tall(mllib.toRowMatrix()))) {
      try (a) {
        double[] y = new double[COLS];
        a.gram().multiply(x, y);
        assertThat(y).containsExactly(DENSE.preMultiply(DENSE.operate(x)), within(1e-11));
        assertThat(a.times("fit", x).count()).isEqualTo(ROWS);
        assertThatThrownBy(a::leastSquares).hasMessageContaining("needs labels");
      }
    }
  }

  @Test
  void theRowsMayBeMoreThanTheDriverCouldTake() {
    int rows = 1_100_000;
    Dataset<Row> frame =
        Sparks.session()
            .range(0, rows, 1, 9)
            .selectExpr("array(1, id % 7) as features", "3 + 2 * (id % 7) as label");
    assertThatThrownBy(
            () ->
                SparkMatrix.loader()
                    .from(MatrixFrame.indices(frame, "label", "label").shape(rows, 20)))
        .hasMessageContaining("spark.driver.maxResultSize");
    try (TallMatrix a =
        SparkMatrix.loader().tall(MatrixFrame.features(frame, "features").labels("label"))) {
      double[] x = new double[2];
      a.leastSquares().solve(x).orThrow();
      assertThat(x).containsExactly(new double[] {3, 2}, within(1e-7));
      assertThat(a.rows()).isEqualTo(rows);
      assertThat(BlockStore.size()).isEqualTo(2);
    }
  }
}
