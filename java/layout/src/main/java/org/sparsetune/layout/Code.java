package org.sparsetune.layout;

import java.util.List;
import java.util.function.Function;

/**
 * Lines of C. A user's name gets an underscore after it, and so never meets a name of C or of ours.
 */
final class Code {
  private final StringBuilder text = new StringBuilder();
  private int depth;

  static String of(Affine value) {
    // Our own variables are marked with a dollar, which no user's name has.
    return value.text("_").replace("$_", "");
  }

  static String header(String variable, String first, String end, long step) {
    return "for (int64_t "
        + variable
        + " = "
        + first
        + "; "
        + variable
        + " < "
        + end
        + "; "
        + variable
        + (step == 1 ? "++" : " += " + step)
        + ")";
  }

  static String header(Loop loop) {
    return header(of(Affine.of(loop.variable())), of(loop.first()), of(loop.end()), 1);
  }

  void line(String line) {
    text.append(line.startsWith("#") || line.isEmpty() ? "" : "  ".repeat(depth))
        .append(line)
        .append('\n');
  }

  void block(String header, Runnable body) {
    line((header + " {").strip());
    depth++;
    body.run();
    depth--;
    line("}");
  }

  void assign(Statement statement, Function<Access, String> element) {
    line(element.apply(statement.target()) + " = " + statement.value(element, Code::of) + ";");
  }

  /** Writes loops and statements as they stand. */
  void plain(List<Node> nodes, Function<Access, String> element) {
    for (Node node : nodes) {
      switch (node) {
        case Statement statement -> assign(statement, element);
        case Loop loop -> block(header(loop), () -> plain(loop.body(), element));
      }
    }
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
