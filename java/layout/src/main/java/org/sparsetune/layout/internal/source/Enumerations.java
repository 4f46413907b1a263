package org.sparsetune.layout.internal.source;

import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Stream;
import org.sparsetune.layout.internal.grammar.CParser.EnumeratorContext;
import org.sparsetune.layout.internal.grammar.CParser.EnumeratorsContext;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.CType;
import org.sparsetune.layout.internal.nest.Expr;

/**
 * Gives enums their values and types, as GCC 12 does. An enum is unsigned unless it has a negative
 * constant. A constant is an int if it fits one, and else has the type of its enum.
 */
final class Enumerations {
  private final Translation translation;
  private final Map<EnumeratorContext, Expr> values = new HashMap<>();

  Enumerations(Translation translation) {
    this.translation = translation;
  }

  /** Returns a constant with the type that it has until its list ends. */
  Expr valueOf(EnumeratorContext constant) {
    Expr known = values.get(constant);
    if (known != null) {
      return known;
    }
    Expr value = Arithmetic.constant(-1, CType.INT);
    for (EnumeratorContext each : listOf(constant).enumerator()) {
      Expr earlier = values.get(each);
      value = earlier == null ? define(each, value) : earlier;
      values.put(each, value);
      if (each.equals(constant)) {
        break;
      }
    }
    return value;
  }

  private Expr define(EnumeratorContext constant, Expr previous) {
    Expr value =
        constant.expression() == null
            ? translation.arithmetic.binary("+", previous, Arithmetic.constant(1, CType.INT))
            : translation
                .constants
                .evaluate(constant.expression())
                .orElseThrow(() -> SyntaxTree.unsupported(constant, "this value of an enum"));
    if (value instanceof Expr.Index(Affine sum, CType type) && type.bytes() == Integer.BYTES) {
      // As in 1 << 31 and 0u - 1, the bits count.
      int bits = (int) sum.constant();
      long wrapped = type.isSigned() ? bits : Integer.toUnsignedLong(bits);
      value = wrapped == sum.constant() ? value : Arithmetic.constant(wrapped, type);
    }
    boolean fits =
        value.type().compareTo(CType.INT) <= 0
            || numberOf(constant, value) == (int) numberOf(constant, value);
    return fits ? translation.arithmetic.cast(value, CType.INT) : value;
  }

  private static long numberOf(EnumeratorContext constant, Expr value) {
    return Arithmetic.valueOf(value)
        .orElseThrow(() -> SyntaxTree.unsupported(constant, "this value of an enum"));
  }

  static EnumeratorsContext listOf(EnumeratorContext constant) {
    return (EnumeratorsContext) constant.getParent();
  }

  CType typeOf(EnumeratorContext constant) {
    return valueOf(constant).type() == CType.INT ? CType.INT : typeOf(listOf(constant));
  }

  CType typeOf(EnumeratorsContext list) {
    LongSummaryStatistics range =
        list.enumerator().stream()
            .mapToLong(each -> numberOf(each, valueOf(each)))
            .summaryStatistics();
    return Stream.of(CType.UNSIGNED, CType.INT, CType.UNSIGNED_LONG)
        .filter(type -> range.getMin() >= type.least() && range.getMax() <= type.greatest())
        .findFirst()
        .orElse(CType.LONG);
  }
}
