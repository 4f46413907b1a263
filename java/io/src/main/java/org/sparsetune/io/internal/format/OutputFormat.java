package org.sparsetune.io.internal.format;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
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

  /** Returns this format, or throws if it cannot hold complex values. */
  public OutputFormat forComplex(Path file) {
    return switch (this) {
      case MATRIX_MARKET, NPY, NPZ, MATLAB -> this;
      case CSV, TSV, TEXT, PETSC ->
          throw new IllegalArgumentException(
              "%s: complex values are not written to .%s files; name the file .mtx, .npz or .mat"
                  .formatted(file, suffix));
    };
  }

  /** Takes one vector or more, of one length, whose entries have one part or two. */
  public void write(OutputStream bytes, double[][] columns, int parts) throws IOException {
    switch (this) {
      case MATRIX_MARKET -> TextWriter.writeMatrixMarket(bytes, columns, parts);
      case CSV -> new TextWriter(bytes, "").writeRows(columns, ',');
      case TSV -> new TextWriter(bytes, "").writeRows(columns, '\t');
      case TEXT -> new TextWriter(bytes, "").writeRows(columns, ' ');
      case NPY -> NumPyWriter.writeNpy(bytes, columns, parts);
      case NPZ -> NumPyWriter.writeNpz(bytes, columns, parts);
      case MATLAB -> MatlabWriter.write(bytes, columns, parts);
      case PETSC -> Petsc.write(bytes, columns);
    }
  }

  /** Takes a real matrix, or the two parts of a complex one. */
  public void write(OutputStream bytes, List<CsrMatrix> parts) throws IOException {
    CsrMatrix matrix = parts.getFirst();
    switch (this) {
      case MATRIX_MARKET -> TextWriter.writeMatrixMarket(bytes, parts);
      case CSV -> new TextWriter(bytes, "row,col,value\n").writeTable(matrix, ',');
      case TSV -> new TextWriter(bytes, "row\tcol\tvalue\n").writeTable(matrix, '\t');
      case TEXT -> new TextWriter(bytes, "").writeTable(matrix, ' ');
      case NPY, NPZ -> NumPyWriter.writeNpz(bytes, parts);
      case MATLAB -> MatlabWriter.write(bytes, parts);
      case PETSC -> Petsc.write(bytes, matrix);
    }
  }
}
