package org.sparsetune.io.internal.table;

import static org.sparsetune.io.internal.bytes.OtherFormats.refusal;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.OtherFormats.Signature;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.text.Cells;

/** Refuses text that would pass for a table but has another format, with the way to convert it. */
public final class OtherTexts {
  private static final String TO_EDGES = "convert it to one edge a line, or to Matrix Market";
  private static final String OVERRIDE = ". If it is an edge list, give --source and --target";
  private static final String EDGE_TABLE = "export its edge table as CSV from Gephi or Cytoscape";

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

  private OtherTexts() {}

  private static String networkx(String reader) {
    return "load it with networkx." + reader + ", and write it with networkx.write_edgelist";
  }

  /** Judges by the file's name, and by its first line. */
  public static void refuseBySignature(Source source, List<String> opening, boolean columnsNamed)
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
  public static boolean isFiniteElementMatrix(Source source) {
    return source.hasSuffix("sti|mas")
        || (source.hasSuffix("mtx")
            && source.name().matches("(?is).*_(STIF|MASS|DMP[VS])\\d++\\.[^/]*"));
  }

  /** Abaqus by default gives a node and a degree of freedom in place of each index. */
  public static void refuseNodesAndFreedoms(Source source, Row first) throws MatrixFormatException {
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
  public static void refuseTable(Preview preview, boolean whole) throws MatrixFormatException {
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
        && (corner == 0 || first.cell(0).isEmpty() || (side > 2 && Cells.isWord(first.cell(0))))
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
            && cells(block, left).allMatch(Cells::isNumber)
            && IntStream.range(0, rows.size())
                .allMatch(i -> Cells.plain(rows.get(i).cell(left + i)).equals("0")));
  }

  private static boolean isBinary(Preview block, int left) {
    return block.rows().size() >= 2
        && block.leastWidth() - left >= 3
        && cells(block, left).map(Cells::plain).allMatch(c -> c.equals("0") || c.equals("1"));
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
  public static void refuseCounts(Row first, long rowsBelow, Supplier<Stream<String>> names)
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

  public static boolean isCounts(Row first) {
    return first.text().strip().matches("\\d{1,18}(\\s++\\d{1,18}){1,3}");
  }
}
