package org.sparsetune.layout.internal.source;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.misc.Interval;
import org.sparsetune.layout.LoopException;
import org.sparsetune.layout.internal.grammar.CParser.CallContext;
import org.sparsetune.layout.internal.grammar.CParser.DeclarationContext;
import org.sparsetune.layout.internal.grammar.CParser.DoStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.EmptyStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.ExpressionContext;
import org.sparsetune.layout.internal.grammar.CParser.ForStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.ItemContext;
import org.sparsetune.layout.internal.grammar.CParser.LabelStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.NameContext;
import org.sparsetune.layout.internal.grammar.CParser.ParameterContext;
import org.sparsetune.layout.internal.grammar.CParser.PragmaStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.StatementContext;
import org.sparsetune.layout.internal.grammar.CParser.WhileStatementContext;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Kernel;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Site;
import org.sparsetune.layout.internal.nest.Statement;
import org.sparsetune.layout.internal.nest.Variable;

/** Turns the region of a parsed file into loop nests. It holds what the parts of that job share. */
final class Translation {
  final SyntaxTree tree;
  final Symbols symbols;
  final Enumerations enumerations;
  final Types types;
  final Arithmetic arithmetic = new Arithmetic();
  final Constants constants;
  final Variables variables;

  /** The region's tokens. */
  final Interval region;

  /** Whether a loop or a jump outside the region may come back to it. */
  final boolean repeats;

  private final List<ItemContext> items;

  Translation(SyntaxTree tree, Symbols symbols, Map<String, String> settings) {
    this.tree = tree;
    this.symbols = symbols;
    items = tree.region();
    if (items.isEmpty()) {
      throw new LoopException(1, "the program has no statement");
    }
    region =
        Interval.of(items.getFirst().start.getTokenIndex(), items.getLast().stop.getTokenIndex());
    repeats =
        Stream.of(ForStatementContext.class, WhileStatementContext.class, DoStatementContext.class)
                .anyMatch(kind -> SyntaxTree.around(items.getFirst(), kind).isPresent())
            || function().stream()
                .anyMatch(each -> !SyntaxTree.within(each, LabelStatementContext.class).isEmpty());
    enumerations = new Enumerations(this);
    types = new Types(symbols, enumerations);
    constants = new Constants(this, settings);
    variables = new Variables(this);
  }

  private Optional<DeclarationContext> function() {
    return SyntaxTree.around(items.getFirst(), DeclarationContext.class);
  }

  /** Returns a name's symbol. A loop's variable need not be declared, and is then its own name. */
  Object meaning(NameContext name) {
    return symbols.find(name.getText(), name).<Object>map(symbol -> symbol).orElse(name.getText());
  }

  Kernel kernel() {
    Statements statements = new Statements(this);
    if (!tree.hasMarks() && items.stream().noneMatch(Translation::isCode)) {
      boolean isC =
          items.stream()
              .anyMatch(item -> item.declaration() != null && item.declaration().block() != null);
      throw SyntaxTree.error(
          items.getFirst(),
          isC
              ? "put #pragma scop and #pragma endscop around the loops to lay out"
              : "the program has no statement");
    }
    List<Node> body = new ArrayList<>(statements.program(items));
    List<Site> sites = Site.of(body, Domain.TOP);
    if (sites.stream().noneMatch(Site::writes)) {
      throw SyntaxTree.error(items.getLast(), "the program has no statement");
    }
    Set<String> used = new HashSet<>();
    body.forEach(node -> used.addAll(node.mentioned()));
    Map<String, Variable> table = new LinkedHashMap<>();
    Map<String, Integer> lines = new HashMap<>();
    variables
        .all()
        .forEach(
            (symbol, variable) -> {
              if (statements.counters.contains(symbol)) {
                checkCounter(symbol, variable, sites);
              }
              boolean declaredHere =
                  region.properlyContains(symbol.declaration.getSourceInterval());
              if (used.contains(variable.name())
                  || (declaredHere
                      && variable.isArgument()
                      && !statements.counters.contains(symbol))) {
                table.put(variable.name(), variable);
                lines.put(variable.name(), symbol.declaration.start.getLine());
                firstValue(symbol, variable).ifPresent(body::addFirst);
              }
            });
    if (table.values().stream().noneMatch(Variable::outlivesProgram)) {
      throw SyntaxTree.error(
          items.getFirst(), "the program has no result: it uses only temporary variables");
    }
    checkOverlap(sites);
    List<String> notes = new ArrayList<>();
    if (!constants.assumed.isEmpty()) {
      notes.add(
          "The code is made for "
              + constants.assumed.entrySet().stream()
                  .map(each -> each.getKey() + " = " + each.getValue())
                  .collect(joining(", "))
              + ".");
    }
    return Shapes.of(new Kernel(table, constants.parameters, body, notes), lines);
  }

  private static boolean isCode(ItemContext item) {
    StatementContext statement = item.statement();
    while (statement instanceof PragmaStatementContext pragma) {
      statement = pragma.statement();
    }
    return statement != null && !(statement instanceof EmptyStatementContext);
  }

  private static void checkCounter(Symbol symbol, Variable variable, List<Site> sites) {
    for (Site site : sites) {
      if (!site.writes() && site.array().equals(variable.name())) {
        throw new LoopException(
            site.line(),
            "reading " + symbol.name + " outside the loop that it counts is not supported");
      }
    }
  }

  /**
   * Returns the assignment of {@code double sum = 0;} before the region, if nothing comes between.
   */
  private Optional<Node> firstValue(Symbol symbol, Variable variable) {
    return repeats
            || !symbol.isAutomatic()
            || !variable.extents().isEmpty()
            || symbol.scope.a >= region.a
            || symbol.isWrittenIn(Interval.of(0, region.a - 1))
        ? Optional.empty()
        : constants
            .initialValue(symbol)
            .map(
                value ->
                    new Statement(
                        symbol.declaration.start.getLine(), Access.everyElement(variable), value));
  }

  /** Arrays are taken not to overlap. A call that passes one twice shows that they do. */
  private void checkOverlap(List<Site> sites) {
    Set<String> written = sites.stream().filter(Site::writes).map(Site::array).collect(toSet());
    Map<List<Object>, Variable> passed = new HashMap<>();
    variables
        .all()
        .forEach(
            (symbol, variable) -> {
              if (symbol.declaration instanceof ParameterContext parameter
                  && !variable.extents().isEmpty()) {
                for (ExpressionContext argument :
                    symbols.argumentsFor(parameter).stream().flatMap(Optional::stream).toList()) {
                  Variable other =
                      passed.put(
                          List.of(argument.getParent().getParent(), argument.getText()), variable);
                  if (other != null
                      && SyntaxTree.within(argument, CallContext.class).isEmpty()
                      && (written.contains(other.name()) || written.contains(variable.name()))) {
                    throw SyntaxTree.error(
                        argument,
                        "passing one array as both "
                            + other.name()
                            + " and "
                            + variable.name()
                            + " is not supported");
                  }
                }
              }
            });
  }
}
