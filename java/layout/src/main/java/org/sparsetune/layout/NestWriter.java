package org.sparsetune.layout;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Writes one parallel nest for a layout. Iteration {@code r} of a bank's block is steady if all its
 * accesses stay in that bank, and the others are the boundary.
 *
 * <p>A thread that serves several banks visits them in its innermost loop, since their units lie
 * side by side.
 */
final class NestWriter {
  private static final String ROW = "r$";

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
            Unrolling.of(Node.with(loop.body(), Map.of(loop.variable(), index))));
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
          Optional<Loop> tiled = loopToTile(steady, range);
          Runnable rows =
              () ->
                  code.block(
                      Code.header(
                          "r",
                          "larger(" + from + ", my_first_r)",
                          "smaller(" + to + ", my_end_r)",
                          step),
                      () -> writeSteady(steady, units, step, tiled.isPresent()));
          tiled.ifPresentOrElse(row -> writeInTiles(row, rows), rows);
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
  private Optional<Loop> loopToTile(Addresses steady, long[] range) {
    boolean hasHalo = range[1] - range[0] < strip.block();
    return hasHalo
            && layout.length() <= MOST_TILED_DOUBLES
            && nest.body().size() == 1
            && nest.body().getFirst() instanceof Loop row
            && row.first().isConstant()
            && row.end().isConstant()
            && new BodyWriter(code, steady, width, Runnable::run, true)
                .unitsOf(row, nest.within(around))
                .isPresent()
        ? Optional.of(row)
        : Optional.empty();
  }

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

    code.block(
        "for (int64_t tile = "
            + (row.first().constant() & -unit)
            + "; tile < "
            + row.end()
            + "; tile += tile_length)",
        rows);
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

  private void writeSteady(Addresses steady, Optional<UnitWriter> units, int step, boolean tiled) {
    code.line(
        "const int64_t first_bank = larger(my.first_bank, span.first_bank + (r < span.first_r));");
    code.line(
        "const int64_t end_bank = smaller(my.end_bank, span.end_bank + (r + "
            + step
            + " <= span.end_r));");
    Consumer<Runnable> eachBank =
        body -> code.block(Code.header("bank", "first_bank", "end_bank", 1), body);
    if (units.isPresent()) {
      eachBank.accept(units.get()::write);
    } else if (nest.inner()
        .flatMap(Loop::constraints)
        .anyMatch(bound -> bound.coefficient(Addresses.BANK) != 0)) {
      eachBank.accept(() -> writeBody(steady, Runnable::run, tiled));
    } else {
      writeBody(steady, eachBank, tiled);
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
          code.block("else", () -> writeBody(new Addresses(layout), Runnable::run, false));
        });
  }

  private void writeBody(Addresses addresses, Consumer<Runnable> eachBank, boolean tiled) {
    new BodyWriter(code, addresses, width, eachBank, tiled).write(nest.body(), nest.within(around));
  }
}
