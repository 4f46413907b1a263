package org.sparsetune.internal.tune;

import java.util.ArrayList;
import java.util.List;
import org.sparsetune.internal.format.Formats;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.runtime.TextLines;

/** The text of a recipe: its format's name. The rest follows from the matrix and the options. */
public final class SavedRecipe {
  private static final String FORMAT = "sparsetune-recipe";

  private SavedRecipe() {}

  public static String write(Format format) {
    return FORMAT + " 1 " + format.label();
  }

  public static Format parse(String text) {
    List<Format> found = new ArrayList<>();
    TextLines.read(
        text,
        "recipe",
        words -> {
          TextLines.version(words, FORMAT, 1);
          TextLines.require(words.countTokens() == 1, "expected the name of one format");
          List<String> labels = Formats.ALL.stream().map(Format::label).toList();
          found.add(Formats.ALL.get(labels.indexOf(TextLines.named(labels, words.nextToken()))));
        });
    TextLines.require(found.size() == 1, "a recipe is one line, like '" + FORMAT + " 1 direct'");
    return found.getFirst();
  }
}
