package org.sparsetune.layout;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Parses affine expressions, accesses and formulas, against the names declared so far. */
final class Expressions {
  private static final int DEEPEST = 100;
  private static final int MOST_OPERANDS = 500;
  private static final Map<String, Integer> FUNCTIONS =
      Map.of("fabs", 1, "sqrt", 1, "fmin", 2, "fmax", 2);

  /** C's binary operators, loosest first. */
  private static final List<List<String>> OPERATORS =
      List.of(
          List.of("||"),
          List.of("&&"),
          List.of("==", "!="),
          List.of("<", "<=", ">", ">="),
          List.of("+", "-"),
          List.of("*", "/"));

  /** Parameters and loop variables stand for themselves, and constants for their values. */
  final Map<String, Affine> wholes = new HashMap<>();

  final Map<String, List<Affine>> arrays = new LinkedHashMap<>();

  private final Tokens tokens;
  private final List<Access> reads = new ArrayList<>();
  private final List<Affine> numbers = new ArrayList<>();
  private int depth;
  private int operands;

  Expressions(Tokens tokens) {
    this.tokens = tokens;
  }

  private <T> T nested(Supplier<T> part) {
    if (++depth > DEEPEST) {
      throw tokens.error("the expression is nested more than " + DEEPEST + " deep");
    }
    T parsed = part.get();
    depth--;
    return parsed;
  }

  /** {@code what} is the expression's role, for messages. */
  Affine affine(String what) {
    Affine sum = affineProduct(what);
    while (tokens.peek().equals("+") || tokens.peek().equals("-")) {
      sum = sum.plus(tokens.take().equals("+") ? 1 : -1, affineProduct(what));
    }
    return sum;
  }

  private Affine affineProduct(String what) {
    Affine product = affineFactor(what);
    while (List.of("*", "/", "%").contains(tokens.peek())) {
      String operator = tokens.take();
      Affine factor = affineFactor(what);
      if (operator.equals("*") && (product.isConstant() || factor.isConstant())) {
        product =
            product.isConstant()
                ? factor.times(product.constant())
                : product.times(factor.constant());
      } else if (product.isConstant() && factor.isConstant() && factor.constant() != 0) {
        product =
            Affine.of(
                operator.equals("/")
                    ? product.constant() / factor.constant()
                    : product.constant() % factor.constant());
      } else {
        throw tokens.error(
            what + " is not affine: it has (" + product + ") " + operator + " (" + factor + ")");
      }
    }
    return product;
  }

  private Affine affineFactor(String what) {
    if (tokens.accept("-")) {
      return nested(() -> affineFactor(what)).times(-1);
    }
    if (tokens.accept("(")) {
      Affine inner = nested(() -> affine(what));
      tokens.expect(")");
      return inner;
    }
    if (tokens.peek().matches("0|[1-9]\\d{0,11}")) {
      return Affine.of(Long.parseLong(tokens.take()));
    }
    if (arrays.containsKey(tokens.peek())) {
      throw tokens.error(what + " is not affine: it reads " + tokens.peek());
    }
    if (!wholes.containsKey(tokens.peek())) {
      throw tokens.expected(
          "an affine expression of whole numbers, parameters and loop variables as " + what);
    }
    return requireNonNull(wholes.get(tokens.take()));
  }

  List<Affine> subscripts(String what) {
    List<Affine> subscripts = new ArrayList<>();
    while (tokens.accept("[")) {
      subscripts.add(affine(what));
      tokens.expect("]");
    }
    return List.copyOf(subscripts);
  }

  private Access access() {
    List<Affine> extents = arrays.get(tokens.peek());
    if (extents == null) {
      throw tokens.expected("a declared array");
    }
    String array = tokens.take();
    List<Affine> subscripts = subscripts("a subscript of " + array);
    if (subscripts.size() != extents.size()) {
      throw tokens.error(
          array
              + " takes "
              + extents.size()
              + " subscripts, but has "
              + subscripts.size()
              + " here");
    }
    return new Access(array, subscripts);
  }

  Statement statement() {
    int line = tokens.line();
    Access target = access();
    reads.clear();
    numbers.clear();
    operands = 0;
    String formula;
    if (tokens.accept("=")) {
      formula = conditional();
    } else if (tokens.peek().matches("[-+*/]=")) {
      formula = read(target) + " " + tokens.take().charAt(0) + " " + conditional();
    } else {
      throw tokens.expected("an assignment");
    }
    tokens.expect(";");
    return new Statement(line, target, formula, List.copyOf(reads), List.copyOf(numbers));
  }

  private String read(Access access) {
    reads.add(access);
    return "@" + (reads.size() - 1) + "@";
  }

  private String conditional() {
    String condition = binary(0);
    if (!tokens.accept("?")) {
      return condition;
    }
    String then = nested(this::conditional);
    tokens.expect(":");
    return "(" + condition + " != 0 ? " + then + " : " + nested(this::conditional) + ")";
  }

  private String binary(int level) {
    if (level == OPERATORS.size()) {
      return operand();
    }
    String text = binary(level + 1);
    while (OPERATORS.get(level).contains(tokens.peek())) {
      String operator = tokens.take();
      // Every value is a double, a truth value too.
      text =
          "("
              + text
              + " "
              + operator
              + " "
              + binary(level + 1)
              + (operator.matches("[-+*/]") ? ")" : " ? 1.0 : 0.0)");
    }
    return text;
  }

  private String operand() {
    String word = tokens.peek();
    if (++operands > MOST_OPERANDS) {
      throw tokens.error("the statement has more than " + MOST_OPERANDS + " operands");
    }
    if (tokens.accept("-", "+")) {
      return "(" + word + nested(this::operand) + ")";
    }
    if (tokens.accept("(")) {
      String inner = nested(this::conditional);
      tokens.expect(")");
      return inner;
    }
    if (word.matches("\\.?\\d.*") && Double.isFinite(Double.parseDouble(word))) {
      return String.valueOf(Double.parseDouble(tokens.take()));
    }
    if (wholes.containsKey(word)) {
      numbers.add(wholes.get(tokens.take()));
      return "#" + (numbers.size() - 1) + "#";
    }
    if (arrays.containsKey(word)) {
      return read(access());
    }
    return call();
  }

  private String call() {
    Integer arguments = FUNCTIONS.get(tokens.peek());
    if (arguments == null) {
      throw tokens.expected(
          "a number, a declared name, or one of " + new TreeSet<>(FUNCTIONS.keySet()));
    }
    StringJoiner call = new StringJoiner(", ", tokens.take() + "(", ")");
    for (int i = 0; i < arguments; i++) {
      tokens.expect(i == 0 ? "(" : ",");
      call.add(nested(this::conditional));
    }
    tokens.expect(")");
    return call.toString();
  }
}
