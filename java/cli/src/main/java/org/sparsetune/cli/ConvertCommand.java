package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.MatrixFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "convert", description = "Writes a matrix in another format.")
final class ConvertCommand implements Callable<Integer> {
  @Mixin private Common common = new Common();

  @Mixin private TableArguments table = new TableArguments();

  @Parameters(paramLabel = "MATRIX", description = Common.MATRIX_HELP)
  private String source = "";

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description =
          "Where to write, as its suffix says: .mtx, .npz, .mat, .petsc, .csv, .tsv or .txt. A further .gz, .bz2, .xz or .zip packs it.")
  private Path output = Path.of("");

  @Override
  public Integer call() throws IOException {
    // The output may be the source, which is then converted in place, unless that holds more.
    Common.checkOutput(output, source.contains("#") ? source : null);
    MatrixFiles.checkMatrixName(output);
    AnyMatrix read = AnyMatrix.of(common.loadAny(source, table.options(source)));
    CsrMatrix matrix = read.real();
    common.progress("writing " + output);
    read.write(output);
    common.print(
        Map.of(
            "rows",
            matrix.rows(),
            "cols",
            matrix.cols(),
            "nonzeros",
            matrix.nonzeros(),
            "out",
            output.toString()),
        "wrote " + matrix.nonzeros() + " entries to " + output);
    return 0;
  }
}
