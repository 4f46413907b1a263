package org.sparsetune.layout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.sparsetune.layout.internal.nest.Kernel;
import org.sparsetune.layout.internal.nest.Variable;
import org.sparsetune.layout.internal.schedule.Scheduler;
import org.sparsetune.layout.internal.source.Source;

/**
 * Affine loop nests over arrays, from C or from a .loop file. Each access stays within its array,
 * and no parallel loop carries a dependence.
 */
public final class Program {
  private static final int LONGEST_TEXT = 1 << 20;

  final Kernel kernel;

  private Program(String text, Map<String, String> definitions, Path folder, List<Path> includes) {
    if (text.length() > LONGEST_TEXT) {
      throw new IllegalArgumentException(
          "the program is longer than " + LONGEST_TEXT + " characters");
    }
    try {
      kernel = Scheduler.schedule(Source.translate(text, definitions, folder, includes));
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("a subscript or a loop bound is too large", e);
    } catch (StackOverflowError e) {
      throw new IllegalArgumentException("the program is nested too deeply", e);
    }
  }

  /**
   * Parses the text form. Text with directives other than pragmas goes through {@code cc -E}, which
   * reads any file that it includes.
   *
   * @throws LoopException if it is malformed or not allowed
   */
  public static Program parse(String text) {
    return parse(text, Map.of());
  }

  /** Parses the text form, with other values for some of its parameters. */
  public static Program parse(String text, Map<String, Long> parameters) {
    return new Program(text, asText(parameters), Path.of(""), List.of());
  }

  private static Map<String, String> asText(Map<String, Long> parameters) {
    Map<String, String> definitions = new TreeMap<>();
    parameters.forEach((name, value) -> definitions.put(name, value.toString()));
    return definitions;
  }

  /** Reads a file in UTF-8, or in UTF-16 with a byte order mark. Messages name the file. */
  public static Program read(Path file, Map<String, Long> parameters) throws IOException {
    return read(file, asText(parameters), List.of());
  }

  /**
   * Reads a file as a compiler would with the options -D and -I.
   *
   * @param definitions values for the file's parameters and variables; any other name is a macro
   * @param includes folders to search for headers
   */
  public static Program read(Path file, Map<String, String> definitions, List<Path> includes)
      throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException(file + ": is a folder, not a file");
    }
    byte[] bytes;
    try (InputStream input = Files.newInputStream(file)) {
      bytes = input.readNBytes(4 * LONGEST_TEXT);
    }
    try {
      // No UTF-8 text has the bytes FE or FF.
      return new Program(
          new String(
              bytes, bytes.length > 0 && (bytes[0] | 1) == -1 ? StandardCharsets.UTF_16 : UTF_8),
          definitions,
          file.toAbsolutePath().resolveSibling("."),
          includes);
    } catch (UncheckedIOException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    } catch (LoopException e) {
      throw new IOException(file + " " + e.getMessage(), e);
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns the extents of each array and scalar that the caller passes, in the order of
   * declaration.
   */
  public Map<String, List<Long>> arrays() {
    Map<String, List<Long>> extents = new LinkedHashMap<>();
    kernel.inMemory().stream()
        .filter(Variable::isArgument)
        .forEach(each -> extents.put(each.name(), each.extents()));
    return Collections.unmodifiableMap(extents);
  }

  /** Returns sentences on the sizes that were assumed, and on why loops run on one thread. */
  public List<String> notes() {
    return kernel.notes();
  }

  /**
   * Builds a program call by call. Expressions are text, and an error's line is the number of the
   * call.
   */
  public static final class Builder {
    private final StringBuilder text = new StringBuilder();

    private Builder() {}

    private Builder add(String line) {
      text.append(line.replaceAll("\\R", " ")).append('\n');
      return this;
    }

    /** Declares a size that may grow, so that no distance may depend on it. */
    public Builder parameter(String name, long value) {
      return add("param " + name + " = " + value + ";");
    }

    public Builder array(String name, String... extents) {
      return add(
          "double "
              + name
              + Stream.of(extents).map(extent -> "[" + extent + "]").collect(joining())
              + ";");
    }

    /** Adds a loop over [first, end), whose body the given code adds. */
    public Builder loop(String variable, String first, String end, Consumer<Builder> body) {
      add("for (%1$s = %2$s; %1$s < %3$s; %1$s++) {".formatted(variable, first, end));
      body.accept(this);
      text.append('}');
      return this;
    }

    public Builder parallel(String variable, String first, String end, Consumer<Builder> body) {
      text.append("parallel ");
      return loop(variable, first, end, body);
    }

    /** Adds {@code target = value}, as in {@code assign("B[i]", "A[i - 1] + A[i + 1]")}. */
    public Builder assign(String target, String value) {
      return add(target + " = " + value + ";");
    }

    /**
     * Returns the program.
     *
     * @throws LoopException if it is malformed or not allowed
     */
    public Program build() {
      return parse(text.toString());
    }
  }
}
