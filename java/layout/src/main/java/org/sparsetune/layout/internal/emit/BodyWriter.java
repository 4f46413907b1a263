package org.sparsetune.layout.internal.emit;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.schedule.Dependences;

/**
 * Writes what one parallel iteration does. Innermost loops go unit by unit where they can.
 *
 * @param eachBank wraps the innermost work in a loop over banks, if there is one
 */
record BodyWriter(Code code, Addresses addresses, int vectorBytes, Consumer<Runnable> eachBank) {
  void write(List<Node> nodes, Domain domain) {
    for (Node node : nodes) {
      if (node instanceof Loop loop && isAlikeInAllBanks(loop)) {
        writeLoop(loop, domain);
      } else {
        BodyWriter oneBank = new BodyWriter(code, addresses, vectorBytes, Runnable::run);
        eachBank.accept(() -> oneBank.writeNode(node, domain));
      }
    }
  }

  private static boolean isAlikeInAllBanks(Loop loop) {
    return !loop.canStopEarly() && !loop.first().uses(Names.BANK) && !loop.end().uses(Names.BANK);
  }

  private void writeNode(Node node, Domain domain) {
    if (node instanceof Loop loop) {
      writeLoop(loop, domain);
    } else {
      code.node(
          node, addresses.placement().kernel, addresses::element, body -> write(body, domain));
    }
  }

  private void writeLoop(Loop loop, Domain outer) {
    unitsOf(loop, outer)
        .ifPresentOrElse(
            units -> writeInUnits(loop, units),
            () -> code.block(Code.header(loop), () -> write(loop.body(), outer.in(loop))));
  }

  private Optional<UnitWriter> unitsOf(Loop loop, Domain outer) {
    if (!loop.isInnermost()) {
      return Optional.empty();
    }
    boolean independent = Dependences.carriedBy(loop, outer).isEmpty();
    return loop.descending() && !independent
        ? Optional.empty()
        : UnitWriter.of(code, addresses, loop, vectorBytes, independent, OptionalLong.empty());
  }

  private void writeUnit(UnitWriter units, int firstLane, int endLane) {
    if (!units.independent) {
      // GCC would jam two units into the loop over banks, whose chains then no longer overlap.
      code.line("__asm__ volatile(\"\");");
    }
    eachBank.accept(() -> units.write(firstLane, endLane));
  }

  private void writeInUnits(Loop loop, UnitWriter units) {
    int unit = units.unit;
    String variable = Code.of(Affine.of(loop.variable()));
    if (loop.first().isConstant() && loop.end().isConstant()) {
      writeInKnownUnits(loop, units);
      return;
    }
    Runnable single =
        () ->
            eachBank.accept(
                () -> code.plain(loop.body(), addresses.placement().kernel, addresses::element));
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
              () -> writeUnit(units, 0, unit));
          code.block(Code.header(variable, "tail_first", Code.of(loop.end()), 1), single);
        });
  }

  /**
   * With constant bounds, the first and the last unit are also written for just the iterations that
   * they hold.
   */
  private void writeInKnownUnits(Loop loop, UnitWriter units) {
    int unit = units.unit;
    String variable = Code.of(Affine.of(loop.variable()));
    long last = loop.end().constant();
    for (long from = loop.first().constant(), to; from < last; from = to) {
      long start = from & -unit;
      to = from == start && last - start >= unit ? last & -unit : Math.min(last, start + unit);
      int firstLane = (int) (from - start);
      int endLane = (int) Math.min(unit, to - start);
      code.block(
          Code.header(variable, String.valueOf(start), String.valueOf(to), unit),
          () -> writeUnit(units, firstLane, endLane));
    }
  }
}
