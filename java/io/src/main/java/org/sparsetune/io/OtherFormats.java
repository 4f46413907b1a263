package org.sparsetune.io;

import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Refuses files of other formats by name, with the way to convert them. */
final class OtherFormats {
  /** A pattern for the start of a file, and the way to convert the file. */
  private record Signature(String format, String start, String remedy) {}

  private static final String TO_EDGES = "convert it to one edge a line, or to Matrix Market";
  private static final String OVERRIDE = ". If it is an edge list, give --source and --target";
  private static final String AS_CSV = "save the sheet as CSV";
  private static final String EDGE_TABLE = "export its edge table as CSV from Gephi or Cytoscape";
  private static final String AS_V7 = "save it again with -v7";
  private static final String FROM_PYTHON =
      "load it in Python, and write it with scipy.sparse.save_npz or numpy.save";

  private static final List<Signature> BINARY =
      List.of(
          new Signature("MATLAB 7.3", "MATLAB 7\\.", AS_V7),
          new Signature("HDF5", "\\x89HDF\r\n", FROM_PYTHON),
          new Signature("netCDF", "CDF[\1\2\5]", FROM_PYTHON),
          new Signature("a Python pickle", "\\x80[\2-\5]", FROM_PYTHON),
          new Signature("Parquet", "PAR1", "convert it with pandas.read_parquet(file).to_csv(...)"),
          new Signature(
              "Arrow or Feather",
              "ARROW1",
              "convert it with pandas.read_feather(file).to_csv(...)"),
          new Signature(
              "R data",
              "(RD[XA][23]\n)?X\n\0\0",
              "in R, write it with Matrix::writeMM or write.csv"),
          new Signature("an Excel workbook", "\\xD0\\xCF\\x11\\xE0", AS_CSV),
          new Signature("SQLite", "SQLite format 3", "export the table with sqlite3 -csv -header"),
          new Signature("Zstandard", "\\(\\xB5/\\xFD", "unpack it with zstd -d"),
          new Signature("LZ4", "\\x04\"M\\x18", "unpack it with lz4 -d"),
          new Signature("Unix compress", "\\x1F\\x9D", "unpack it with gzip -d"),
          new Signature("7-Zip", "7z\\xBC\\xAF", "unpack it with 7z x"),
          new Signature("RAR", "Rar!", "unpack it with unrar x"));

  private static final List<Signature> TEXT =
      List.of(
          new Signature(
              "libsvm",
              "[-+\\d.,]++(\\s++(qid|\\d++):[-+\\d.e]++)++(\\s++#.*)?",
              "load it with sklearn.datasets.load_svmlight_file, and write it with scipy.io.mmwrite"),
          new Signature(
              "Cytoscape .sif", "\\S++\\s++(pp|pd|pr|rc|cr|gl|pm|mp)\\s++[^\\d].*", EDGE_TABLE),
          new Signature("Pajek", "\\*(vertices|network|arcs|edges)\\b.*", networkx("read_pajek")),
          new Signature(
              "Graphviz DOT", "(strict )?(di)?graph\\b[^,;]*\\{.*", networkx("nx_pydot.read_dot")),
          new Signature(
              "GML", "graph\\s*+\\[?|graph\\s*+\\[\\s.*|creator \".*", networkx("read_gml")),
          new Signature(
              "GraphML, GEXF or other XML",
              "<(\\?xml|graphml|gexf)\\b.*",
              networkx("read_graphml or read_gexf")),
          new Signature(
              "JSON or Python",
              "[\\[{]|[\\[{\\s]*\\{\\s*+[\"'].*|\\[\\[.*|[\\[(][^)\\]]*+(?<=,.{1,99})[)\\]].*",
              TO_EDGES),
          new Signature("UCINET DL", "dl[\\s,]++n\\s*+=.*", EDGE_TABLE),
          new Signature("GUESS GDF", "(node|edge)def>.*", EDGE_TABLE),
          new Signature(
              "PETSc's text", "(Mat|Vec) Object:.*", "write it with PETSc's binary viewer"),
          new Signature("an adjacency list", "\\d++:\\s++\\d.*", TO_EDGES));

  private OtherFormats() {}

  private static String networkx(String reader) {
    return "load it with networkx." + reader + ", and write it with networkx.write_edgelist";
  }

  private static MatrixFormatException refusal(Source source, String format, String remedy) {
    return source.error("the format seems to be " + format + ", which is not read; " + remedy);
  }

  /** Takes the start of a file that has no binary format of ours. */
  static void refuseBinary(Source source, String start) throws MatrixFormatException {
    if (start.startsWith("# Created by Octave")) {
      throw refusal(source, "Octave's own text", AS_V7);
    }
    boolean utf16 = start.startsWith("\377\376") || start.startsWith("\376\377");
    if (!utf16 && start.chars().anyMatch(c -> c < '\t')) {
      for (Signature signature : BINARY) {
        if (Pattern.compile(signature.start()).matcher(start).lookingAt()) {
          throw refusal(source, signature.format(), signature.remedy());
        }
      }
      throw source.hasSuffix("mat")
          ? refusal(source, "MATLAB 4", AS_V7)
          : source.error(
              "the file is neither text nor of a binary format that is read; " + FROM_PYTHON);
    }
  }

  /** Some programs save their documents as ZIP files. */
  static void refuseDocument(Source archive, List<String> members) throws MatrixFormatException {
    if (members.contains("xl/workbook.xml") || members.contains("META-INF/manifest.xml")) {
      throw refusal(archive, "an Excel or OpenDocument workbook", AS_CSV);
    }
    if (members.stream().anyMatch(name -> name.endsWith("/data.pkl"))) {
      throw refusal(archive, "PyTorch", FROM_PYTHON);
    }
  }

  /** Judges by the file's name, and by its first line. */
  static void refuseBySignature(Source source, List<String> opening, boolean columnsNamed)
      throws MatrixFormatException {
    if (source.hasSuffix("sif")) {
      throw refusal(source, "Cytoscape .sif", EDGE_TABLE);
    }
    for (Signature signature : TEXT) {
      if (!columnsNamed && opening.getFirst().strip().matches("(?is)" + signature.start())) {
        throw refusal(source, signature.format(), signature.remedy() + OVERRIDE);
      }
    }
  }

  /** Whether the file is named as Abaqus and CalculiX name a stiffness, mass or damping matrix. */
  static boolean isFiniteElementMatrix(Source source) {
    return source.hasSuffix("sti|mas")
        || (source.hasSuffix("mtx")
            && source.name().matches("(?is).*_(STIF|MASS|DMP[VS])\\d++\\.[^/]*"));
  }

  /** Abaqus by default gives a node and a degree of freedom in place of each index. */
  static void refuseNodesAndFreedoms(Source source, Row first) throws MatrixFormatException {
    if (source.hasSuffix("mtx") && first.width() == 5) {
      throw refusal(
          source, "Abaqus's MATRIX INPUT", "write it with *MATRIX OUTPUT, FORMAT=COORDINATE");
    }
  }

  /**
   * An adjacency table may have labels above it, beside it, or both.
   *
   * @param whole whether the preview is the whole file
   */
  static void refuseTable(Preview preview, boolean whole) throws MatrixFormatException {
    Row first = preview.first();
    Preview below = preview.withoutFirst();
    boolean headed = first.width() <= 4 && !new Labels(first.cells()).pairs().isEmpty();
    if (hasSameLabels(first, below, whole)
        || isSquare(preview, 0, whole)
        || isSquare(preview, 1, whole)
        || (!headed
            && (isBinary(below, 1) || isSquare(below, 0, whole) || isSquare(below, 1, whole)))) {
      throw first.error(
          "the file seems to be an adjacency table, which is not read; " + TO_EDGES + OVERRIDE);
    }
  }

  /** Whether the labels above the numbers are those beside them. The corner may have no cell. */
  private static boolean hasSameLabels(Row first, Preview below, boolean whole) {
    List<String> beside = below.column(0);
    int side = below.leastWidth() - 1;
    int corner = first.width() - side;
    return side >= 2
        && (whole ? beside.size() == side : beside.size() <= side)
        && (corner == 0 || first.cell(0).isEmpty() || (side > 2 && Preview.isWord(first.cell(0))))
        && corner >= 0
        && below.holdsNumbers(1)
        && IntStream.range(0, beside.size())
            .allMatch(i -> beside.get(i).equals(first.cell(corner + i)));
  }

  /** Whether the cells from a column on are a square of 0 and 1, or of numbers with no loops. */
  private static boolean isSquare(Preview block, int left, boolean whole) {
    List<Row> rows = block.rows();
    int side = block.leastWidth() - left;
    if (side < 3 || (whole ? rows.size() != side : rows.size() > side)) {
      return false;
    }
    return isBinary(block, left)
        || (!rows.isEmpty()
            && cells(block, left).allMatch(Preview::isNumber)
            && IntStream.range(0, rows.size())
                .allMatch(i -> Vertices.plain(rows.get(i).cell(left + i)).equals("0")));
  }

  private static boolean isBinary(Preview block, int left) {
    return block.rows().size() >= 2
        && block.leastWidth() - left >= 3
        && cells(block, left).map(Vertices::plain).allMatch(c -> c.equals("0") || c.equals("1"));
  }

  private static Stream<String> cells(Preview block, int left) {
    return block.rows().stream().flatMap(row -> row.cells().stream().skip(left));
  }

  /**
   * METIS and many exercises start with the counts of vertices and edges, and Matrix Market with
   * those of rows, columns and entries.
   *
   * @param rowsBelow how many rows follow the first
   * @param names the ends of their edges
   */
  static void refuseCounts(Row first, long rowsBelow, Supplier<Stream<String>> names)
      throws MatrixFormatException {
    if (!isCounts(first) || rowsBelow < (first.width() == 3 ? 1 : 2)) {
      return;
    }
    long vertices = Long.parseLong(first.cell(0));
    long second = Long.parseLong(first.cell(1));
    boolean sizeLine = first.cell(2).equals(String.valueOf(rowsBelow));
    boolean counts =
        sizeLine
            || (rowsBelow > 1 && second == rowsBelow)
            || (vertices == rowsBelow && 2 * second == rowsBelow * first.width());
    long largest = sizeLine ? Math.max(vertices, second) : vertices;
    boolean cycles =
        rowsBelow > 1 && vertices == second && second == rowsBelow; // vertices may have weights
    if (cycles
        || (counts
            && names
                .get()
                .allMatch(name -> name.matches("\\d{1,18}") && Long.parseLong(name) <= largest))) {
      throw first.error(
          first.quoted()
              + (sizeLine
                  ? " seems to be the size line of a Matrix Market file that has lost its banner"
                  : " seems to count the vertices and edges, but this is no valid METIS file")
              + ". If each later row is an edge, give --header present, or absent if this one is too");
    }
  }

  static boolean isCounts(Row first) {
    return first.text().strip().matches("\\d{1,18}(\\s++\\d{1,18}){1,3}");
  }
}
