package org.sparsetune.cli;

import static j2html.TagCreator.body;
import static j2html.TagCreator.canvas;
import static j2html.TagCreator.div;
import static j2html.TagCreator.document;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.head;
import static j2html.TagCreator.html;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.p;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.script;
import static j2html.TagCreator.style;
import static j2html.TagCreator.td;
import static j2html.TagCreator.th;
import static j2html.TagCreator.title;
import static j2html.TagCreator.tr;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import j2html.TagCreator;
import j2html.tags.DomContent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.sparsetune.io.internal.bytes.WholeFile;

/** One self-contained HTML page. All text and attributes are escaped as they are rendered. */
final class Page {
  /** Okabe and Ito's colours, which stay apart for the colour-blind, and three more. */
  static final List<String> COLOURS =
      List.of(
          "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#b8a900", "#000000",
          "#882255", "#777777", "#44aa99");

  private static final String CHARTS =
      "/META-INF/resources/webjars/chart.js/4.4.3/dist/chart.umd.js";
  private static final String POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

  private final String heading;
  private final List<DomContent> parts = new ArrayList<>();

  Page(String heading) {
    this.heading = heading;
  }

  Page section(String name, String text) {
    return text.isEmpty() ? add(h2(name)) : add(h2(name)).add(p(text));
  }

  /** Adds the result that a reader should see first. */
  Page verdict(boolean isGood, String headline, List<String> sentences) {
    return add(
        div(h2(headline), each(sentences, sentence -> p(sentence)))
            .withClasses("verdict", isGood ? "good" : "bad"));
  }

  /** Adds the comments of a matrix's file, if it has any. */
  Page comments(List<String> lines) {
    return lines.stream().allMatch(String::isBlank)
        ? this
        : section("Comments", "From the file:").preformatted(String.join("\n", lines));
  }

  Page preformatted(String text) {
    return add(pre(text));
  }

  /** Adds a table. A column of figures is set to the right. */
  Page table(List<String> header, List<List<String>> rows) {
    List<String> kinds =
        IntStream.range(0, header.size())
            .mapToObj(
                column ->
                    column > 0 && rows.stream().allMatch(row -> isFigure(row.get(column)))
                        ? "figure"
                        : "words")
            .toList();
    return add(
        div(TagCreator.table(
                tr(each(header, (column, cell) -> th(cell).withClass(kinds.get(column)))),
                each(
                    rows,
                    row -> tr(each(row, (column, cell) -> td(cell).withClass(kinds.get(column)))))))
            .withClass("table"));
  }

  private static boolean isFigure(String cell) {
    return cell.matches("unknown|-?\\d\\S*( \\w+)?");
  }

  Page chart(Chart chart) {
    return add(
        div(canvas()
                .attr("role", "img")
                .attr("aria-label", chart.y().title() + " by " + chart.x().title())
                .withData("chart", new Gson().toJson(chart)))
            .withClass("chart"));
  }

  Page add(DomContent content) {
    parts.add(content);
    return this;
  }

  void write(Path file) throws IOException {
    String text =
        document(
            html(
                    head(
                        meta().withCharset("utf-8"),
                        meta().attr("http-equiv", "Content-Security-Policy").withContent(POLICY),
                        meta().withName("viewport").withContent("width=device-width"),
                        title(heading),
                        style(resource("page.css"))),
                    body(
                        h1(heading),
                        each(parts.stream()),
                        script(resource(CHARTS).replaceAll("//# sourceMappingURL=.*", "")),
                        script(resource("page.js"))))
                .withLang("en"));
    WholeFile.write(file, bytes -> bytes.write(text.getBytes(UTF_8)));
  }

  private static String resource(String name) throws IOException {
    try (InputStream bytes = requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return new String(bytes.readAllBytes(), UTF_8);
    }
  }
}
