package org.sparsetune.cli.spark;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.cli.Common;
import org.sparsetune.cli.Main;
import org.sparsetune.cli.Solving;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.spark.SparkLoader;
import org.sparsetune.spark.SparkMatrix;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code spark-solve} command, for the launcher and for {@code spark-submit}. */
@Command(
    name = "spark-solve",
    description = "Solves A x = b on Apache Spark.",
    mixinStandardHelpOptions = true)
public final class SparkSolveCommand implements Callable<Integer> {
  @Mixin private Common common = new Common();
  @Mixin private Solving solving = new Solving();

  @Parameters(
      paramLabel = "MATRIX",
      description = "A matrix file, a generator, or Parquet with row, column and value from 0.")
  private String source = "";

  @Option(
      names = "--master",
      paramLabel = "URL",
      description = "Default: that of spark-submit, or else local[2].")
  private @Nullable String master;

  @Option(
      names = "--blocks",
      paramLabel = "N",
      description = "Blocks of rows (default: one for each task slot).")
  private @Nullable Integer blocks;

  @Option(names = "--backend", description = Common.BACKEND_HELP)
  private Backend backend = Backend.AUTO;

  @Option(
      names = "--reproducible",
      description = "Give the same bits on any cluster, for the same --blocks.")
  private boolean reproducible;

  @CommandLine.Spec private CommandLine.Model.@Nullable CommandSpec command;

  SparkSolveCommand() {}

  public static void main(String[] args) {
    Main.exit(new SparkSolveCommand(), args);
  }

  @Override
  public Integer call() throws IOException {
    SparkLoader loader =
        SparkMatrix.loader()
            .options(Options.defaults().backend(backend).reproducible(reproducible));
    loader = blocks == null ? loader : loader.blocks(blocks);
    solving.prepare(source, null, null);
    try (JavaSparkContext spark = start()) {
      common.progress("loading " + source + " on " + spark.master());
      long start = System.nanoTime();
      try (SparkMatrix matrix = load(spark, loader);
          Distributed equations = new Distributed(matrix, common)) {
        // Only the right-hand sides of the file are on the driver.
        solving.takeRightHandSide(
            new MatrixFile(
                CsrMatrix.builder(0, 0).build(), false, List.of(), "", matrix.rightHandSides()),
            common);
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("rows", matrix.rows());
        fields.put("cols", matrix.cols());
        fields.put("nonzeros", matrix.nonzeros());
        fields.put("master", spark.master());
        fields.put("blocks", matrix.blocks());
        fields.put("bytesPerMultiply", matrix.bytesPerMultiply());
        return solving.run(equations, fields, start, common);
      }
    }
  }

  private JavaSparkContext start() throws IOException {
    boolean threadsGiven =
        requireNonNull(command).commandLine().getParseResult().hasMatchedOption("--threads");
    SparkConf settings =
        SparkMatrix.suit(new SparkConf()).setIfMissing("spark.app.name", "sparsetune");
    settings.setMaster(
        master != null
            ? master
            : settings.get(
                "spark.master",
                "local["
                    + (threadsGiven ? Options.defaults().threads(common.threads).threads() : 2)
                    + "]"));

    if (settings.get("spark.master").matches("local(\\[.*)?")) {
      // Nothing on the network has any business with an embedded Spark.
      settings
          .setIfMissing("spark.ui.enabled", "false")
          .setIfMissing("spark.driver.host", "127.0.0.1")
          .setIfMissing("spark.driver.bindAddress", "127.0.0.1");
    } else {
      settings.setIfMissing(
          "spark.jars", String.join(",", JavaSparkContext.jarOfClass(SparkSolveCommand.class)));
    }
    try {
      return new JavaSparkContext(settings);
    } catch (Exception e) {
      throw new IOException("Spark did not start: " + e.getMessage(), e);
    }
  }

  private SparkMatrix load(JavaSparkContext spark, SparkLoader loader) throws IOException {
    if (Generators.isGenerated(source)) {
      return loader.generate(spark, source);
    }
    if (!source.matches("(?is).*\\.parquet/?") && !Files.isDirectory(Path.of(source))) {
      return loader.read(spark, source);
    }
    Dataset<Row> entries;
    try {
      entries = SparkSession.builder().getOrCreate().read().parquet(source);
    } catch (Exception e) {
      throw new IOException(source + ": cannot be read as Parquet: " + e.getMessage(), e);
    }
    return loader.from(entries);
  }
}
