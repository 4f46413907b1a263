package org.sparsetune.layout.internal.emit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sparsetune.layout.internal.nest.CType;
import org.sparsetune.layout.internal.nest.Kernel;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Variable;
import org.sparsetune.layout.internal.place.ArrayPlace;
import org.sparsetune.layout.internal.place.Placement;

/**
 * Writes the C for a layout: the program in both forms, the conversions, and a main that compares
 * them.
 */
public final class CFile {
  private final Placement placement;
  private final Placement rows;
  private final Kernel kernel;
  private final String name;
  private final int vectorBytes;
  private final List<ArrayPlace> arguments;

  public CFile(Placement placement, String name, int vectorBytes) {
    this.placement = placement;
    this.name = name;
    this.vectorBytes = vectorBytes;
    kernel = placement.kernel;
    rows = new Placement(kernel, placement.banks);
    arguments = placement.arrays().stream().filter(array -> array.variable.isArgument()).toList();
  }

  public String text() {
    Map<String, Object> parts = new HashMap<>();
    parts.put("NAME", name);
    parts.put("BANKS", placement.banks.count());
    parts.put("UNIT", placement.banks.unit());
    parts.put("DOUBLES", placement.bytes() / Double.BYTES);
    parts.put("SHAPES", arguments.stream().map(CFile::describe).collect(joining()));
    parts.put(
        "NOTES",
        kernel.notes().stream()
            .map(note -> " *\n * " + note.replace("*/", "* /").replace("/*", "/ *") + "\n")
            .collect(joining()));
    parts.put(
        "PARAMETERS",
        each(
            array ->
                (isConstant(array) ? "const " : "")
                    + array.variable.type()
                    + " *restrict "
                    + Names.inC(array.name())));
    parts.put("ARGUMENTS", each(array -> Names.inC(array.name())));
    parts.put(
        "ADDRESSES",
        code(code -> placement.arrays().forEach(array -> Addresses.define(code, array))));
    parts.put("TEAMS", code(this::teams));
    parts.put("PLAIN", body(this::plain));
    parts.put(
        "OWNERS",
        placement.body.equals(placement.bodyWithoutOwners)
            ? "banked_team"
            : "(owns ? owners_team : banked_team)");
    parts.put("PLACES", placement.arrays().stream().map(Conversions::start).collect(joining(", ")));
    parts.put("PACK", convert(_ -> true, Conversions::pack));
    parts.put("UNPACK", convert(array -> !isConstant(array), Conversions::unpack));
    Set<String> written = kernel.written();
    parts.put("RESULTS", convert(array -> written.contains(array.name()), Conversions::unpack));
    parts.put(
        "EACH",
        arguments.stream()
            .map(
                array ->
                    "DO(%s, %s, %s)"
                        .formatted(
                            array.variable.type(),
                            Names.inC(array.name()),
                            array.variable.elements()))
            .collect(joining(" ")));
    parts.put("FIRST", each(array -> Names.inC(array.name()) + "1"));
    parts.put("SECOND", each(array -> Names.inC(array.name()) + "2"));
    parts.put("TOLERANCE", tolerance());
    try (InputStream template = requireNonNull(CFile.class.getResourceAsStream("program.c.in"))) {
      return Pattern.compile("@([A-Z]+)@")
          .matcher(new String(template.readAllBytes(), UTF_8))
          .replaceAll(part -> Matcher.quoteReplacement(String.valueOf(parts.get(part.group(1)))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String describe(ArrayPlace array) {
    Variable variable = array.variable;
    String extents =
        variable.extents().stream().map(extent -> "[" + extent + "]").collect(joining());
    return " *   " + variable.type() + " " + Names.asWritten(variable.name()) + extents + "\n";
  }

  private static boolean isConstant(ArrayPlace array) {
    return array.variable.visibility() == Variable.Visibility.CONSTANT;
  }

  /**
   * The two forms share iterations differently, so their sums of real numbers round differently.
   */
  private double tolerance() {
    return kernel
        .reductions()
        .filter(clause -> clause.kind().matches("[+*]"))
        .map(clause -> kernel.variable(clause.variable()).type())
        .mapToDouble(type -> type == CType.FLOAT ? 1e-3 : type == CType.DOUBLE ? 1e-9 : 0)
        .max()
        .orElse(0);
  }

  private void teams(Code code) {
    TeamWriter.write(
        code,
        "plain_team",
        kernel.body(),
        rows,
        (into, loop, _) -> {
          into.line("#pragma omp for schedule(static) nowait");
          into.plain(List.of(loop), kernel, new Addresses(rows)::element);
        });
    TeamWriter.Sharing banked =
        (into, loop, outer) -> new NestWriter(into, placement, loop, outer, vectorBytes).write();
    TeamWriter.write(code, "banked_team", placement.bodyWithoutOwners, placement, banked);
    if (!placement.body.equals(placement.bodyWithoutOwners)) {
      TeamWriter.write(code, "owners_team", placement.body, placement, banked);
    }
  }

  private void plain(Code code) {
    StringJoiner call = new StringJoiner(", ", "plain_team((struct share){0}, ", ");");
    for (ArrayPlace array : rows.arrays()) {
      Variable variable = array.variable;
      if (!variable.isArgument()) {
        code.line(
            "%s %s[%s];"
                .formatted(variable.type(), Names.inC(variable.name()), variable.elements()));
      }
      call.add(
          (isConstant(array) ? "(" + variable.type() + " *)" : "") + Names.inC(variable.name()));
    }
    code.line("#pragma omp parallel");
    code.line(call.toString());
  }

  private String convert(Predicate<ArrayPlace> wanted, BiConsumer<Conversions, ArrayPlace> way) {
    return body(
        code ->
            arguments.stream()
                .filter(wanted)
                .forEach(array -> way.accept(new Conversions(code, placement, rows), array)));
  }

  private String each(Function<ArrayPlace, String> item) {
    return arguments.stream().map(item).collect(joining(", "));
  }

  private static String code(Consumer<Code> writer) {
    Code code = new Code();
    writer.accept(code);
    return code.toString().strip();
  }

  private static String body(Consumer<Code> writer) {
    return code(code -> code.block("", () -> writer.accept(code)));
  }
}
