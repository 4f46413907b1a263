package org.sparsetune.layout.internal.source;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.sparsetune.layout.LoopException;
import org.sparsetune.layout.internal.grammar.CParser.AssignmentContext;
import org.sparsetune.layout.internal.grammar.CParser.EnumeratorContext;
import org.sparsetune.layout.internal.grammar.CParser.ExpressionContext;
import org.sparsetune.layout.internal.grammar.CParser.InitializerContext;
import org.sparsetune.layout.internal.grammar.CParser.ParameterContext;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.CType;
import org.sparsetune.layout.internal.nest.Expr;

/** Finds the values that scalars have before the program begins. */
final class Constants {
  private static final long LARGEST_PARAMETER = 1L << 36;

  /** The sizes declared with {@code param}. */
  final Map<String, Long> parameters = new LinkedHashMap<>();

  /** The sizes that the code is made for, though the source takes them at run time. */
  final Map<String, Long> assumed = new LinkedHashMap<>();

  private final Translation translation;
  private final Map<String, String> settings;
  private final Map<Symbol, Optional<Expr>> values = new HashMap<>();

  Constants(Translation translation, Map<String, String> settings) {
    this.translation = translation;
    this.settings = settings;
  }

  /** Returns a scalar's value, if it is known and the same throughout the program. */
  Optional<Expr> of(Symbol symbol) {
    Optional<Expr> value = values.get(symbol);
    if (value == null) {
      values.put(symbol, Optional.empty()); // a value that depends on itself is not known
      value = find(symbol);
      values.put(symbol, value);
    }
    return value;
  }

  private Optional<Expr> find(Symbol symbol) {
    Types.Declared declared = translation.types.of(symbol);
    String setting = settings.get(symbol.name);
    boolean changes = !declared.extents().isEmpty() || symbol.isWrittenIn(translation.region);
    if (changes && (setting != null || symbol.has("param"))) {
      throw SyntaxTree.error(
          symbol.declaration,
          symbol.name + " cannot be a parameter: it is an array, or the program assigns it");
    }
    if (changes) {
      return Optional.empty();
    }
    Optional<Expr> value =
        (setting != null
                ? Optional.of(parse(symbol, setting, declared.type()))
                : source(symbol, declared.type()))
            .map(found -> translation.arithmetic.cast(found, declared.type()));
    if (symbol.has("param")) {
      return Optional.of(parameter(symbol, value));
    }
    if (symbol.declaration instanceof ParameterContext
        && symbol.scope.properlyContains(translation.region)) {
      value.ifPresent(
          found -> Arithmetic.valueOf(found).ifPresent(size -> assumed.put(symbol.name, size)));
    }
    return value;
  }

  private Expr parse(Symbol symbol, String setting, CType type) {
    Expr magnitude =
        Arithmetic.number(setting.replaceFirst("^[-+]", ""))
            .filter(number -> number.type().isInteger() || !type.isInteger())
            .orElseThrow(
                () ->
                    SyntaxTree.error(
                        symbol.declaration,
                        symbol.name + " is of type " + type + ", and cannot be " + setting));
    Expr value = setting.startsWith("-") ? translation.arithmetic.unary("-", magnitude) : magnitude;
    if (type.isInteger()
        && !(value instanceof Expr.Index index
            && translation.arithmetic.fits(index.value(), type))) {
      throw SyntaxTree.error(
          symbol.declaration, setting + " is too large for " + symbol.name + ", of type " + type);
    }
    return value;
  }

  private Expr parameter(Symbol symbol, Optional<Expr> value) {
    OptionalLong size = value.map(Arithmetic::valueOf).orElse(OptionalLong.empty());
    if (size.isEmpty() || size.getAsLong() < 0 || size.getAsLong() > LARGEST_PARAMETER) {
      throw SyntaxTree.error(
          symbol.declaration,
          "the parameter %s must be a whole number in 0..%s, but is %s"
              .formatted(
                  symbol.name,
                  LARGEST_PARAMETER,
                  size.isEmpty() ? "not given as one" : size.getAsLong()));
    }
    parameters.put(symbol.name, size.getAsLong());
    return new Expr.Index(Affine.parameter(symbol.name, size.getAsLong()), CType.LONG);
  }

  private Optional<Expr> source(Symbol symbol, CType type) {
    if (symbol.declaration instanceof EnumeratorContext constant) {
      return Optional.of(translation.enumerations.valueOf(constant));
    }
    if (symbol.declaration instanceof ParameterContext parameter) {
      // Only sizes are taken from the caller. The other arguments stay arguments.
      List<Optional<Expr>> given =
          !type.isInteger() || !symbol.writes.isEmpty()
              ? List.of()
              : translation.symbols.argumentsFor(parameter).stream()
                  .map(each -> each.flatMap(this::evaluate))
                  .distinct()
                  .toList();
      return given.size() == 1 ? given.getFirst() : Optional.empty();
    }
    boolean othersMayAssign =
        symbol.isGlobal()
            && !symbol.has("const")
            && translation.tree.hasMarks()
            && (translation.tree.namesPassedOver.contains(symbol.name)
                || translation.symbols.named(symbol.name).stream()
                    .anyMatch(other -> other.isGlobal() && !other.writes.isEmpty())
                || (!symbol.has("static") && !type.isInteger()));
    if (othersMayAssign) {
      return Optional.empty();
    }
    return symbol.writes.isEmpty()
        ? initialValue(symbol)
        : onlyAssignment(symbol).flatMap(this::evaluate);
  }

  /** Returns the n of {@code int n; n = 100;}. Without that assignment it would have no value. */
  private static Optional<ExpressionContext> onlyAssignment(Symbol symbol) {
    return symbol.writes.size() == 1
            && symbol.isAutomatic()
            && symbol.initializer().isEmpty()
            && symbol.writes.getFirst() instanceof AssignmentContext assignment
            && assignment.op.getText().equals("=")
        ? Optional.of(assignment.expression(1))
        : Optional.empty();
  }

  Optional<Expr> initialValue(Symbol symbol) {
    return symbol.initializer().map(InitializerContext::expression).flatMap(this::evaluate);
  }

  /** Returns an expression's value, if it reads nothing that could change. */
  Optional<Expr> evaluate(ExpressionContext expression) {
    try {
      return Optional.of(new Expressions(translation, Map.of()).of(expression))
          .filter(value -> value.reads().isEmpty());
    } catch (LoopException e) {
      return Optional.empty(); // such as atoi(argv[1]); within the program it is refused later
    }
  }
}
