package org.sparsetune.layout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Affine loop nests over arrays of doubles. Each access stays within its array, and no parallel
 * loop carries a dependence.
 */
public final class Program {
  private static final int LONGEST_TEXT = 1 << 20;

  /** With the parameters as symbols, for the analysis. */
  final List<Node> symbolic;

  /** With their values. */
  final List<Node> body;

  final Map<String, Affine> parameters;
  private final Map<String, List<Long>> extents;

  private Program(Parser parsed) {
    symbolic = List.copyOf(parsed.body);
    parameters = parsed.parameters;
    extents = Collections.unmodifiableMap(parsed.extents);
    try {
      body = Node.with(symbolic, parameters);
      Legality.check(body, extents);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("a subscript or a loop bound is too large", e);
    }
  }

  /**
   * Parses the text form.
   *
   * @throws LoopException if it is malformed or not allowed
   */
  public static Program parse(String text) {
    return parse(text, Map.of());
  }

  /** Parses the text form, with other values for some of its parameters. */
  public static Program parse(String text, Map<String, Long> parameters) {
    if (text.length() > LONGEST_TEXT) {
      throw new IllegalArgumentException(
          "the program is longer than " + LONGEST_TEXT + " characters");
    }
    return new Program(new Parser(text, parameters));
  }

  /** Reads a file in UTF-8, or in UTF-16 with a byte order mark. Messages name the file. */
  public static Program read(Path file, Map<String, Long> parameters) throws IOException {
    byte[] bytes;
    try (InputStream input = Files.newInputStream(file)) {
      bytes = input.readNBytes(4 * LONGEST_TEXT);
    }
    try {
      // No UTF-8 text has the bytes FE or FF.
      return parse(
          new String(
              bytes, bytes.length > 0 && (bytes[0] | 1) == -1 ? StandardCharsets.UTF_16 : UTF_8),
          parameters);
    } catch (LoopException e) {
      throw new IOException(file + " " + e.getMessage(), e);
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Returns each array's extents, in the order of declaration. */
  public Map<String, List<Long>> arrays() {
    return extents;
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
