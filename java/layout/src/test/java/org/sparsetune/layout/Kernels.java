package org.sparsetune.layout;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Whole C programs for the tests: some written out, and any number of random ones. */
final class Kernels {
  static final Path FOLDER = Path.of("src/test/resources/kernels");

  private static final List<String> SCALARS = List.of("s", "u", "count");

  private final SplittableRandom random;
  private final List<String> indices = new ArrayList<>();

  private Kernels(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Returns unmarked nests of any shape, with whatever dependences come about. */
  static String random(long seed) {
    return new Kernels(seed).program();
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String program() {
    String first = oneOf("double", "double", "float");
    String second = oneOf("double", "float", "int", "short");
    String nests =
        Stream.generate(() -> loop(random.nextInt(2, 4)))
            .limit(random.nextInt(1, 4))
            .collect(joining("\n"));
    return """
        #include "check.h"
        #define N %1$s
        #define W (N + 4)
        static %2$s A[W][W], B[W][W], F[W * W], x[W];
        static %3$s R[W][W], y[2 * W];
        static double s = 1;
        static int count;
        int main(void) {
          FILL(%2$s, A, W * W, 1) FILL(%2$s, B, W * W, 1) FILL(%2$s, F, W * W, 1) FILL(%2$s, x, W, 1)
          FILL(%3$s, R, W * W, 3) FILL(%3$s, y, 2 * W, 3)
          double u = 0.5;
        #pragma scop
        x[0] = 1;
        %4$s
        #pragma endscop
          PRINT(%2$s, A, W * W) PRINT(%2$s, B, W * W) PRINT(%2$s, F, W * W) PRINT(%2$s, x, W)
          printf("%%a %%d", s, count);
        }
        """
        .formatted(
            random.nextInt(17, 50),
            first,
            second,
            oneOf("%s", "for (int t = 0; t < 2; t++) {\n%s\n}").formatted(nests));
  }

  /** Every index stays within 0..N. */
  private String loop(int levels) {
    String outer = indices.isEmpty() ? "1" : indices.getLast();
    String index = String.valueOf("ijk".charAt(indices.size()));
    String low = oneOf("0", "0", "1", "1", outer);
    String high = oneOf("N", "N", "N", "N - 1", indices.isEmpty() ? "N" : outer);
    String header =
        oneOf(
                "%2$s; %1$s < %3$s; %1$s++",
                "%2$s; %1$s <= %3$s; ++%1$s",
                "%2$s; %1$s < %3$s; %1$s++",
                "%3$s; %1$s >= %2$s; %1$s--",
                "%2$s; %1$s < %3$s; %1$s += 2")
            .formatted(index, low, high);
    indices.add(index);
    String body =
        Stream.generate(() -> levels > 1 && random.nextInt(4) > 0 ? loop(levels - 1) : statement())
            .limit(random.nextInt(3) == 0 ? 2 : 1)
            .collect(joining("\n"));
    indices.removeLast();
    return "for (int " + index + " = " + header + ") {\n" + body + "\n}";
  }

  private String statement() {
    return switch (random.nextInt(12)) {
      case 0 -> "if (" + condition() + ") { " + statement() + " } else { " + statement() + " }";
      case 1 -> "if (" + condition() + ") { " + statement() + " }";
      case 2 -> "%1$s = %2$s; %3$s = %1$s * 0.5;".formatted(oneOf("s", "u"), value(), target());
      case 3 -> "{ double own = " + value() + "; " + target() + " += own / 64; }";
      case 4 ->
          oneOf("s = fmax(s, %s);", "count += %s > 0.4;", "u += %s / 512;").formatted(operand());
      default -> target() + oneOf(" = ", " += 0.01 * ") + value() + ";";
    };
  }

  private String condition() {
    return oneOf(
            "%1$s > 3",
            "%1$s == %2$s",
            "%1$s != 5 && %2$s < N - 2",
            "%1$s < 2 || %2$s > 9",
            "(%1$s + %2$s) %% 2",
            "%3$s < 0.5")
        .formatted(index(), index(), operand());
  }

  private String value() {
    return "(" + operand() + oneOf(" + ", " - ") + operand() + ") * 0.25f";
  }

  private String operand() {
    return switch (random.nextInt(12)) {
      case 0 -> index() + " / 16";
      case 1 ->
          random.nextInt(4) == 0 ? SCALARS.get(random.nextInt(2)) : "y[2 * " + index() + " + 1]";
      case 2, 3, 4, 5, 6 -> "R[" + subscript() + "][" + subscript() + "]";
      case 7 -> "y[" + subscript() + "]";
      default -> element(subscript(), subscript());
    };
  }

  private String target() {
    return random.nextInt(4) > 0
        ? element(indices.getFirst(), indices.getLast())
        : element(subscript(), subscript());
  }

  private String element(String row, String column) {
    return oneOf(
            "A[%1$s][%2$s]", "B[%1$s][%2$s]", "B[%2$s][%1$s]", "F[(%1$s) * W + %2$s]", "x[%1$s]")
        .formatted(row, column);
  }

  private String subscript() {
    return oneOf("%s", "%s", "%s", "%s + 1", "%s + 3", "N - %s", "2").formatted(index());
  }

  private String index() {
    return indices.get(random.nextInt(indices.size()));
  }
}
