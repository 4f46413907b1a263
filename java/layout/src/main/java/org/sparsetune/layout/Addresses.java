package org.sparsetune.layout;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes where elements lie. In a steady loop the running bank is known to hold each element, so
 * that no address takes a division.
 *
 * @param steady whether accesses are those of a steady loop, in terms of {@link #BANK}
 */
record Addresses(DataLayout layout, boolean steady) {
  static final String BANK = "bank$";

  Addresses(DataLayout layout) {
    this(layout, false);
  }

  /** Defines the function that finds any element of a banked array. */
  static void define(Code code, ArrayLayout array) {
    if (!array.isBanked()) {
      return;
    }
    List<Affine> index =
        IntStream.range(0, array.strides.length).mapToObj(d -> Affine.of("d" + d + "$")).toList();
    code.block(
        "static inline int64_t "
            + array.name()
            + "_at("
            + index.stream().map(d -> "int64_t " + Code.of(d)).collect(joining(", "))
            + ")",
        () -> {
          code.line(
              "int64_t bank = (int64_t)((uint64_t)("
                  + Code.of(array.strip.position(index.get(array.dimension)))
                  + ") / "
                  + array.strip.block()
                  + ");");
          code.line("return in_bank(bank, " + Code.of(local(array, index)) + ");");
        });
  }

  /** Returns an element's number within the block of {@link #BANK}, or within plain rows. */
  private static Affine local(ArrayLayout array, List<Affine> index) {
    Affine local = Affine.of(0);
    for (int d = 0; d < index.size(); d++) {
      local =
          local.plus(array.strides[d], d == array.dimension ? inBlock(array, index) : index.get(d));
    }
    return local;
  }

  static Affine inBlock(ArrayLayout array, List<Affine> index) {
    return array
        .strip
        .position(index.get(array.dimension))
        .plus(-array.strip.block(), Affine.of(BANK));
  }

  /** Returns whether an access of a steady loop moves from bank to bank with its iteration. */
  boolean followsBank(Access access) {
    ArrayLayout array = layout.array(access.array());
    return steady && array.isBanked() && inBlock(array, access.subscripts()).coefficient(BANK) == 0;
  }

  String element(Access access) {
    return access.array() + "_[" + offset(access) + "]";
  }

  String offset(Access access) {
    ArrayLayout array = layout.array(access.array());
    Affine local = local(array, access.subscripts());
    if (!array.isBanked()) {
      return Code.of(local);
    }
    return followsBank(access)
        ? "in_bank(bank, " + Code.of(local) + ")"
        : array.name()
            + "_at("
            + access.subscripts().stream().map(Code::of).collect(joining(", "))
            + ")";
  }

  /**
   * The elements that an access touches in one unit's worth of iterations.
   *
   * @param base the C for the offset that {@link #at} counts from
   * @param banks null if the elements are evenly spaced in memory
   */
  record Run(String array, String base, long phase, long stride, @Nullable Banks banks) {
    long at(long iteration) {
      return banks == null ? stride * iteration : banks.offset(0, phase + stride * iteration);
    }
  }

  /**
   * Returns the run from a value of {@code variable} that is a multiple of the unit, if its shape
   * is always the same.
   */
  Optional<Run> run(Access access, String variable) {
    ArrayLayout array = layout.array(access.array());
    Affine local = local(array, access.subscripts());
    long stride = local.coefficient(variable);
    if (!array.isBanked() || !access.uses(variable)) {
      return Optional.of(new Run(array.name(), offset(access), 0, stride, null));
    }
    Banks banks = layout.banks;
    boolean follows = followsBank(access);
    boolean staysInBlock =
        follows
            || (access.subscripts().get(array.dimension).coefficient(variable) == 0
                && array.strides[array.dimension] % banks.unit() == 0);
    if (!staysInBlock
        || !local.terms().entrySet().stream()
            .allMatch(
                term -> term.getKey().equals(variable) || term.getValue() % banks.unit() == 0)) {
      return Optional.empty();
    }
    long phase = Math.floorMod(local.constant(), banks.unit());
    String base =
        follows
            ? Code.of(local.plus(-phase).times(banks.count()).plus(banks.unit(), Affine.of(BANK)))
            : offset(access) + " - " + phase;
    return Optional.of(new Run(array.name(), base, phase, stride, banks));
  }
}
