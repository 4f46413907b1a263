package org.sparsetune.io.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.Locale;

/** Parses real numbers as Java, C and Fortran write them. It is for one thread. */
public final class Numbers {
  public static final String COMMA_HINT = "; decimals need a point, not a comma";

  private byte[] respelt = {};

  /** Set by the first Fortran exponent, since failing on each number would be slow. */
  private boolean fortran;

  /** Parses bytes [from, to), or throws {@link NumberFormatException}. */
  public double parse(byte[] text, int from, int to) {
    // Java's grammar also takes a closing f or d, which no file means as a type.
    if (to == from || text[to - 1] > '9') {
      return parseWord(new String(text, from, to - from, UTF_8).strip().toLowerCase(Locale.ROOT));
    }
    if (!fortran) {
      try {
        return JavaDoubleParser.parseDouble(text, from, to - from);
      } catch (NumberFormatException e) {
        fortran = true;
      }
    }
    return parseFortran(text, from, to);
  }

  private static double parseWord(String word) {
    return switch (word) {
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      case "nan", "+nan", "-nan" -> Double.NaN;
      default -> throw new NumberFormatException(word);
    };
  }

  /**
   * The exponent's letter may be D or Q, or be missing as in 1.5-105, and its plus may be a blank.
   */
  private double parseFortran(byte[] text, int from, int to) {
    if (respelt.length < 2 * (to - from)) {
      respelt = new byte[2 * (to - from)];
    }
    int length = 0;
    boolean afterPoint = false;
    for (int at = from; at < to; at++) {
      byte b = text[at];
      byte before = length == 0 ? (byte) ' ' : respelt[length - 1];
      if (b == 'x' || b == 'X') {
        return JavaDoubleParser.parseDouble(text, from, to - from); // here D is a digit
      }
      if ((b == '+' || b == '-') && afterPoint && before != 'E') {
        respelt[length++] = 'E';
      }
      afterPoint |= b == '.';
      respelt[length++] =
          switch (b) {
            case 'e', 'd', 'D', 'q', 'Q' -> 'E';
            case ' ' -> before == 'E' ? (byte) '+' : b;
            default -> b;
          };
    }
    return JavaDoubleParser.parseDouble(respelt, 0, length);
  }
}
