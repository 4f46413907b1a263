package org.sparsetune.io;

import java.util.List;
import java.util.Locale;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.internal.generate.Grids;
import org.sparsetune.io.internal.generate.NasCgMatrix;
import org.sparsetune.io.internal.generate.RandomMatrices;

/**
 * Test matrices of eight families, named {@code gen:FAMILY:SIZE} or {@code gen:FAMILY:SIZE:SEED}.
 * One name always gives the same matrix.
 */
public final class Generators {
  private static final String PREFIX = "gen:";

  private interface Maker {
    CsrMatrix make(int size, long seed);
  }

  private record Family(String name, int largestSize, Maker maker) {}

  private static final int MOST_ROWS = 1 << 28;

  private static final List<Family> FAMILIES =
      List.of(
          new Family("poisson3d", 640, (side, _) -> Grids.poisson(side)),
          new Family("stencil27", 640, Grids::stencil27),
          new Family("mesh3", 400, Grids::mesh),
          new Family("band", MOST_ROWS, RandomMatrices::band),
          new Family("random", MOST_ROWS, RandomMatrices::uniform),
          new Family("nascg", 1_500_000, (order, _) -> NasCgMatrix.make(order)),
          new Family("rmat", 26, RandomMatrices::rmat),
          new Family("circuit", MOST_ROWS, RandomMatrices::circuit));

  private Generators() {}

  /** Returns whether a matrix's name asks for a generator, and not for a file. */
  public static boolean isGenerated(String name) {
    return name.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  /**
   * Generates a matrix, such as {@code gen:poisson3d:100}.
   *
   * @throws IllegalArgumentException if the family is unknown or the size is out of range
   */
  public static CsrMatrix generate(String name) {
    String[] parts = name.toLowerCase(Locale.ROOT).split(":", -1);
    for (Family family : FAMILIES) {
      if (isGenerated(name)
          && (parts.length == 3 || parts.length == 4)
          && parts[1].equals(family.name())) {
        String size = family.name().equals("nascg") ? NasCgMatrix.orderOf(parts[2]) : parts[2];
        long seed = parts.length == 4 ? number(name, "seed", parts[3], 0, Long.MAX_VALUE) : 1;
        return family.maker().make((int) number(name, "size", size, 1, family.largestSize()), seed);
      }
    }
    throw new IllegalArgumentException(
        "%s is no generator; expected gen:FAMILY:SIZE[:SEED] with a family of %s"
            .formatted(name, FAMILIES.stream().map(Family::name).toList()));
  }

  private static long number(String name, String what, String text, long least, long most) {
    long value = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          "%s: the %s must be a whole number in %d..%d".formatted(name, what, least, most));
    }
    return value;
  }
}
