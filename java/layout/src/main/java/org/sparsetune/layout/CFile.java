package org.sparsetune.layout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Writes the C for a layout: the program in both forms, the conversions, and a main that compares
 * them.
 */
final class CFile {
  private final DataLayout layout;
  private final DataLayout rows;
  private final String name;
  private final int width;

  CFile(DataLayout layout, String name, int width) {
    this.layout = layout;
    this.name = name;
    this.width = width;
    rows = DataLayout.plain(layout.program, layout.banks);
  }

  String text() {
    Map<String, Object> parts = new HashMap<>();
    parts.put("NAME", name);
    parts.put("BANKS", layout.banks.count());
    parts.put("UNIT", layout.banks.unit());
    parts.put("WIDTH", width);
    parts.put("DOUBLES", layout.length());
    parts.put("PARAMETERS", each(array -> "double *restrict " + array.name() + "_"));
    parts.put("ARGUMENTS", each(array -> array.name() + "_"));
    parts.put("PLACES", each(array -> "memory + " + array.start()));
    parts.put("SIZES", each(array -> String.valueOf(array.elements())));
    parts.put("FIRST", each(array -> "arrays[0][" + layout.arrays().indexOf(array) + "]"));
    parts.put("SECOND", each(array -> "arrays[1][" + layout.arrays().indexOf(array) + "]"));
    parts.put(
        "ADDRESSES", code(code -> layout.arrays().forEach(array -> Addresses.define(code, array))));
    parts.put(
        "PLAIN",
        body(code -> team(code, layout.program.body, rows, (loop, _) -> plainNest(code, loop))));
    parts.put(
        "BANKED",
        body(
            code ->
                team(
                    code,
                    layout.program.body,
                    layout,
                    (loop, outer) -> new NestWriter(code, layout, loop, outer, width).write())));
    parts.put("PACK", body(code -> layout.arrays().forEach(array -> convert(code, array, true))));
    parts.put(
        "UNPACK", body(code -> layout.arrays().forEach(array -> convert(code, array, false))));
    try (InputStream template = requireNonNull(CFile.class.getResourceAsStream("program.c.in"))) {
      return Pattern.compile("@([A-Z]+)@")
          .matcher(new String(template.readAllBytes(), UTF_8))
          .replaceAll(part -> Matcher.quoteReplacement(String.valueOf(parts.get(part.group(1)))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String each(Function<ArrayLayout, String> item) {
    return layout.arrays().stream().map(item).collect(joining(", "));
  }

  private static String code(Consumer<Code> writer) {
    Code code = new Code();
    writer.accept(code);
    return code.toString().strip();
  }

  private static String body(Consumer<Code> writer) {
    return code(code -> code.block("", () -> writer.accept(code)));
  }

  private void plainNest(Code code, Loop loop) {
    code.line("#pragma omp for schedule(static)");
    code.plain(List.of(loop), new Addresses(rows)::element);
  }

  /**
   * Writes what all threads of a team run together. One of them runs what is in no parallel loop.
   */
  private static void team(
      Code code, List<Node> nodes, DataLayout places, BiConsumer<Loop, List<Loop>> nest) {
    team(code, nodes, List.of(), places, nest);
  }

  private static void team(
      Code code,
      List<Node> nodes,
      List<Loop> outer,
      DataLayout places,
      BiConsumer<Loop, List<Loop>> nest) {
    for (Node node : nodes) {
      if (node.sites(outer).allMatch(site -> site.sharedLoop().isEmpty())) {
        code.line("#pragma omp single");
        code.block("", () -> code.plain(List.of(node), new Addresses(places)::element));
      } else if (node instanceof Loop loop && loop.parallel()) {
        nest.accept(loop, outer);
      } else if (node instanceof Loop loop) {
        code.block(
            Code.header(loop), () -> team(code, loop.body(), loop.within(outer), places, nest));
      }
    }
  }

  private void convert(Code code, ArrayLayout array, boolean packs) {
    List<Affine> index =
        IntStream.range(0, array.extents().size()).mapToObj(d -> Affine.of("d" + d + "$")).toList();
    Access element = new Access(array.name(), index);
    String plain = new Addresses(rows).element(element);
    String placed = "memory[" + array.start() + " + " + new Addresses(layout).offset(element) + "]";
    Runnable copy =
        () -> code.line(packs ? placed + " = " + plain + ";" : plain + " = " + placed + ";");
    for (int d = index.size() - 1; d >= 0; d--) {
      String header = Code.header("d" + d, "0", String.valueOf(array.extents().get(d)), 1);
      Runnable inner = copy;
      copy = () -> code.block(header, inner);
    }
    if (!index.isEmpty()) {
      code.line("#pragma omp parallel for schedule(static)");
    }
    copy.run();
  }
}
