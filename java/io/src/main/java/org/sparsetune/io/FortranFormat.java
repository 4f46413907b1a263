package org.sparsetune.io;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A format such as {@code (16I5)} or {@code (1P,4D20.12)}: so many fields of one width to a line.
 *
 * @param decimals how many digits follow the point that a field without one implies
 * @param scale the power of ten that divides a field without an exponent
 */
record FortranFormat(int perLine, int width, int decimals, int scale) {
  private static final Pattern FORM =
      Pattern.compile(
          "\\((?:(?<scale>[+-]?\\d{1,2})P,?)?(?<count>[1-9]\\d{0,3})?\\(?(?:(?<inner>\\d)P,?)?(?:(?<gap>\\d)X,)?"
              + "(?<kind>ES|EN|[IEDFG])(?<width>[1-9]\\d{0,2})(?:\\.(?<decimals>\\d{1,2}))?(?:E\\d)?\\)?\\)");

  /** Returns the formats on a line, as far as they are well formed. */
  static List<FortranFormat> parseAll(String line) {
    String text = line.replaceAll("\\s", "").toUpperCase(Locale.ROOT);
    List<FortranFormat> formats = new ArrayList<>();
    for (Matcher form = FORM.matcher(text);
        form.lookingAt();
        form.region(form.end(), text.length())) {
      boolean real = !form.group("kind").equals("I");
      formats.add(
          new FortranFormat(
              Math.max(1, group(form, "count")),
              group(form, "width") + group(form, "gap"),
              real ? group(form, "decimals") : 0,
              real ? group(form, "scale") + group(form, "inner") : 0));
    }
    return formats;
  }

  private static int group(Matcher form, String name) {
    return form.group(name) == null ? 0 : Integer.parseInt(form.group(name));
  }
}
