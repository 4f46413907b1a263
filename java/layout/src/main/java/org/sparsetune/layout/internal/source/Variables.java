package org.sparsetune.layout.internal.source;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.sparsetune.layout.internal.grammar.CParser.ExpressionContext;
import org.sparsetune.layout.internal.nest.Variable;

/** Gives a program's arrays, scalars and loops their names, which are unique. */
final class Variables {
  /** An extent that the accesses must tell. */
  static final long OPEN = 0;

  private static final int MOST_DIMENSIONS = 8;

  private final Translation translation;
  private final Map<Symbol, Variable> bySymbol = new HashMap<>();
  private final Set<String> names = new HashSet<>();
  private final Set<String> loopNames = new HashSet<>();

  /** The variables that blocks within the program declare. */
  private final Set<Symbol> locals = new HashSet<>();

  Variables(Translation translation) {
    this.translation = translation;
  }

  private static String unused(String name, Predicate<String> taken) {
    String result = name;
    for (int k = 2; taken.test(result); k++) {
      result = name + "$" + k;
    }
    return result;
  }

  String loopVariable(String name) {
    String result =
        unused(
            name,
            each ->
                names.contains(each)
                    || translation.arithmetic.loops.stream()
                        .anyMatch(loop -> loop.variable().equals(each)));
    loopNames.add(result);
    return result;
  }

  Variable declareLocal(Symbol symbol) {
    locals.add(symbol);
    return of(symbol);
  }

  Variable of(Symbol symbol) {
    Variable known = bySymbol.get(symbol);
    if (known != null) {
      return known;
    }
    Types.Declared declared = translation.types.of(symbol);
    if (declared.extents().size() > MOST_DIMENSIONS) {
      throw SyntaxTree.error(
          symbol.declaration, symbol.name + " has more than " + MOST_DIMENSIONS + " dimensions");
    }
    List<Long> extents =
        declared.extents().stream()
            .map(extent -> extent.map(each -> extent(symbol, each)).orElse(OPEN))
            .toList();
    String name = unused(symbol.name, each -> names.contains(each) || loopNames.contains(each));
    names.add(name);
    Variable variable =
        new Variable(
            name, declared.type(), extents, extents, visibility(symbol, extents.isEmpty()));
    bySymbol.put(symbol, variable);
    return variable;
  }

  private long extent(Symbol symbol, ExpressionContext expression) {
    long extent =
        new Expressions(translation, Map.of())
            .affine(expression, "an extent of " + symbol.name)
            .constant();
    if (extent < 1) {
      throw SyntaxTree.error(
          expression, "the extents of " + symbol.name + " must be positive, but one is " + extent);
    }
    return extent;
  }

  private Variable.Visibility visibility(Symbol symbol, boolean isScalar) {
    if (locals.contains(symbol)) {
      return Variable.Visibility.HIDDEN;
    }
    if (symbol.has("const")
        && !translation.region.properlyContains(symbol.declaration.getSourceInterval())) {
      return Variable.Visibility.CONSTANT;
    }
    boolean endsHere =
        isScalar
            && symbol.isAutomatic()
            && !translation.repeats
            && symbol.writes.stream().noneMatch(write -> write.getText().startsWith("&"))
            && symbol.mentions.stream()
                .allMatch(mention -> mention.start.getTokenIndex() <= translation.region.b);
    return endsHere ? Variable.Visibility.TEMPORARY : Variable.Visibility.CALLER;
  }

  /** Returns those met so far, in the order of declaration. */
  Map<Symbol, Variable> all() {
    Map<Symbol, Variable> sorted = new TreeMap<>(Comparator.comparingInt(symbol -> symbol.scope.a));
    sorted.putAll(bySymbol);
    return sorted;
  }
}
