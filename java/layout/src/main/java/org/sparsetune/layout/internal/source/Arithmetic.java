package org.sparsetune.layout.internal.source;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.CType;
import org.sparsetune.layout.internal.nest.Expr;
import org.sparsetune.layout.internal.nest.Loop;

/** Types operations as C does, and keeps whole numbers affine where that gives C's value. */
final class Arithmetic {
  private static final Pattern INTEGER =
      Pattern.compile("(0x\\p{XDigit}+|0b[01]+|0[0-7]*|[1-9]\\d*)(u?l{0,2}|l{1,2}u)");
  private static final Pattern REAL =
      Pattern.compile(
          "((\\d+\\.\\d*|\\.\\d+)(e[+-]?\\d+)?|\\d+e[+-]?\\d+|0x[\\p{XDigit}.]+p[+-]?\\d+)f?");
  private static final Set<String> TESTS = Set.of("<", "<=", ">", ">=", "==", "!=", "&&", "||");
  private static final Set<String> INTEGER_ONLY = Set.of("%", "<<", ">>", "&", "|", "^", "~");

  /** The loops around the code at hand. */
  final List<Loop> loops = new ArrayList<>();

  static Expr.Index constant(long value, CType type) {
    return new Expr.Index(Affine.of(value), type);
  }

  static OptionalLong valueOf(Expr expression) {
    return expression instanceof Expr.Index(Affine value, CType type)
            && value.isConstant()
            && value.constant() >= type.least()
            && value.constant() <= type.greatest()
        ? OptionalLong.of(value.constant())
        : OptionalLong.empty();
  }

  /** Returns the constant that a token spells, if it spells one that we support. */
  static Optional<Expr> number(String token) {
    String text = token.toLowerCase(Locale.ROOT);
    if (REAL.matcher(text).matches()) {
      return Double.isFinite(Double.parseDouble(text))
          ? Optional.of(new Expr.Literal(token, text.endsWith("f") ? CType.FLOAT : CType.DOUBLE))
          : Optional.empty();
    }
    Matcher integer = INTEGER.matcher(text);
    if (!integer.matches()) {
      return Optional.empty();
    }
    String digits = integer.group(1);
    int radix =
        digits.startsWith("0x")
            ? 16
            : digits.startsWith("0b") ? 2 : digits.startsWith("0") ? 8 : 10;
    BigInteger value = new BigInteger(digits.replaceFirst("^0[xb]", ""), radix);
    boolean unsigned = integer.group(2).contains("u");
    return Stream.of(CType.INT, CType.UNSIGNED, CType.LONG, CType.UNSIGNED_LONG)
        .filter(type -> type.isSigned() ? !unsigned : unsigned || radix != 10)
        .filter(type -> type.bytes() == Long.BYTES || !integer.group(2).contains("l"))
        .filter(type -> value.bitLength() <= 8 * type.bytes() - (type.isSigned() ? 1 : 0))
        .findFirst()
        .map(
            type ->
                value.bitLength() < Long.SIZE
                    ? constant(value.longValue(), type)
                    : new Expr.Literal(token, type));
  }

  /** Returns a long double constant that is at once cast to a real type, as float.h writes some. */
  static Optional<Expr> narrowed(String token, CType type) {
    String digits = token.replaceFirst("[lL]$", "");
    return number(digits)
        .filter(value -> value.type() == CType.DOUBLE && !digits.equals(token) && !type.isInteger())
        .map(_ -> new Expr.Literal("((" + type + ")" + token + ")", type));
  }

  /** Only the compiler knows the value of an escape, or of several characters. */
  static Expr character(String token) {
    return token.matches("'[ -~]'")
        ? constant(token.charAt(1), CType.INT)
        : new Expr.Literal(token, CType.INT);
  }

  static boolean takes(String operator, Expr... operands) {
    return !INTEGER_ONLY.contains(operator)
        || Stream.of(operands).allMatch(each -> each.type().isInteger());
  }

  boolean fits(Affine value, CType type) {
    return value.lowest(loops) >= type.least() && value.highest(loops) <= type.greatest();
  }

  /**
   * Returns a whole number in another type, if it stays affine. Signed overflow is undefined, so it
   * is taken not to happen. An unsigned value stands for its remainder.
   */
  private Optional<Affine> affine(Expr value, CType type) {
    if (!(value instanceof Expr.Index index) || !type.isInteger()) {
      return Optional.empty();
    }
    CType own = index.type();
    boolean wide = type.compareTo(CType.INT) >= 0;
    boolean keeps =
        own == type
            || ((own.isSigned() || fits(index.value(), own))
                && ((wide && type.compareTo(own) > 0) || fits(index.value(), type)));

    return keeps ? Optional.of(index.value()) : Optional.empty();
  }

  Expr cast(Expr value, CType type) {
    return value.type() == type
        ? value
        : affine(value, type)
            .<Expr>map(sum -> new Expr.Index(sum, type))
            .orElseGet(() -> new Expr.Apply("(" + type + ")", type, value));
  }

  Expr unary(String operator, Expr value) {
    CType type = operator.equals("!") ? CType.INT : value.type().with(CType.INT);
    if (operator.equals("-") && value instanceof Expr.Index) {
      return binary("-", constant(0, CType.INT), value);
    }
    if (operator.equals("~") && valueOf(value).isPresent() && type.bytes() == Integer.BYTES) {
      return constant(~valueOf(value).getAsLong() & (type.isSigned() ? -1 : type.greatest()), type);
    }
    if (operator.equals("!") && valueOf(value).isPresent()) {
      return constant(valueOf(value).getAsLong() == 0 ? 1 : 0, type);
    }
    return operator.equals("+") ? cast(value, type) : new Expr.Apply(operator, type, value);
  }

  Expr binary(String operator, Expr left, Expr right) {
    boolean shifts = operator.equals("<<") || operator.equals(">>");
    CType type = left.type().with(shifts ? CType.INT : right.type());
    CType result = TESTS.contains(operator) ? CType.INT : type;
    Optional<Affine> a = affine(left, type);
    Optional<Affine> b = affine(right, type);
    if (a.isEmpty() || b.isEmpty()) {
      return new Expr.Apply(operator, result, left, right);
    }
    boolean exact = type.isSigned() || (fits(a.get(), type) && fits(b.get(), type));
    try {
      Optional<Affine> folded = linear(operator, a.get(), b.get());
      if (folded.isEmpty() && exact && a.get().isConstant() && b.get().isConstant()) {
        folded = evaluate(operator, a.get().constant(), b.get().constant());
      }
      // C has no token for the least long.
      if (folded.isPresent() && folded.get().constant() != Long.MIN_VALUE) {
        return new Expr.Index(folded.get(), result);
      }
    } catch (ArithmeticException e) {
      if (type.isSigned()) {
        throw e;
      }
    }
    // As signed numbers, a comparison is one that the analysis understands.
    return TESTS.contains(operator) && exact
        ? new Expr.Apply(
            operator,
            result,
            new Expr.Index(a.get(), CType.LONG),
            new Expr.Index(b.get(), CType.LONG))
        : new Expr.Apply(operator, result, left, right);
  }

  private static Optional<Affine> linear(String operator, Affine a, Affine b) {
    return Optional.ofNullable(
        switch (operator) {
          case "+" -> a.plus(1, b);
          case "-" -> a.minus(b);
          case "*" ->
              b.isConstant() && (b.parameters().isEmpty() || !a.isConstant())
                  ? a.times(b.constant())
                  : a.isConstant() ? b.times(a.constant()) : null;
          case "<<" ->
              b.isConstant() && b.constant() >= 0 && b.constant() < Long.SIZE - 1
                  ? a.times(1L << b.constant())
                  : null;
          default -> null;
        });
  }

  private static Optional<Affine> evaluate(String operator, long a, long b) {
    Long value =
        switch (operator) {
          case "/" -> b == 0 ? null : a / b;
          case "%" -> b == 0 ? null : a % b;
          case ">>" -> a >> b;
          case "&" -> a & b;
          case "|" -> a | b;
          case "^" -> a ^ b;
          case "<", ">=" -> (a < b) == operator.equals("<") ? 1L : 0L;
          case ">", "<=" -> (a > b) == operator.equals(">") ? 1L : 0L;
          case "==", "!=" -> (a == b) == operator.equals("==") ? 1L : 0L;
          case "&&" -> a != 0 && b != 0 ? 1L : 0L;
          case "||" -> a != 0 || b != 0 ? 1L : 0L;
          default -> null;
        };
    return Optional.ofNullable(value).map(Affine::of);
  }

  Expr choice(Expr condition, Expr then, Expr otherwise) {
    CType type = then.type().with(otherwise.type());
    OptionalLong known = valueOf(condition);
    return known.isPresent()
        ? cast(known.getAsLong() != 0 ? then : otherwise, type)
        : new Expr.Apply(Expr.Apply.CHOICE, type, condition, then, otherwise);
  }
}
