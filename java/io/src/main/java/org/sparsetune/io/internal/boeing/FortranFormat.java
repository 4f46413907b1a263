package org.sparsetune.io.internal.boeing;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A format such as {@code (16I5)}, {@code (1P,4D20.12)} or {@code (2(E11.4,1X))}: the fields of a
 * line.
 */
record FortranFormat(List<Field> fields) {
  /**
   * The columns [start, end) of a line, from 0.
   *
   * @param decimals how many digits follow the point that a field without one implies
   * @param scale the power of ten that divides a field without an exponent
   */
  record Field(int start, int end, int decimals, int scale) {}

  private static final int LONGEST_FORMAT = 100;
  private static final int MOST_FIELDS = 10_000;

  private static final Pattern FORMAT =
      Pattern.compile("\\(((?:[^()]|\\([^()]*+\\)){1," + LONGEST_FORMAT + "}+)\\)");
  private static final Pattern GROUP =
      Pattern.compile("([1-9]\\d{0,2})?\\(([^()]{1," + LONGEST_FORMAT + "}+)\\)");
  private static final Pattern ITEM =
      Pattern.compile(
          ",|(?<scale>[+-]?\\d{1,2})P|(?<gap>\\d{1,2})X|(?<count>[1-9]\\d{0,3})?"
              + "(?<kind>ES|EN|[IEDFG])(?<width>[1-9]\\d{0,2})(?:\\.(?<decimals>\\d{1,2}))?(?:E\\d)?");

  /** Returns the formats on a line, as far as they are well formed. */
  static List<FortranFormat> parseAll(String line) {
    String text = line.replaceAll("\\s", "").toUpperCase(Locale.ROOT);
    List<FortranFormat> formats = new ArrayList<>();
    for (Matcher format = FORMAT.matcher(text);
        formats.size() < 4 && format.lookingAt();
        format.region(format.end(), text.length())) {
      List<Field> fields = parse(GROUP.matcher(format.group(1)).replaceAll(FortranFormat::expand));
      if (fields.isEmpty()) {
        break;
      }
      formats.add(new FortranFormat(fields));
    }
    return formats;
  }

  private static String expand(MatchResult group) {
    int times = group.group(1) == null ? 1 : Integer.parseInt(group.group(1));
    return Matcher.quoteReplacement(("," + group.group(2) + ",").repeat(times));
  }

  /** Returns no fields if some item is not understood. */
  private static List<Field> parse(String items) {
    List<Field> fields = new ArrayList<>();
    int column = 0;
    int scale = 0;
    for (Matcher item = ITEM.matcher(items);
        item.regionStart() < items.length();
        item.region(item.end(), items.length())) {
      if (!item.lookingAt() || fields.size() > MOST_FIELDS) {
        return List.of();
      }
      scale = number(item, "scale", scale);
      column += number(item, "gap", 0);
      for (int left = item.group("kind") == null ? 0 : number(item, "count", 1); left > 0; left--) {
        boolean real = !item.group("kind").equals("I");
        int end = column + number(item, "width", 0);
        fields.add(
            new Field(column, end, real ? number(item, "decimals", 0) : 0, real ? scale : 0));
        column = end;
      }
    }
    return fields;
  }

  private static int number(Matcher item, String group, int otherwise) {
    return item.group(group) == null ? otherwise : Integer.parseInt(item.group(group));
  }
}
