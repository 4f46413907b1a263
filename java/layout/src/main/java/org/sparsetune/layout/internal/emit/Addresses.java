package org.sparsetune.layout.internal.emit;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.place.ArrayPlace;
import org.sparsetune.layout.internal.place.Placement;

/**
 * Writes where elements lie. In a steady loop it is known which bank holds each element, so that no
 * address takes a division.
 *
 * @param steady whether accesses are those of a steady loop, in terms of {@link Names#BANK}
 */
record Addresses(Placement placement, boolean steady) {
  Addresses(Placement placement) {
    this(placement, false);
  }

  /** Defines the function that finds any element of a banked array. */
  static void define(Code code, ArrayPlace array) {
    if (!array.isBanked()) {
      return;
    }
    List<Affine> index = Access.everyElement(array.variable).subscripts();
    String parameters = index.stream().map(d -> "int64_t " + Code.of(d)).collect(joining(", "));
    code.block(
        "static inline int64_t %s(%s)".formatted(finder(array), parameters),
        () -> {
          Affine position = array.strip.position(index.get(array.dimension));
          code.line(
              "int64_t bank = (int64_t)((uint64_t)(%s) / %s);"
                  .formatted(Code.of(position), array.strip.block()));
          code.line("return " + inBank(array, Affine.of(Names.BANK), local(array, index)) + ";");
        });
  }

  private static String finder(ArrayPlace array) {
    return Names.inC(array.name()) + "at";
  }

  private static String inBank(ArrayPlace array, Affine bank, Affine local) {
    return "in_bank(" + Code.of(bank) + ", " + Code.of(local) + ", " + array.unit() + ")";
  }

  /** Returns the bank of an access that follows the bank. At a known row it may be a neighbour. */
  private static Affine bankOf(ArrayPlace array, List<Affine> index) {
    Affine position = inBlock(array, index);
    return Affine.of(Names.BANK)
        .plus(position.isConstant() ? Math.floorDiv(position.constant(), array.strip.block()) : 0);
  }

  /** Returns an element's number within its block, or within plain rows. */
  private static Affine local(ArrayPlace array, List<Affine> index) {
    Affine local = Affine.of(0);
    for (int d = 0; d < index.size(); d++) {
      Affine at = index.get(d);
      local =
          local.plus(
              array.stride(d),
              d == array.dimension
                  ? array.strip.position(at).plus(-array.strip.block(), bankOf(array, index))
                  : at);
    }
    return local;
  }

  static Affine inBlock(ArrayPlace array, List<Affine> index) {
    return array
        .strip
        .position(index.get(array.dimension))
        .plus(-array.strip.block(), Affine.of(Names.BANK));
  }

  /** Returns whether an access of a steady loop moves from bank to bank with its iteration. */
  boolean followsBank(Access access) {
    if (!steady || !placement.holds(access.array())) {
      return false;
    }
    ArrayPlace array = placement.array(access.array());
    return array.isBanked() && !inBlock(array, access.subscripts()).uses(Names.BANK);
  }

  String element(Access access) {
    return placement.holds(access.array())
        ? Names.inC(access.array()) + "[" + offset(access) + "]"
        : Code.local(access);
  }

  String offset(Access access) {
    ArrayPlace array = placement.array(access.array());
    Affine local = local(array, access.subscripts());
    if (!array.isBanked()) {
      return Code.of(local);
    }
    return followsBank(access)
        ? inBank(array, bankOf(array, access.subscripts()), local)
        : finder(array)
            + "("
            + access.subscripts().stream().map(Code::of).collect(joining(", "))
            + ")";
  }

  /**
   * The elements that an access touches in one unit's worth of iterations.
   *
   * @param base the C for the offset that {@link #at} counts from
   * @param jumps false if the elements are evenly spaced in memory
   * @param banksAway for each iteration, how far its element is from the running bank
   */
  record Run(
      ArrayPlace array,
      String base,
      long phase,
      long stride,
      boolean jumps,
      LongUnaryOperator banksAway) {
    long at(long iteration) {
      if (!jumps) {
        return stride * iteration;
      }
      long away = banksAway.applyAsLong(iteration);
      return array.inBank(
          away,
          phase + stride * iteration - away * array.strip.block() * array.stride(array.dimension));
    }
  }

  /**
   * Returns the run from a value of {@code variable} that is a multiple of the array's unit, if its
   * shape is always the same. If that value is known, the run may reach into other banks.
   */
  Optional<Run> run(Access access, String variable, OptionalLong start) {
    ArrayPlace array = placement.array(access.array());
    Affine local = local(array, access.subscripts());
    long stride = local.coefficient(variable);
    if (!array.isBanked() || !access.uses(variable)) {
      return Optional.of(new Run(array, offset(access), 0, stride, false, _ -> 0));
    }
    int unit = array.unit();
    boolean follows = followsBank(access);
    boolean staysInBlock =
        follows
            || (!access.subscripts().get(array.dimension).uses(variable)
                && array.stride(array.dimension) % unit == 0);
    if (!staysInBlock
        || local.without(variable).terms().values().stream()
            .anyMatch(factor -> factor % unit != 0)) {
      return Optional.empty();
    }
    long phase = Math.floorMod(local.constant(), unit);
    String base =
        follows
            ? Code.of(
                local
                    .plus(-phase)
                    .times(array.banks.count())
                    .plus(unit, bankOf(array, access.subscripts())))
            : offset(access) + " - " + phase;
    Affine position = inBlock(array, access.subscripts());
    LongUnaryOperator banksAway =
        follows && start.isPresent()
            ? iteration ->
                Math.floorDiv(
                    position.constant()
                        + position.coefficient(variable) * (start.getAsLong() + iteration),
                    array.strip.block())
            : _ -> 0;
    return Optional.of(new Run(array, base, phase, stride, true, banksAway));
  }
}
