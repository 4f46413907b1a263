package org.sparsetune.layout;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words of a program. {@code #pragma omp parallel for} reads as the word {@code parallel}. */
final class Tokens {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<blank>[\\s\\h\\uFEFF\\x1A]++|//.*+)|(?<pragma>#\\h*+pragma\\h++omp\\h++(?:parallel\\h++)?for\\b.*+)"
              + "|(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?|#?[A-Za-z]\\w*+|\\+\\+|&&|\\|\\||[-+*/<>=!]=|[^\\s]");
  private static final Pattern LINE_END = Pattern.compile("\\R");

  private record Token(String text, int line) {}

  private final List<Token> tokens = new ArrayList<>();
  private int next;

  Tokens(String text) {
    Matcher matcher = TOKEN.matcher(text);
    int line = 1;
    for (int at = 0, end; at < text.length(); at = end) {
      if (text.startsWith("/*", at)) {
        end = text.indexOf("*/", at + 2) + 2;
        if (end < 2) {
          throw new LoopException(line, "the comment never ends");
        }
      } else {
        end = matcher.find(at) ? matcher.end() : text.length();
        if (matcher.group("blank") == null) {
          tokens.add(
              new Token(matcher.group("pragma") == null ? matcher.group() : "parallel", line));
        }
      }
      line += (int) LINE_END.matcher(text).region(at, end).results().count();
    }
    tokens.add(new Token("", tokens.isEmpty() ? 1 : tokens.getLast().line()));
  }

  /** Returns the next word, or an empty one at the end. */
  String peek() {
    return tokens.get(next).text();
  }

  int line() {
    return tokens.get(next).line();
  }

  String take() {
    String text = peek();
    next = Math.min(next + 1, tokens.size() - 1);
    return text;
  }

  boolean accept(String... words) {
    boolean found = List.of(words).contains(peek());
    next += found ? 1 : 0;
    return found;
  }

  void expect(String word) {
    if (!accept(word)) {
      // A missing semicolon belongs to the line before.
      throw word.equals(";") && next > 0
          ? new LoopException(tokens.get(next - 1).line(), unexpected("';'"))
          : expected("'" + word + "'");
    }
  }

  String name() {
    if (!peek().matches("[A-Za-z]\\w{0,63}")) {
      throw expected("a name");
    }
    return take();
  }

  LoopException expected(String what) {
    return error(unexpected(what));
  }

  private String unexpected(String what) {
    String found = peek().substring(0, Math.min(peek().length(), 40)).replaceAll("\\p{C}", "?");
    return "expected "
        + what
        + ", but "
        + (found.isEmpty() ? "the program ends" : "found '" + found + "'");
  }

  LoopException error(String cause) {
    return new LoopException(line(), cause);
  }
}
