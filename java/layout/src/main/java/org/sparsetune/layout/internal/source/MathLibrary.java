package org.sparsetune.layout.internal.source;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.sparsetune.layout.internal.nest.CType;
import org.sparsetune.layout.internal.nest.Expr;

/** The functions and constants of C's library that a statement may use. */
final class MathLibrary {
  private static final List<Set<String>> BY_ARGUMENTS =
      Stream.of(
              """
              fabs sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh
              tanh asinh acosh atanh erf erfc tgamma floor ceil trunc round rint nearbyint""",
              "fmin fmax pow atan2 hypot fmod remainder copysign fdim",
              "fma")
          .map(names -> Set.of(names.split("\\s")))
          .toList();

  private static final Map<String, CType> INTEGER =
      Map.of(
          "abs",
          CType.INT,
          "labs",
          CType.LONG,
          "llabs",
          CType.LONG,
          "isnan",
          CType.INT,
          "isinf",
          CType.INT,
          "isfinite",
          CType.INT);

  /** What the macros of math.h become. */
  private static final Map<String, Expr> CONSTANTS =
      Map.of(
          "__builtin_inff()", new Expr.Literal("INFINITY", CType.FLOAT),
          "__builtin_huge_valf()", new Expr.Literal("HUGE_VALF", CType.FLOAT),
          "__builtin_huge_val()", new Expr.Literal("HUGE_VAL", CType.DOUBLE),
          "__builtin_nanf(\"\")", new Expr.Literal("NAN", CType.FLOAT));

  private MathLibrary() {}

  static Optional<Expr> constant(String call) {
    return Optional.ofNullable(CONSTANTS.get(call));
  }

  /** Returns the name that a function had before the preprocessor ran. */
  static String spelling(String name) {
    return name.replaceFirst("^__builtin_(is[a-z]+)(_sign)?$", "$1");
  }

  /** Returns the type of a function's result, if it is one of these and takes so many arguments. */
  static Optional<CType> result(String name, int arguments) {
    Set<String> names =
        arguments < 1 || arguments > BY_ARGUMENTS.size()
            ? Set.of()
            : BY_ARGUMENTS.get(arguments - 1);
    if (names.contains(name)) {
      return Optional.of(CType.DOUBLE);
    }
    return names.contains(name.replaceFirst("f$", ""))
        ? Optional.of(CType.FLOAT)
        : Optional.ofNullable(INTEGER.get(spelling(name))).filter(_ -> arguments == 1);
  }
}
