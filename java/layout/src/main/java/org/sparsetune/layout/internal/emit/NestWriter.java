package org.sparsetune.layout.internal.emit;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Range;
import org.sparsetune.layout.internal.nest.Site;
import org.sparsetune.layout.internal.place.Placement;
import org.sparsetune.layout.internal.place.Strip;

/**
 * Writes one parallel nest for a layout. Iteration {@code r} of a bank's block is steady if all its
 * accesses stay in that bank, and the others are the boundary.
 *
 * <p>A thread that serves several banks visits them in its innermost loop, since their units lie
 * side by side.
 */
final class NestWriter {
  private static final String ROW = "r$";

  /** Up to this many boundary rows get code of their own, while that stays short. */
  private static final int MOST_EDGE_ROWS = 4;

  private static final int MOST_EDGE_NODES = 200;

  /** Several rows of a larger stencil would not fit the registers. */
  private static final int MOST_JAMMED_ACCESSES = 12;

  private static final int JAMMED_ROWS = 2;

  private final Code code;
  private final Placement placement;
  private final Addresses steady;
  private final Strip strip;
  private final int vectorBytes;

  /** The positions of the iterations that run, as [first, end). */
  private final Affine first;

  private final Affine end;

  /** The nest in terms of the bank and the position in its block. */
  private final Loop nest;

  private final Domain around;

  /** Present if the nest is a single loop that goes unit by unit. */
  private final Optional<UnitWriter> units;

  private final int step;

  NestWriter(Code code, Placement placement, Loop loop, Domain outer, int vectorBytes) {
    this.code = code;
    this.placement = placement;
    this.vectorBytes = vectorBytes;
    steady = new Addresses(placement, true);
    int banks = placement.banks.count();
    strip =
        placement
            .strip(loop)
            .orElseGet(() -> Strip.even(outer.in(loop).range(Affine.of(loop.variable())), banks));
    first = strip.position(strip.sign() > 0 ? loop.first() : loop.last());
    end = strip.position(strip.sign() > 0 ? loop.last() : loop.first()).plus(1);
    Affine index = strip.index(Affine.of(ROW).plus(strip.block(), Affine.of(Names.BANK)));
    List<Node> body = Unrolling.of(Node.with(loop.body(), Map.of(loop.variable(), index)));
    nest = Loop.of(loop.line(), ROW, Affine.of(0), Affine.of(strip.block()), body);
    around = outer.in(Loop.of(loop.line(), Names.BANK, Affine.of(0), Affine.of(banks), List.of()));
    units =
        UnitWriter.of(
            code, steady, nest, vectorBytes, loop.clauses().isEmpty(), OptionalLong.empty());
    step = units.map(writer -> writer.unit).orElse(1);
  }

  void write() {
    code.line("/* The loop on line " + nest.line() + ". */");
    code.line(
        "const struct span span = span_of(%s, %s, %s);"
            .formatted(Code.of(first), Code.of(end), strip.block()));
    if (nest.accesses().stream().anyMatch(access -> access.uses(Names.HOME))) {
      code.line("const int64_t home = my.first_bank;");
    }
    String part = " = " + Math.ceilDiv(strip.block(), step) + " * %s / my.parts * " + step + ";";
    code.line("const int64_t my_first_r" + part.formatted("my.part"));
    code.line("const int64_t my_end_r" + part.formatted("(my.part + 1)"));
    Range rows = steadyRows();
    Map<Long, Runnable> edges = edges(rows);
    long from = edges.isEmpty() ? Math.ceilDiv(rows.low(), step) * step : 0;
    long to = Math.floorDiv(edges.isEmpty() ? rows.high() + 1 : strip.block(), step) * step;
    if (from < to) {
      code.block(
          Code.header(
              "r", "larger(" + from + ", my_first_r)", "smaller(" + to + ", my_end_r)", step),
          () -> writeRow(edges, rows));
    }
    if (from > 0 || to < strip.block() || step > 1) {
      code.line("/* Boundary. */");
      code.block(
          Code.header("bank", "my.first_bank", "my.end_bank", 1), () -> writeBoundary(from, to));
    }
  }

  private Affine positionInBlock(Access access) {
    return Addresses.inBlock(placement.array(access.array()), access.subscripts());
  }

  /** Returns the rows in which every access that follows the bank is sure to lie in its block. */
  private Range steadyRows() {
    Range rows = new Range(0, strip.block() - 1);
    for (Site site : Site.of(List.of(nest), around)) {
      if (steady.followsBank(site.access())) {
        Affine position = positionInBlock(site.access());
        long slope = position.coefficient(ROW);
        long lowest = position.without(ROW).lowest(site.domain().loops());
        long room =
            placement.array(site.array()).strip.block()
                - 1
                - position.without(ROW).highest(site.domain().loops());
        if (slope > 0) {
          rows =
              rows.intersection(
                  new Range(Math.ceilDiv(-lowest, slope), Math.floorDiv(room, slope)));
        } else if (slope < 0 || lowest < 0 || room < 0) {
          return new Range(0, -1);
        }
      }
    }
    return rows;
  }

  /**
   * Returns what writes each row, or each unit of rows, that is not steady; or nothing. At a known
   * row, each access lies a known number of banks away, and so needs no division either.
   */
  private Map<Long, Runnable> edges(Range rows) {
    long all = strip.block() / step;
    long firstSteady = Math.min(all, Math.ceilDiv(rows.low(), step));
    long endSteady = Math.max(firstSteady, Math.floorDiv(rows.high() + 1, step));
    long count = all - (endSteady - firstSteady);
    if (count > MOST_EDGE_ROWS
        || count * nest.all().count() > MOST_EDGE_NODES
        || !nest.accesses().stream()
            .filter(steady::followsBank)
            .allMatch(access -> positionInBlock(access).without(ROW).isConstant())) {
      return Map.of();
    }
    Map<Long, Runnable> edges = new TreeMap<>();
    for (long row :
        LongStream.concat(LongStream.range(0, firstSteady), LongStream.range(endSteady, all))
            .map(k -> k * step)
            .toArray()) {
      if (units.isEmpty()) {
        edges.put(
            row,
            () -> bodyWriter().write(Node.with(nest.body(), Map.of(ROW, Affine.of(row))), around));
        continue;
      }
      Optional<UnitWriter> edge =
          UnitWriter.of(
              code, steady, nest, vectorBytes, units.get().independent, OptionalLong.of(row));
      if (edge.isEmpty()) {
        return Map.of();
      }
      edges.put(row, () -> eachBank(edge.get()::write));
    }
    return edges;
  }

  private void eachBank(Runnable body) {
    code.block(Code.header("bank", "first_bank", "end_bank", 1), body);
  }

  private BodyWriter bodyWriter() {
    return new BodyWriter(code, steady, vectorBytes, this::eachBank);
  }

  private void writeRow(Map<Long, Runnable> edges, Range rows) {
    code.line(
        "const int64_t first_bank = larger(my.first_bank, span.first_bank + (r < span.first_r));");
    code.line(
        "const int64_t end_bank = smaller(my.end_bank, span.end_bank + (r + "
            + step
            + " <= span.end_r));");
    BodyWriter writer = bodyWriter();
    edges.forEach(
        (row, body) ->
            code.block(
                "if (r == " + row + ")",
                () -> {
                  body.run();
                  code.line("continue;");
                }));
    if (rows.length() >= JAMMED_ROWS && rows.length() < strip.block()) {
      String allRunAlike =
          "if (r + %1$s <= smaller(%2$s, my_end_r) && !starts_or_ends(span, r + 1, r + %1$s))"
              .formatted(JAMMED_ROWS, rows.high() + 1);
      jammedRows()
          .ifPresent(
              jammed ->
                  code.block(
                      allRunAlike,
                      () -> {
                        writer.write(List.of(jammed), around.in(nest));
                        code.line("r += " + (JAMMED_ROWS - 1) + ";");
                        code.line("continue;");
                      }));
    }
    if (units.isEmpty()) {
      writer.write(nest.body(), around.in(nest));
      return;
    }
    // A unit is too little work to decide all of the above for each.
    code.line(
        "const int64_t stop = same_banks_until(span, r, %s, smaller(%s, my_end_r));"
            .formatted(step, Math.floorDiv(rows.high() + 1, step) * step));
    code.block("for (; r < stop; r += " + step + ")", () -> eachBank(units.get()::write));
    code.line("r -= " + step + ";");
  }

  /**
   * Returns a stencil's inner loop for several rows from r at once, which share loads and shuffles.
   */
  private Optional<Node> jammedRows() {
    if (nest.body().size() != 1
        || !(nest.body().getFirst() instanceof Loop row)
        || !row.isInnermost()
        || row.canStopEarly()
        || row.first().uses(ROW)
        || row.end().uses(ROW)
        || row.accesses().stream().distinct().count() > MOST_JAMMED_ACCESSES) {
      return Optional.empty();
    }
    return Optional.of(
        row.withBody(
            IntStream.range(0, JAMMED_ROWS)
                .boxed()
                .flatMap(k -> Node.with(row.body(), Map.of(ROW, Affine.of(ROW).plus(k))).stream())
                .toList()));
  }

  private void writeBoundary(long from, long to) {
    String origin = " - bank * " + strip.block();
    code.line("const int64_t first_r = larger(my_first_r, " + Code.of(first) + origin + ");");
    code.line(
        "const int64_t end_r = smaller(smaller(%s, my_end_r), %s%s);"
            .formatted(strip.block(), Code.of(end), origin));
    code.line(
        "const int64_t steady_first = larger(%s, (first_r + %s) & -%s);"
            .formatted(from, step - 1, step));
    code.line("const int64_t steady_end = smaller(%s, end_r & -%s);".formatted(to, step));
    BodyWriter writer = new BodyWriter(code, new Addresses(placement), vectorBytes, Runnable::run);
    code.block(
        Code.header("r", "first_r", "end_r", 1),
        () -> {
          code.block(
              "if (r == steady_first && r < steady_end)", () -> code.line("r = steady_end - 1;"));
          code.block("else", () -> writer.write(nest.body(), around.in(nest)));
        });
  }
}
