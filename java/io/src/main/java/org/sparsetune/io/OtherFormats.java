package org.sparsetune.io;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Refuses, by name, files of other formats that would pass for edge lists. */
final class OtherFormats {
  private record Signature(String format, Pattern firstLine) {
    Signature(String format, String firstLine) {
      this(format, Pattern.compile("(?is)" + firstLine));
    }
  }

  private static final List<Signature> SIGNATURES =
      List.of(
          new Signature("DIMACS", "p +(sp|edges?|col|max|min|asn|tw|td|cnf) +\\d+ +\\d+\\b.*"),
          new Signature("libsvm", "[-+\\d.,]++(\\s++(qid|\\d++):[-+\\d.e]++)++(\\s++#.*)?"),
          new Signature("Cytoscape .sif", "\\S++\\s++(pp|pd|pr|rc|cr|gl|pm|mp)\\s++[^\\d].*"),
          new Signature("Pajek", "\\*(vertices|network|arcs|edges)\\b.*"),
          new Signature("Graphviz DOT", "(strict )?(di)?graph\\b[^,;]*\\{.*"),
          new Signature("GML", "graph\\s*+\\[?|graph\\s*+\\[\\s.*|creator \".*"),
          new Signature("GraphML, GEXF or other XML", "<(\\?xml|graphml|gexf)\\b.*"),
          new Signature(
              "JSON or Python",
              "[\\[{]|[\\[{\\s]*\\{\\s*+[\"'].*|\\[\\[.*|[\\[(][^)\\]]*+(?<=,.{1,99})[)\\]].*"),
          new Signature("UCINET DL", "dl[\\s,]++n\\s*+=.*"),
          new Signature("GUESS GDF", "(node|edge)def>.*"),
          new Signature("adjacency list", "\\d++:\\s++\\d.*"));

  private static final String CONVERT = "; convert it to one edge a line, or to Matrix Market";
  private static final String OVERRIDE = ". If it is an edge list, give --source and --target";

  private OtherFormats() {}

  /** Judges by the file's name, and by its first line after any comments of DIMACS. */
  static void refuseBySignature(Source source, List<String> opening, boolean columnsNamed)
      throws MatrixFormatException {
    if (source.name().matches("(?is).*\\.sif(\\.(gz|bz2|xz))?")) {
      throw source.error("Cytoscape .sif files are not read" + CONVERT);
    }
    String line =
        opening.stream()
            .map(String::strip)
            .dropWhile(text -> text.equals("c") || text.startsWith("c "))
            .findFirst()
            .orElse("");
    for (Signature signature : SIGNATURES) {
      if (!columnsNamed && signature.firstLine().matcher(line).matches()) {
        throw source.error(
            "the format seems to be "
                + signature.format()
                + ", which is not read"
                + CONVERT
                + OVERRIDE);
      }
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
          "the file seems to be an adjacency table, which is not read" + CONVERT + OVERRIDE);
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
   * @param cellsBelow how many cells they have
   * @param names the ends of their edges
   */
  static void refuseCounts(Row first, long rowsBelow, long cellsBelow, Stream<String> names)
      throws MatrixFormatException {
    if (!isCounts(first) || rowsBelow < 2) {
      return;
    }
    long vertices = Long.parseLong(first.cell(0));
    long second = Long.parseLong(first.cell(1));
    boolean counts =
        second == rowsBelow
            || (vertices == rowsBelow && 2 * second == cellsBelow)
            || (vertices == second && first.cell(2).equals(String.valueOf(rowsBelow)));
    boolean cycles = vertices == second && second == rowsBelow; // vertices may have weights
    if (cycles
        || (counts
            && names.allMatch(
                name -> name.matches("\\d{1,18}") && Long.parseLong(name) <= vertices))) {
      throw first.error(
          first.quoted()
              + " seems to count the vertices and edges. If this is a METIS file, it is not read"
              + CONVERT
              + ". If each later row is an edge, give --header present, or absent if this one is too");
    }
  }

  static boolean isCounts(Row first) {
    return first.text().strip().matches("\\d{1,18}(\\s++\\d{1,18}){1,3}");
  }
}
