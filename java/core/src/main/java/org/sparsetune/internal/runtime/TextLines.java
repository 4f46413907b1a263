package org.sparsetune.internal.runtime;

import java.util.List;
import java.util.Locale;
import java.util.StringTokenizer;
import java.util.function.Consumer;

/** The lines of the library's own text formats, whatever editor saved them. */
public final class TextLines {
  private TextLines() {}

  /**
   * Hands each line's lower-case words to a reader, without comments and blank lines.
   *
   * @param what names the text in the error for a line that the reader refuses
   */
  public static void read(String text, String what, Consumer<StringTokenizer> reader) {
    int number = 0;
    for (String line :
        text.replace("\uFEFF", "").replace("\r\n", "\n").replace('\r', '\n').split("\n", -1)) {
      number++;
      StringTokenizer words =
          new StringTokenizer(line.split("#", -1)[0].toLowerCase(Locale.ROOT), " \t,:");
      try {
        if (words.hasMoreTokens()) {
          reader.accept(words);
        }
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "line " + number + " of the " + what + ": " + e.getMessage(), e);
      }
    }
  }

  /** Reads a line such as "sparsetune-model 2", and returns its version. */
  public static int version(StringTokenizer words, String name, int latest) {
    String expected = "expected '" + name + " " + latest + "'";
    require(words.countTokens() >= 2 && words.nextToken().equals(name), expected);
    double version = number(words.nextToken());
    require(version <= latest, "it was written by a later version of sparsetune");
    require(version >= 1 && version == (int) version, expected);
    return (int) version;
  }

  public static double number(String word) {
    double value = Double.parseDouble(word);
    require(Double.isFinite(value), "a number is too large");
    return value;
  }

  /** Returns the value whose text is a word, in any case. */
  public static <E> E named(List<E> values, String word) {
    for (E value : values) {
      if (String.valueOf(value).equalsIgnoreCase(word)) {
        return value;
      }
    }
    throw new IllegalArgumentException("'" + word + "' is none of " + values);
  }

  public static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
