package org.sparsetune.layout.internal.source;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.sparsetune.layout.internal.nest.CType;

/** The functions of C's library that a statement may call. */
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
      Map.of("abs", CType.INT, "labs", CType.LONG, "llabs", CType.LONG);

  private MathLibrary() {}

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
        : Optional.ofNullable(INTEGER.get(name)).filter(_ -> arguments == 1);
  }
}
