package org.sparsetune.layout.internal.source;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.sparsetune.layout.internal.nest.Kernel;

/** Reads loop nests from C, or from a .loop file. */
public final class Source {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");

  private Source() {}

  /**
   * Translates a file's text.
   *
   * @param definitions values for the file's variables; any other name is defined as a macro
   * @param folder where the file lies
   * @param includes more folders of headers
   */
  public static Kernel translate(
      String raw, Map<String, String> definitions, Path folder, List<Path> includes) {
    definitions.forEach(
        (name, value) -> {
          if (!NAME.matcher(name).matches() || value.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(
                "expected a C name and a value on one line, but got " + name + "=" + value);
          }
        });
    String text = raw.replaceAll("\\R", "\n").replaceAll("[\\h\\uFEFF\\x1A]", " ");
    Preprocessor preprocessor = new Preprocessor(text, folder, includes);
    Preprocessor.Output output = preprocessor.run(Map.of());
    SyntaxTree tree = new SyntaxTree(output);
    Symbols symbols = new Symbols(tree);
    Map<String, String> macros = new TreeMap<>(definitions);
    Map<String, String> settings = new HashMap<>();
    for (String name : definitions.keySet()) {
      if (!symbols.named(name).isEmpty() || isDeclaredInPassing(name, output.text())) {
        settings.put(name, requireNonNull(macros.remove(name)));
      } else if (output.failure().isEmpty() && !mentions(text, output.headers(), name)) {
        throw new IllegalArgumentException(
            name + " is no parameter, and neither the program nor its headers name it");
      }
    }
    if (!macros.isEmpty()) {
      tree = new SyntaxTree(preprocessor.run(macros));
      symbols = new Symbols(tree);
    }
    return new Translation(tree, symbols, settings).kernel();
  }

  /** A function may parse only once the macros are defined. */
  private static boolean isDeclaredInPassing(String name, String text) {
    return Pattern.compile("\\b(int|long|unsigned|size_t) +" + name + "\\b").matcher(text).find();
  }

  private static boolean mentions(String text, List<Path> headers, String name) {
    Pattern word = Pattern.compile("\\b" + name + "\\b");
    try {
      for (Path header : headers) {
        if (Files.isRegularFile(header)
            && word.matcher(Files.readString(header, StandardCharsets.ISO_8859_1)).find()) {
          return true;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // The system's headers take macros such as _GNU_SOURCE and NDEBUG.
    return word.matcher(text).find() || name.startsWith("_") || name.equals("NDEBUG");
  }
}
