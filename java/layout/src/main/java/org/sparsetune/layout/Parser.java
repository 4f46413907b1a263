package org.sparsetune.layout;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Parses declarations and loops. */
final class Parser {
  private static final int DEEPEST = 8;
  private static final int MOST_NODES = 200;
  private static final int MOST_NAMES = 100;
  private static final long MOST_ELEMENTS = 1L << 36;

  /** Each parameter's value, as a constant. */
  final Map<String, Affine> parameters = new LinkedHashMap<>();

  final Map<String, List<Long>> extents = new LinkedHashMap<>();
  final List<Node> body = new ArrayList<>();

  private final Tokens tokens;
  private final Expressions expressions;
  private int nodes;

  Parser(String text, Map<String, Long> settings) {
    tokens = new Tokens(text);
    expressions = new Expressions(tokens);
    try {
      while (!tokens.peek().isEmpty()) {
        if (!declaration(settings)) {
          body.add(node(0));
        }
      }
    } catch (ArithmeticException e) {
      throw tokens.error("a number is too large");
    }
    if (body.stream().flatMap(node -> node.sites(List.of())).findAny().isEmpty()) {
      throw tokens.error("the program has no statement");
    }
    for (String name : settings.keySet()) {
      if (!parameters.containsKey(name)) {
        throw new IllegalArgumentException(
            name + " is no parameter; the program has " + parameters.keySet());
      }
    }
  }

  private String newName() {
    if (expressions.wholes.containsKey(tokens.peek()) || extents.containsKey(tokens.peek())) {
      throw tokens.error("the name " + tokens.peek() + " is in use");
    }
    if (expressions.wholes.size() + extents.size() == MOST_NAMES) {
      throw tokens.error("the program has more than " + MOST_NAMES + " names");
    }
    return tokens.name();
  }

  private boolean declaration(Map<String, Long> settings) {
    String kind = tokens.peek();
    if (!tokens.accept("param", "const", "double")) {
      return false;
    }
    tokens.accept("int", "long");
    do {
      String name = newName();
      if (kind.equals("double")) {
        declareArray(name);
        continue;
      }
      tokens.expect("=");
      Affine value = expressions.affine("the value of " + name);
      expressions.wholes.put(name, kind.equals("param") ? Affine.of(name) : value);
      if (kind.equals("param")) {
        long size = settings.getOrDefault(name, value.with(parameters).constant());
        if (size < 0 || size > MOST_ELEMENTS) {
          throw tokens.error(
              "the parameter " + name + " must be in 0.." + MOST_ELEMENTS + ", but is " + size);
        }
        parameters.put(name, Affine.of(size));
      }
    } while (tokens.accept(","));
    tokens.expect(";");
    return true;
  }

  private void declareArray(String name) {
    List<Affine> symbolic = expressions.subscripts("an extent of " + name);
    List<Long> sizes = symbolic.stream().map(extent -> extent.with(parameters).constant()).toList();
    if (sizes.size() > DEEPEST
        || sizes.stream().anyMatch(size -> size < 1)
        || sizes.stream().reduce(1L, Math::multiplyExact) > MOST_ELEMENTS) {
      throw tokens.error(
          name
              + " has the extents "
              + sizes
              + "; expected up to "
              + DEEPEST
              + " that are positive, and up to "
              + MOST_ELEMENTS
              + " elements");
    }
    expressions.arrays.put(name, symbolic);
    extents.put(name, sizes);
  }

  private Node node(int depth) {
    if (++nodes > MOST_NODES) {
      throw tokens.error("the program has more than " + MOST_NODES + " loops and statements");
    }
    boolean parallel = tokens.accept("parallel");
    return parallel || tokens.peek().equals("for")
        ? loop(parallel, depth)
        : expressions.statement();
  }

  private Loop loop(boolean parallel, int depth) {
    int line = tokens.line();
    if (depth == DEEPEST) {
      throw tokens.error("loops are nested more than " + DEEPEST + " deep");
    }
    tokens.expect("for");
    tokens.expect("(");
    tokens.accept("int", "long");
    String variable = newName();
    tokens.expect("=");
    Affine first = expressions.affine("a loop bound");
    tokens.expect(";");
    tokens.expect(variable);
    boolean inclusive = tokens.accept("<=");
    if (!inclusive) {
      tokens.expect("<");
    }
    Affine end = expressions.affine("a loop bound").plus(inclusive ? 1 : 0);
    tokens.expect(";");
    boolean steps =
        tokens.accept("++")
            ? tokens.accept(variable)
            : tokens.accept(variable)
                && (tokens.accept("++") || (tokens.accept("+=") && tokens.accept("1")));
    if (!steps || !tokens.accept(")")) {
      throw tokens.expected("a step of one, as in " + variable + "++)");
    }
    expressions.wholes.put(variable, Affine.of(variable));
    List<Node> inner = new ArrayList<>();
    if (tokens.accept("{")) {
      while (!tokens.accept("}")) {
        if (tokens.peek().isEmpty()) {
          throw new LoopException(line, "the loop's '{' is never closed");
        }
        inner.add(node(depth + 1));
      }
    } else {
      inner.add(node(depth + 1));
    }
    expressions.wholes.remove(variable);
    return new Loop(line, variable, first, end, parallel, List.copyOf(inner));
  }
}
