package org.sparsetune.io.internal.text;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.regex.Pattern;

/** Tells what the text of a table's cell is: a number, a word or a missing value. */
public final class Cells {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++([.,]\\d*+)?|\\.\\d++)([eE][+-]?\\d++)?");
  private static final Pattern MISSING =
      Pattern.compile(
          "(?i)#?n/?a|<na>|nan|null|none|\\\\N|[-?]|#(ref!|value!|num!|null!|div/0!|name\\?)");
  private static final Pattern WORD =
      Pattern.compile("(?is)(?!(inf|true|false|unknown)$)[^\\p{L}\\d{]*+\\p{L}.*");

  /** As programs print a float. "007" and "1e5" could be codes, so they do not match. */
  private static final Pattern FLOAT =
      Pattern.compile("(?U)-?(?!0\\d)(\\d{1,30})(\\.\\d{1,30}|,00?)?([eE][+-]\\d\\d?)?");

  /** Joined files have a byte order mark inside, and pasted names have unseen spaces. */
  private static final Pattern PADDING = Pattern.compile("[\\h\\u200B\\uFEFF]");

  private Cells() {}

  public static boolean isNumber(String cell) {
    return NUMBER.matcher(cell).matches();
  }

  public static boolean isMissing(String cell) {
    return MISSING.matcher(cell).matches();
  }

  /** Whether the cell is text, as opposed to a number, a date, an amount or a missing value. */
  public static boolean isWord(String cell) {
    return WORD.matcher(cell).matches() && !isMissing(cell);
  }

  public static boolean isLabel(String cell) {
    return isWord(cell)
        && !isNumber(cell.replaceFirst("[dD]", "e"))
        && !cell.matches("(?i)[+-]?(inf(inity)?|nan)");
  }

  /** Whether a number is spelt as programs spell a float, and never an integer. */
  public static boolean isFloat(String cell) {
    return cell.matches("(?i).*([.e]|inf|nan).*");
  }

  /** Returns "1" for "1.0", "1e+00" and a full-width 1. Any other name stays as it is. */
  public static String plain(String name) {
    if (!FLOAT.matcher(name).matches()) {
      return name;
    }
    BigDecimal value = new BigDecimal(name.replace(',', '.')).stripTrailingZeros();
    return value.scale() > 0 ? name : value.toPlainString();
  }

  public static boolean isFraction(String name) {
    return name.contains(".") && FLOAT.matcher(name).matches() && plain(name).equals(name);
  }

  public static boolean isWhole(String cell) {
    return plain(cell).matches("\\d{1,18}");
  }

  public static String tidy(String cell) {
    for (int at = 0; at < cell.length(); at++) {
      if (cell.charAt(at) > '~') {
        String spaced = PADDING.matcher(cell).replaceAll(" ");
        return Normalizer.normalize(spaced.strip(), Normalizer.Form.NFC);
      }
    }
    return cell.strip();
  }
}
