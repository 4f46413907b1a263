package org.sparsetune.cli;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.text;

import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Panel;

/** Draws where a matrix's entries lie, and beside them the layouts of any panels. */
final class SparsityPicture {
  private static final int SIDE = 200;

  /** The shorter side of the picture is in proportion, but no shorter than this. */
  private static final int MIN_SIDE = 40;

  /** Each layout has the same colour in every report. */
  private static final List<String> LAYOUTS =
      List.of(
          "sorted slices",
          "slices",
          "diagonals",
          "columns",
          "blocks",
          "runs",
          "long rows",
          "mirrored rows",
          "pack",
          "CSR",
          "mirrored diagonals");

  /** Each shade stands for a tenfold step in the share of a cell's places that hold an entry. */
  private static final List<String> SHADES =
      List.of("#d3e3f3", "#abcfe5", "#79b5d9", "#4594c7", "#1c68ad", "#08306b");

  private static final List<String> DENSITIES =
      List.of("under 0.001%", "0.001%", "0.01%", "0.1%", "1%", "10% or more");

  private static final int MARGIN = 16;
  private static final int STRIP_WIDTH = 24;

  /** Beyond this, panels are thinner than a pixel, and an even sample is drawn. */
  private static final int MAX_PANELS = 1500;

  private final CsrMatrix matrix;
  private final List<Panel> panels;
  private final int frameWidth;
  private final int frameHeight;
  private final Map<String, String> colours = new LinkedHashMap<>();

  SparsityPicture(CsrMatrix matrix, List<Panel> panels) {
    this.matrix = matrix;
    this.panels = panels;
    double longer = Math.max(1, Math.max(matrix.rows(), matrix.cols()));
    frameWidth = (int) Math.max(MIN_SIDE, SIDE * (matrix.cols() / longer));
    frameHeight = (int) Math.max(MIN_SIDE, SIDE * (matrix.rows() / longer));
  }

  DomContent draw() {
    ContainerTag<?> picture =
        tag("svg")
            .attr(
                "viewBox",
                -MARGIN
                    + " "
                    + -MARGIN
                    + " "
                    + (SIDE + STRIP_WIDTH + 2 * MARGIN)
                    + " "
                    + (frameHeight + MARGIN + 4))
            .attr("role", "img")
            .attr("aria-label", "sparsity");
    picture.with(
        rectangle(0, 0, frameWidth, frameHeight).attr("class", "frame"),
        axis("column", matrix.cols(), frameWidth),
        axis("row", matrix.rows(), frameHeight).attr("transform", "rotate(90) translate(0 11)"));
    drawEntries(picture);
    for (int i = 0, step = Math.ceilDiv(panels.size(), MAX_PANELS); i < panels.size(); i += step) {
      picture.with(
          drawPanel(
              panels.get(i),
              i + step < panels.size() ? panels.get(i + step).firstRow() : matrix.rows()));
    }
    return div(
        picture,
        p(
            text("Share of places that hold an entry: "),
            each(DENSITIES, (shade, density) -> key(density, SHADES.get(shade)))),
        p(each(colours, layout -> key(layout.getKey(), layout.getValue()))));
  }

  private static DomContent key(String name, String colour) {
    return span(name).withClass("key").withStyle("border-color:" + colour);
  }

  private static ContainerTag<?> axis(String name, int count, int length) {
    return tag("g")
        .attr("font-size", 5)
        .with(
            tag("text").attr("y", -3).withText(name + " 0"),
            tag("text")
                .attr("x", length)
                .attr("y", -3)
                .attr("text-anchor", "end")
                .withText(String.format(Locale.ROOT, "%,d", Math.max(0, count - 1))));
  }

  private void drawEntries(ContainerTag<?> picture) {
    int height = Math.clamp(matrix.rows(), 1, frameHeight);
    int width = Math.clamp(matrix.cols(), 1, frameWidth);
    long[] cells = countEntries(height, width);
    double places = (double) matrix.rows() / height * matrix.cols() / width;
    StringBuilder[] paths =
        Stream.generate(StringBuilder::new).limit(SHADES.size()).toArray(StringBuilder[]::new);
    for (int cell = 0; cell < cells.length; cell++) {
      if (cells[cell] > 0) {
        int shade =
            Math.clamp(
                SHADES.size() + (long) Math.floor(Math.log10(cells[cell] / places)),
                0,
                SHADES.size() - 1);
        paths[shade]
            .append('M')
            .append(cell % width)
            .append(' ')
            .append(cell / width)
            .append("h1v1h-1z");
      }
    }
    for (int shade = 0; shade < SHADES.size(); shade++) {
      picture.with(
          tag("path")
              .attr("d", paths[shade].toString())
              .attr("fill", SHADES.get(shade))
              .attr(
                  "transform",
                  "scale("
                      + (double) frameWidth / width
                      + " "
                      + (double) frameHeight / height
                      + ")"));
    }
  }

  private long[] countEntries(int height, int width) {
    long[] cells = new long[height * width];
    int longest = IntStream.range(0, matrix.rows()).map(matrix::rowLength).max().orElse(0);
    int[] columns = new int[longest];
    double[] values = new double[longest];
    for (int row = 0; row < matrix.rows(); row++) {
      int first = (int) ((long) row * height / matrix.rows()) * width;
      for (int k = 0, length = matrix.copyRow(row, columns, values, 0); k < length; k++) {
        cells[first + (int) ((long) columns[k] * width / matrix.cols())]++;
      }
    }
    return cells;
  }

  private DomContent drawPanel(Panel panel, int endRow) {
    double top = (double) frameHeight * panel.firstRow() / matrix.rows();
    double bottom = (double) frameHeight * endRow / matrix.rows();
    StringJoiner text =
        new StringJoiner(
            ", ",
            "rows " + panel.firstRow() + " to " + (panel.firstRow() + panel.rows() - 1) + ": ",
            "");
    ContainerTag<?> group = tag("g");
    double left = frameWidth + 4;
    for (Map.Entry<String, Double> layout : panel.layouts().entrySet()) {
      String colour =
          colours.computeIfAbsent(
              layout.getKey(),
              name -> Page.COLOURS.get(LAYOUTS.indexOf(LAYOUTS.contains(name) ? name : "CSR")));
      group.with(
          rectangle(left, top, STRIP_WIDTH * layout.getValue(), bottom - top).attr("fill", colour));
      left += STRIP_WIDTH * layout.getValue();
      text.add(Math.round(100 * layout.getValue()) + "% " + layout.getKey());
    }
    return group.with(tag("title").withText(text.toString()));
  }

  private static ContainerTag<?> rectangle(double x, double y, double width, double height) {
    return tag("rect")
        .attr("x", (float) x)
        .attr("y", (float) y)
        .attr("width", (float) width)
        .attr("height", (float) height);
  }
}
