package org.sparsetune.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;
import org.apache.commons.io.function.IOFunction;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;

/** A file to be read. It is unpacked, and handed to the reader of its format. */
final class Input {
  private final Path file;
  private final String part;
  private final int threads;
  private final DoubleConsumer progress;

  Input(Path named, int threads, DoubleConsumer progress) {
    file = MatrixFiles.fileOf(named);
    part =
        named
            .toString()
            .substring(Math.min(named.toString().length(), file.toString().length() + 1));
    this.threads = Options.defaults().threads(threads).threads();
    this.progress = requireNonNull(progress, "progress");
  }

  double[] readVector() throws IOException {
    return open(
        source -> {
          Format format = Format.of(source);
          if (format == Format.TABLE) {
            return VectorTable.read(source);
          }
          VectorSink sink = new VectorSink(true);
          readEntries(source, format, sink);
          return sink.finish();
        });
  }

  CsrMatrix readDense() throws IOException {
    return open(
        source -> {
          Format format = Format.of(source);
          if (format != Format.TABLE) {
            return readMatrix(source, format).matrix();
          }
          refusePart(source);
          return DenseTable.read(NumberTable.open(source), threads).matrix();
        });
  }

  NodePositions readPositions() throws IOException {
    return open(
        source -> {
          Format format = Format.of(source);
          if (format == Format.TABLE) {
            refusePart(source);
            return NodeTable.read(source);
          }
          try (CsrMatrix matrix = readMatrix(source, format).matrix()) {
            return NodeTable.of(matrix, source);
          }
        });
  }

  MatrixFile readMatrix(EdgeListOptions options) throws IOException {
    return read(
        options,
        source -> {
          Rows rows = new Rows(source, options.hashLines(), "entries");
          NumberTable table = new NumberTable(source, rows, options.header());
          return !options.namesColumns() && options.weight() == null && DenseTable.isDense(table)
              ? DenseTable.read(table, threads)
              : new EdgeList(source, rows, options, EdgeValues.Use.ENTRIES)
                  .read(threads)
                  .toMatrix(threads);
        },
        edges -> edges.toMatrix(threads),
        (matrix, _) -> matrix);
  }

  GraphFile readGraph(EdgeListOptions options) throws IOException {
    EdgeValues.Use use = options.weighted() ? EdgeValues.Use.LENGTHS : EdgeValues.Use.IGNORED;
    return read(
        options,
        source ->
            new EdgeList(source, new Rows(source, options.hashLines(), "edges"), options, use)
                .read(threads)
                .toGraph(options.weighted(), threads),
        edges -> edges.toGraph(options.weighted(), threads),
        (matrix, format) ->
            GraphFile.of(matrix, format == Format.MATRIX_TEXT || format == Format.MATLAB ? 1 : 0));
  }

  /** Takes what makes the result from a table, from another list of edges, and from a matrix. */
  private <T> T read(
      EdgeListOptions options,
      IOFunction<Source, T> fromTable,
      IOFunction<ListedEdges, T> fromEdges,
      BiFunction<MatrixFile, Format, T> fromMatrix)
      throws IOException {
    return open(
        source -> {
          Format format = Format.of(source);
          if (format == Format.TABLE || (format == Format.METIS && options.describesTable())) {
            return readTable(source, options, fromTable, fromEdges);
          }
          if (options.namesColumns() || options.weight() != null) {
            throw source.error(
                "this is no table, but --source, --target and --weight name a table's columns");
          }
          if (format == Format.METIS || format == Format.DIMACS) {
            refusePart(source);
            return fromEdges.apply(
                format == Format.METIS ? Metis.read(source) : Dimacs.read(source));
          }
          return fromMatrix.apply(readMatrix(source, format), format);
        });
  }

  private MatrixFile readMatrix(Source source, Format format) throws IOException {
    MatrixSink sink = new MatrixSink();
    readEntries(source, format, sink);
    return sink.finish(source, "", threads);
  }

  /** METIS has no signature, so under another name it shows only by being no edge list. */
  private <T> T readTable(
      Source source,
      EdgeListOptions options,
      IOFunction<Source, T> fromTable,
      IOFunction<ListedEdges, T> fromEdges)
      throws IOException {
    refusePart(source);
    try {
      return fromTable.apply(source);
    } catch (MatrixFormatException noEdgeList) {
      if (options.describesTable() || !Files.isRegularFile(file)) {
        throw noEdgeList;
      }
      ListedEdges edges;
      try {
        edges = open(Metis::read);
      } catch (MatrixFormatException _) {
        throw noEdgeList;
      }
      return fromEdges.apply(edges);
    }
  }

  private void readEntries(Source source, Format format, Sink sink) throws IOException {
    if (format != Format.MATLAB) {
      refusePart(source);
    }
    switch (format) {
      case SPARSE_NPZ -> Npz.read(file, progress, sink);
      case NPY -> new Npy(source).readDense(sink);
      case MATLAB -> Matlab.read(source, sink);
      case PETSC -> Petsc.read(source, sink);
      case MATRIX_TEXT -> readText(source, sink);
      case DIMACS, METIS, TABLE ->
          throw source.error("expected a vector, but this is a " + format + " graph");
    }
  }

  private void readText(Source source, Sink sink) throws IOException {
    Text text = new Text(source);
    Fields fields = text.newFields();
    if (!text.nextLine(fields)) {
      throw source.error("the file is empty");
    }
    if (Header.isBanner(fields)) {
      MatrixMarket.read(text, fields, threads, sink);
    } else {
      HarwellBoeing.read(text, fields, sink);
    }
  }

  private static void refusePart(Source source) throws MatrixFormatException {
    if (!source.part().isEmpty()) {
      throw source.error(
          "#"
              + source.part()
              + " can pick only a member of an archive, a variable of a MAT-file or a vector's column");
    }
  }

  private <T> T open(IOFunction<Source, T> reader) throws IOException {
    try (Source source = Packing.open(file, progress).withPart(part)) {
      String start = source.start();
      if (Archive.isZip(start)) {
        return Archive.readZip(source, file, progress, reader);
      }
      return Archive.isTar(start)
          ? Archive.readTar(source, () -> Packing.open(file, progress), reader)
          : reader.apply(source);
    }
  }
}
