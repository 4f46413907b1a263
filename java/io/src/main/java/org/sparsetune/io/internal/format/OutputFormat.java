package org.sparsetune.io.internal.format;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.internal.binary.MatlabWriter;
import org.sparsetune.io.internal.binary.NumPyWriter;
import org.sparsetune.io.internal.binary.Petsc;
import org.sparsetune.io.internal.bytes.Packing;

/** The formats that are written, by the suffix of the file's name. */
public enum OutputFormat {
  MATRIX_MARKET("mtx"),
  CSV("csv"),
  TSV("tsv"),
  TEXT("txt"),
  NPY("npy"),
  NPZ("npz"),
  MATLAB("mat"),
  PETSC("petsc");

  /** A file that has such a name must not hold something else. */
  private static final String NOT_WRITTEN =
      "rb|hb|[ricp][usrhz]a|tar|tgz|7z|zst|lz4|xlsx?|ods|json|xml|html?|h5|hdf5?|nc|parquet|feather|arrow"
          + "|pkl|pickle|pt|rds|rdata|graph|metis|gr|dimacs|graphml|gexf|gml|dot|net|sif";

  private final String suffix;

  OutputFormat(String suffix) {
    this.suffix = suffix;
  }

  /** Takes the format of a name that does not tell one. */
  public static OutputFormat of(Path file, OutputFormat otherwise) {
    String suffix = Packing.suffix(file.toString());
    if (suffix.matches(NOT_WRITTEN)) {
      throw new IllegalArgumentException(
          "%s: .%s files are not written; name the file %s"
              .formatted(
                  file,
                  suffix,
                  Stream.of(values())
                      .map(format -> "." + format.suffix)
                      .collect(Collectors.joining(", "))));
    }
    return Stream.of(values())
        .filter(format -> format.suffix.equals(suffix))
        .findFirst()
        .orElse(otherwise);
  }

  public static OutputFormat ofMatrix(Path file) {
    OutputFormat format = of(file, MATRIX_MARKET);
    if (format == NPY) {
      throw new IllegalArgumentException(
          file + ": an .npy file is dense; name a sparse matrix's file .npz");
    }
    return format;
  }

  /** Takes one vector or more, of one length. */
  public void write(OutputStream bytes, double[][] columns) throws IOException {
    switch (this) {
      case MATRIX_MARKET -> TextWriter.writeMatrixMarket(bytes, columns);
      case CSV -> new TextWriter(bytes, "").writeRows(columns, ',');
      case TSV -> new TextWriter(bytes, "").writeRows(columns, '\t');
      case TEXT -> new TextWriter(bytes, "").writeRows(columns, ' ');
      case NPY -> NumPyWriter.writeNpy(bytes, columns);
      case NPZ -> NumPyWriter.writeNpz(bytes, columns);
      case MATLAB -> MatlabWriter.write(bytes, columns);
      case PETSC -> Petsc.write(bytes, columns);
    }
  }

  public void write(OutputStream bytes, CsrMatrix matrix) throws IOException {
    switch (this) {
      case MATRIX_MARKET -> TextWriter.writeMatrixMarket(bytes, matrix);
      case CSV -> new TextWriter(bytes, "row,col,value\n").writeTable(matrix, ',');
      case TSV -> new TextWriter(bytes, "row\tcol\tvalue\n").writeTable(matrix, '\t');
      case TEXT -> new TextWriter(bytes, "").writeTable(matrix, ' ');
      case NPY, NPZ -> NumPyWriter.writeNpz(bytes, matrix);
      case MATLAB -> MatlabWriter.write(bytes, matrix);
      case PETSC -> Petsc.write(bytes, matrix);
    }
  }
}
