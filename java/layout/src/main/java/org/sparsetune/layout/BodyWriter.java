package org.sparsetune.layout;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Writes what one parallel iteration does. Innermost loops go unit by unit where they can.
 *
 * @param eachBank wraps the innermost work in a loop over banks, if there is one
 * @param tiled whether a loop with constant bounds runs only within the current tile
 */
record BodyWriter(
    Code code, Addresses addresses, int width, Consumer<Runnable> eachBank, boolean tiled) {
  void write(List<Node> nodes, List<Loop> loops) {
    for (Node node : nodes) {
      if (!(node instanceof Loop loop)) {
        eachBank.accept(() -> code.plain(List.of(node), addresses::element));
        continue;
      }
      Optional<UnitWriter> units = unitsOf(loop, loops);
      if (units.isPresent()) {
        writeInUnits(loop, units.get());
      } else {
        code.block(Code.header(loop), () -> write(loop.body(), loop.within(loops)));
      }
    }
  }

  Optional<UnitWriter> unitsOf(Loop loop, List<Loop> loops) {
    boolean independent =
        loop.inner().findAny().isEmpty()
            && (loop.parallel() || Legality.carriedBy(loop, loops).isEmpty());
    return UnitWriter.of(code, addresses, loop, width, independent);
  }

  private void writeInUnits(Loop loop, UnitWriter units) {
    int unit = addresses.layout().banks.unit();
    String variable = Code.of(Affine.of(loop.variable()));
    if (loop.first().isConstant() && loop.end().isConstant()) {
      writeInKnownUnits(loop, units);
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
  private void writeInKnownUnits(Loop loop, UnitWriter units) {
    int unit = addresses.layout().banks.unit();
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
