package org.sparsetune.layout;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * Writes one parallel nest for a layout. Iteration {@code r} of a bank's block is steady if all its
 * accesses stay in that bank, and the others are the boundary.
 *
 * <p>A thread that serves several banks visits them in its innermost loop, since their units lie
 * side by side.
 */
final class NestWriter {
  private static final String ROW = "r$";
  private static final int MOST_UNROLLED_TRIPS = 8;
  private static final int MOST_UNROLLED_STATEMENTS = 64;

  /** Of each row, over all of a thread's banks. */
  private static final int TILE_DOUBLES = 1024;

  /**
   * Larger arrays come from memory, and on Zen 5 tiles then cost more in prefetching than they
   * save.
   */
  private static final long MOST_TILED_DOUBLES = 1 << 21;

  private final Code code;
  private final DataLayout layout;
  private final Strip strip;
  private final int width;

  /** The positions of the iterations that run, as [first, end). */
  private final Affine first;

  private final Affine end;

  /** The nest in terms of the bank and the position in its block. */
  private final Loop nest;

  private final List<Loop> around;
  private boolean tiled;

  NestWriter(Code code, DataLayout layout, Loop loop, List<Loop> outer, int width) {
    this.code = code;
    this.layout = layout;
    this.width = width;

    strip = layout.strip(loop);
    first = strip.position(strip.sign() > 0 ? loop.first() : loop.end().plus(-1));
    end = strip.position(strip.sign() > 0 ? loop.end().plus(-1) : loop.first()).plus(1);
    Affine index = strip.index(Affine.of(ROW).plus(strip.block(), Affine.of(Addresses.BANK)));
    nest =
        new Loop(
            loop.line(),
            ROW,
            Affine.of(0),
            Affine.of(strip.block()),
            true,
            unrolled(Node.with(loop.body(), Map.of(loop.variable(), index))));
    around =
        new Loop(
                loop.line(),
                Addresses.BANK,
                Affine.of(0),
                Affine.of(layout.banks.count()),
                false,
                List.of())
            .within(outer);
  }

  /**
   * Unrolls short inner loops, such as a filter's, so that the long one around them is innermost.
   */
  private static List<Node> unrolled(List<Node> nodes) {
    List<Node> result = new ArrayList<>();
    for (Node node : nodes) {
      if (!(node instanceof Loop given)) {
        result.add(node);
        continue;
      }
      Loop loop = given.withBody(unrolled(given.body()));
      Affine trips = loop.end().plus(-1, loop.first());
      if (trips.isConstant()
          && trips.constant() <= MOST_UNROLLED_TRIPS
          && trips.constant() * loop.body().size() <= MOST_UNROLLED_STATEMENTS
          && loop.inner().findAny().isEmpty()) {
        LongStream.range(0, trips.constant())
            .forEach(
                trip ->
                    result.addAll(
                        Node.with(loop.body(), Map.of(loop.variable(), loop.first().plus(trip)))));
      } else {
        result.add(loop);
      }
    }
    return result;
  }

  void write() {
    Addresses steady = new Addresses(layout, true);
    Optional<UnitWriter> units = UnitWriter.of(code, steady, nest, width, true);
    int step = units.isPresent() ? layout.banks.unit() : 1;
    long[] range = steadyRange(steady);
    long from = Math.ceilDiv(range[0], step) * step;
    long to = Math.floorDiv(range[1], step) * step;
    code.block(
        "/* The loop on line " + nest.line() + ". */",
        () -> {
          code.line(
              "const struct span span = span_of("
                  + Code.of(first)
                  + ", "
                  + Code.of(end)
                  + ", "
                  + strip.block()
                  + ");");
          String part =
              " = " + Math.ceilDiv(strip.block(), step) + " * %s / my.parts * " + step + ";";
          code.line("const int64_t my_first_r" + part.formatted("my.part"));
          code.line("const int64_t my_end_r" + part.formatted("(my.part + 1)"));
          code.line("/* Steady. */");
          Runnable rows =
              () ->
                  code.block(
                      Code.header(
                          "r",
                          "larger(" + from + ", my_first_r)",
                          "smaller(" + to + ", my_end_r)",
                          step),
                      () -> {
                        code.line(
                            "const int64_t first_bank = larger(my.first_bank, span.first_bank + (r < span.first_r));");
                        code.line(
                            "const int64_t end_bank = smaller(my.end_bank, span.end_bank + (r + "
                                + step
                                + " <= span.end_r));");
                        writeSteady(steady, units);
                      });
          if (range[1] - range[0] < strip.block()
              && layout.length() <= MOST_TILED_DOUBLES
              && nest.body().size() == 1
              && nest.body().getFirst() instanceof Loop row
              && row.first().isConstant()
              && row.end().isConstant()
              && unitsOf(row, nest.within(around), steady).isPresent()) {
            writeInTiles(row, rows);
          } else {
            rows.run();
          }
          code.line("/* Boundary. */");
          code.block(
              Code.header("bank", "my.first_bank", "my.end_bank", 1),
              () -> writeBoundary(from, to, step));
        });
    code.line("#pragma omp barrier");
  }

  /**
   * A stencil reads each row several times, and the rows of all of a thread's banks must fit L1 for
   * that.
   */
  private void writeInTiles(Loop row, Runnable rows) {
    int unit = layout.banks.unit();
    code.line(
        "const int64_t tile_length = larger("
            + unit
            + ", "
            + TILE_DOUBLES
            + " / (my.end_bank - my.first_bank) & -"
            + unit
            + ");");
    tiled = true;
    code.block(
        "for (int64_t tile = "
            + (row.first().constant() & -unit)
            + "; tile < "
            + row.end()
            + "; tile += tile_length)",
        rows);
    tiled = false;
  }

  /**
   * Returns the positions at which every access that follows the bank is sure to lie in its block.
   */
  private long[] steadyRange(Addresses steady) {
    long[] range = {0, strip.block()};
    nest.sites(around)
        .filter(site -> steady.followsBank(site.access()))
        .forEach(
            site -> {
              ArrayLayout array = layout.array(site.access().array());
              Affine position = Addresses.inBlock(array, site.access().subscripts());
              long slope = position.coefficient(ROW);
              Affine rest = position.plus(-slope, Affine.of(ROW));
              long lowest = rest.lowest(site.loops());
              long room = array.strip.block() - 1 - rest.highest(site.loops());
              if (slope > 0) {
                range[0] = Math.max(range[0], Math.ceilDiv(-lowest, slope));
                range[1] = Math.min(range[1], Math.floorDiv(room, slope) + 1);
              } else {
                range[1] = 0;
              }
            });
    return range;
  }

  private void writeSteady(Addresses steady, Optional<UnitWriter> units) {
    Consumer<Runnable> eachBank =
        body -> code.block(Code.header("bank", "first_bank", "end_bank", 1), body);
    if (units.isPresent()) {
      eachBank.accept(units.get()::write);
    } else if (nest.inner()
        .flatMap(Loop::constraints)
        .anyMatch(bound -> bound.coefficient(Addresses.BANK) != 0)) {
      eachBank.accept(() -> writeBody(nest.body(), nest.within(around), steady, Runnable::run));
    } else {
      writeBody(nest.body(), nest.within(around), steady, eachBank);
    }
  }

  private void writeBoundary(long from, long to, int step) {
    String origin = " - bank * " + strip.block();
    code.line("const int64_t first_r = larger(my_first_r, " + Code.of(first) + origin + ");");
    code.line(
        "const int64_t end_r = smaller(smaller("
            + strip.block()
            + ", my_end_r), "
            + Code.of(end)
            + origin
            + ");");
    code.line(
        "const int64_t steady_first = larger("
            + from
            + ", (first_r + "
            + (step - 1)
            + ") & -"
            + step
            + ");");
    code.line("const int64_t steady_end = smaller(" + to + ", end_r & -" + step + ");");
    code.block(
        Code.header("r", "first_r", "end_r", 1),
        () -> {
          code.block(
              "if (r == steady_first && r < steady_end)", () -> code.line("r = steady_end - 1;"));
          code.block(
              "else",
              () ->
                  writeBody(
                      nest.body(), nest.within(around), new Addresses(layout), Runnable::run));
        });
  }

  private void writeBody(
      List<Node> nodes, List<Loop> loops, Addresses addresses, Consumer<Runnable> eachBank) {
    for (Node node : nodes) {
      if (!(node instanceof Loop loop)) {
        eachBank.accept(() -> code.plain(List.of(node), addresses::element));
        continue;
      }
      Optional<UnitWriter> units = unitsOf(loop, loops, addresses);
      if (units.isPresent()) {
        writeInUnits(loop, units.get(), addresses, eachBank);
      } else {
        code.block(
            Code.header(loop),
            () -> writeBody(loop.body(), loop.within(loops), addresses, eachBank));
      }
    }
  }

  private Optional<UnitWriter> unitsOf(Loop loop, List<Loop> loops, Addresses addresses) {
    boolean independent =
        loop.inner().findAny().isEmpty()
            && (loop.parallel() || Legality.carriedBy(loop, loops).isEmpty());
    return UnitWriter.of(code, addresses, loop, width, independent);
  }

  private void writeInUnits(
      Loop loop, UnitWriter units, Addresses addresses, Consumer<Runnable> eachBank) {
    int unit = layout.banks.unit();
    String variable = Code.of(Affine.of(loop.variable()));
    if (loop.first().isConstant() && loop.end().isConstant()) {
      writeInKnownUnits(loop, units, eachBank);
      return;
    }
    Runnable single = () -> eachBank.accept(() -> code.plain(loop.body(), addresses::element));
    code.block(
        "",
        () -> {
          code.line(
              "const int64_t head_end = smaller("
                  + Code.of(loop.end())
                  + ", ("
                  + Code.of(loop.first().plus(unit - 1))
                  + ") & -"
                  + unit
                  + ");");
          code.line(
              "const int64_t tail_first = larger(head_end, ("
                  + Code.of(loop.end())
                  + ") & -"
                  + unit
                  + ");");
          code.block(Code.header(variable, Code.of(loop.first()), "head_end", 1), single);
          code.block(
              Code.header(variable, "head_end", "tail_first", unit),
              () -> eachBank.accept(units::write));
          code.block(Code.header(variable, "tail_first", Code.of(loop.end()), 1), single);
        });
  }

  /**
   * With constant bounds, the first and the last unit are also written for just the iterations that
   * they hold.
   */
  private void writeInKnownUnits(Loop loop, UnitWriter units, Consumer<Runnable> eachBank) {
    int unit = layout.banks.unit();
    String variable = Code.of(Affine.of(loop.variable()));
    long last = loop.end().constant();
    for (long from = loop.first().constant(), to; from < last; from = to) {
      long start = from & -unit;
      to = from == start && last - start >= unit ? last & -unit : Math.min(last, start + unit);
      int firstLane = (int) (from - start);
      int endLane = (int) Math.min(unit, to - start);
      code.block(
          Code.header(
              variable,
              tiled ? "larger(" + start + ", tile)" : String.valueOf(start),
              tiled ? "smaller(" + to + ", tile + tile_length)" : String.valueOf(to),
              unit),
          () -> eachBank.accept(() -> units.write(firstLane, endLane)));
    }
  }
}
