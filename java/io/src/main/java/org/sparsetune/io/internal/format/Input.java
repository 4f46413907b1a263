package org.sparsetune.io.internal.format;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.apache.commons.io.function.IOBiFunction;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.io.AnyMatrixFile;
import org.sparsetune.io.ComplexMatrixFile;
import org.sparsetune.io.EdgeListOptions;
import org.sparsetune.io.GraphFile.HeaderRow;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.NodePositions;
import org.sparsetune.io.internal.binary.Matlab;
import org.sparsetune.io.internal.binary.Npy;
import org.sparsetune.io.internal.binary.Npz;
import org.sparsetune.io.internal.binary.Petsc;
import org.sparsetune.io.internal.boeing.HarwellBoeing;
import org.sparsetune.io.internal.bytes.Archive;
import org.sparsetune.io.internal.bytes.Packing;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.dense.DenseTable;
import org.sparsetune.io.internal.dense.NodeTable;
import org.sparsetune.io.internal.dense.NumberTable;
import org.sparsetune.io.internal.dense.VectorTable;
import org.sparsetune.io.internal.edgelist.EdgeList;
import org.sparsetune.io.internal.edgelist.EdgeValues;
import org.sparsetune.io.internal.entries.ComplexColumns;
import org.sparsetune.io.internal.entries.ComplexSink;
import org.sparsetune.io.internal.entries.MatrixSink;
import org.sparsetune.io.internal.entries.Sink;
import org.sparsetune.io.internal.entries.VectorSink;
import org.sparsetune.io.internal.graph.Dimacs;
import org.sparsetune.io.internal.graph.Graph;
import org.sparsetune.io.internal.graph.ListedEdges;
import org.sparsetune.io.internal.graph.Metis;
import org.sparsetune.io.internal.market.Header;
import org.sparsetune.io.internal.market.MatrixMarket;
import org.sparsetune.io.internal.table.Rows;
import org.sparsetune.io.internal.text.Fields;
import org.sparsetune.io.internal.text.Text;

/** A file to be read. It is unpacked, and handed to the reader of its format. */
public final class Input {
  private final Path file;
  private final String part;
  private final int threads;
  private final DoubleConsumer progress;

  public Input(Path named, int threads, DoubleConsumer progress) {
    file = fileOf(named);
    part =
        named
            .toString()
            .substring(Math.min(named.toString().length(), file.toString().length() + 1));
    this.threads = Options.defaults().threads(threads).threads();
    this.progress = requireNonNull(progress, "progress");
  }

  /** Returns the file that a name such as {@code system.mat#K} reads from. */
  public static Path fileOf(Path named) {
    String name = String.valueOf(named.getFileName());
    int mark = name.lastIndexOf('#');
    return mark <= 0 || Files.exists(named) ? named : named.resolveSibling(name.substring(0, mark));
  }

  public double[] readVector() throws IOException {
    return readNumbers(
        VectorTable::read, (source, format) -> readColumns(source, format, false).getFirst());
  }

  public List<double[]> readVectors() throws IOException {
    return readNumbers(VectorTable::readAll, (source, format) -> readColumns(source, format, true));
  }

  public double[] readComplexVector() throws IOException {
    return readComplexColumns(source -> List.of(VectorTable.read(source)), false).getFirst();
  }

  public List<double[]> readComplexVectors() throws IOException {
    return readComplexColumns(VectorTable::readAll, true);
  }

  private List<double[]> readComplexColumns(
      IOFunction<Source, List<double[]>> fromTable, boolean takesSeveral) throws IOException {
    return readNumbers(
        source -> new ComplexColumns(fromTable.apply(source), List.of()),
        (source, format) -> {
          VectorSink real = new VectorSink(takesSeveral);
          VectorSink imaginary = new VectorSink(takesSeveral);
          ComplexSink sink = new ComplexSink(real, imaginary);
          readEntries(source, format, sink);
          return new ComplexColumns(
              real.finish(), sink.isComplex() ? imaginary.finish() : List.of());
        });
  }

  private List<double[]> readColumns(Source source, Format format, boolean takesSeveral)
      throws IOException {
    VectorSink sink = new VectorSink(takesSeveral);
    readEntries(source, format, sink);
    return sink.finish();
  }

  public MatrixFile readDense() throws IOException {
    return readNumbers(
        source -> DenseTable.read(NumberTable.open(whole(source)), threads), this::readMatrix);
  }

  public NodePositions readPositions() throws IOException {
    return readNumbers(
        source -> NodeTable.read(whole(source)),
        (source, format) -> NodeTable.of(readMatrix(source, format), source));
  }

  private <T> T readNumbers(
      IOFunction<Source, T> fromTable, IOBiFunction<Source, Format, T> fromOther)
      throws IOException {
    return open(
        source -> {
          Format format = Format.of(source);
          return format == Format.TABLE ? fromTable.apply(source) : fromOther.apply(source, format);
        },
        _ -> {});
  }

  public MatrixFile readMatrix(EdgeListOptions options) throws IOException {
    return (MatrixFile) readWithSides(options, this::readMatrix, "real|integer");
  }

  public AnyMatrixFile readAnyMatrix(EdgeListOptions options) throws IOException {
    return readWithSides(options, this::readAnyMatrix, "real|integer|complex");
  }

  /** Reads a matrix, and an archive's right-hand sides if their field is one of some. */
  private AnyMatrixFile readWithSides(
      EdgeListOptions options, IOBiFunction<Source, Format, AnyMatrixFile> reader, String fields)
      throws IOException {
    List<AnyMatrixFile> beside = new ArrayList<>();
    AnyMatrixFile read =
        readMatrix(
            options,
            reader,
            member -> {
              // The matrix must load even if that member is something else.
              if (member.start().matches("(?s)%%MatrixMarket matrix \\w++ (" + fields + ") .*")) {
                beside.add(reader.apply(member, Format.MATRIX_TEXT));
              }
            });
    return beside.size() == 1 ? RightHandSides.attach(read, beside.getFirst()) : read;
  }

  private AnyMatrixFile readMatrix(
      EdgeListOptions options,
      IOBiFunction<Source, Format, AnyMatrixFile> reader,
      IOConsumer<Source> sides)
      throws IOException {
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
        reader,
        sides);
  }

  public Graph readGraph(EdgeListOptions options) throws IOException {
    EdgeValues.Use use = options.weighted() ? EdgeValues.Use.LENGTHS : EdgeValues.Use.IGNORED;
    return read(
        options,
        source ->
            new EdgeList(source, new Rows(source, options.hashLines(), "edges"), options, use)
                .read(threads)
                .toGraph(options.weighted(), threads),
        edges -> edges.toGraph(options.weighted(), threads),
        (source, format) ->
            Graph.of(
                readMatrix(source, format),
                format == Format.MATRIX_TEXT || format == Format.MATLAB ? 1 : 0),
        _ -> {});
  }

  /** Takes what makes the result from a table, from another list of edges, and from a matrix. */
  private <T> T read(
      EdgeListOptions options,
      IOFunction<Source, T> fromTable,
      IOFunction<ListedEdges, T> fromEdges,
      IOBiFunction<Source, Format, T> fromMatrix,
      IOConsumer<Source> sides)
      throws IOException {
    return open(
        source -> {
          Format format = Format.of(source);
          if (format == Format.TABLE || (format == Format.METIS && describesTable(options))) {
            return readTable(source, options, fromTable, fromEdges);
          }
          if (options.namesColumns() || options.weight() != null) {
            throw source.error(
                "this is no table, but --source, --target and --weight name a table's columns");
          }
          if (format == Format.METIS || format == Format.DIMACS) {
            return fromEdges.apply(
                format == Format.METIS ? Metis.read(whole(source)) : Dimacs.read(whole(source)));
          }
          return fromMatrix.apply(source, format);
        },
        sides);
  }

  private MatrixFile readMatrix(Source source, Format format) throws IOException {
    MatrixSink sink = new MatrixSink();
    readEntries(source, format, sink);
    return sink.finish(source, "", threads);
  }

  private AnyMatrixFile readAnyMatrix(Source source, Format format) throws IOException {
    MatrixSink real = new MatrixSink();
    MatrixSink imaginary = new MatrixSink();
    ComplexSink sink = new ComplexSink(real, imaginary);
    readEntries(source, format, sink);
    MatrixFile re = real.finish(source, "", threads);
    if (!sink.isComplex()) {
      return re;
    }
    MatrixFile im = imaginary.finish(source, "", threads);
    try (CsrMatrix first = re.matrix();
        CsrMatrix second = im.matrix()) {
      return new ComplexMatrixFile(
          ComplexMatrix.of(first, second),
          re.comments(),
          new ComplexColumns(re.rightHandSides(), im.rightHandSides()));
    }
  }

  /** METIS has no signature, so under another name it shows only by being no edge list. */
  private <T> T readTable(
      Source source,
      EdgeListOptions options,
      IOFunction<Source, T> fromTable,
      IOFunction<ListedEdges, T> fromEdges)
      throws IOException {
    Source table = whole(source);
    try {
      return fromTable.apply(table);
    } catch (MatrixFormatException noEdgeList) {
      if (describesTable(options) || !Files.isRegularFile(file)) {
        throw noEdgeList;
      }
      ListedEdges edges;
      try {
        edges = open(Metis::read, _ -> {});
      } catch (MatrixFormatException _) {
        throw noEdgeList;
      }
      return fromEdges.apply(edges);
    }
  }

  private void readEntries(Source source, Format format, Sink sink) throws IOException {
    switch (format) {
      case SPARSE_NPZ -> Npz.read(whole(source), file, progress, sink);
      case NPY -> new Npy(whole(source)).readDense(sink);
      case MATLAB -> Matlab.read(source, sink);
      case PETSC -> Petsc.read(whole(source), sink);
      case MATRIX_TEXT -> readText(whole(source), sink);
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

  private static boolean describesTable(EdgeListOptions options) {
    return options.namesColumns()
        || options.weight() != null
        || options.header() != HeaderRow.DETECT;
  }

  /** Returns a source of which the user has picked no part. */
  private static Source whole(Source source) throws MatrixFormatException {
    if (!source.part().isEmpty()) {
      throw source.error(
          "#"
              + source.part()
              + " can pick only a member of an archive, a variable of a MAT-file or a vector's column");
    }
    return source;
  }

  private <T> T open(IOFunction<Source, T> reader, IOConsumer<Source> sides) throws IOException {
    try (Source source = Packing.open(file, progress).withPart(part)) {
      String start = source.start();
      if (Archive.isZip(start)) {
        return Archive.readZip(source, file, progress, reader);
      }
      return Archive.isTar(start)
          ? Archive.readTar(source, () -> Packing.open(file, progress), reader, sides)
          : reader.apply(source);
    }
  }
}
