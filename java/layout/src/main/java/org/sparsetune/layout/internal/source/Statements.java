package org.sparsetune.layout.internal.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;
import org.sparsetune.layout.internal.grammar.CParser.AssignmentContext;
import org.sparsetune.layout.internal.grammar.CParser.BlockContext;
import org.sparsetune.layout.internal.grammar.CParser.BlockStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.BreakStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.DeclarationContext;
import org.sparsetune.layout.internal.grammar.CParser.DoStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.EmptyStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.ExpressionContext;
import org.sparsetune.layout.internal.grammar.CParser.ExpressionStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.ForStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.IfStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.InitDeclaratorContext;
import org.sparsetune.layout.internal.grammar.CParser.ItemContext;
import org.sparsetune.layout.internal.grammar.CParser.LabelStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.NameContext;
import org.sparsetune.layout.internal.grammar.CParser.PostfixContext;
import org.sparsetune.layout.internal.grammar.CParser.PragmaStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.PrefixContext;
import org.sparsetune.layout.internal.grammar.CParser.StatementContext;
import org.sparsetune.layout.internal.grammar.CParser.WhileStatementContext;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Branch;
import org.sparsetune.layout.internal.nest.Break;
import org.sparsetune.layout.internal.nest.CType;
import org.sparsetune.layout.internal.nest.Clause;
import org.sparsetune.layout.internal.nest.Expr;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Scope;
import org.sparsetune.layout.internal.nest.Statement;
import org.sparsetune.layout.internal.nest.Variable;

/** Translates statements and declarations. */
final class Statements {
  private static final int DEEPEST_LOOPS = 10;
  private static final int MOST_STATEMENTS = 5000;

  /** A while loop weighs as if it ran this often. */
  private static final int ASSUMED_TRIPS = 100;

  /** The declared variables that loops count with. */
  final Set<Object> counters = new HashSet<>();

  private final Translation translation;
  private final List<Loop> loops;

  /** The variables of the loops around, and the scalars that hold affine values just here. */
  private final Map<Object, Expr> values = new HashMap<>();

  private final Set<Object> running = new HashSet<>();
  private Pragma parallelRegion = Pragma.NONE;
  private int statements;

  Statements(Translation translation) {
    this.translation = translation;
    loops = translation.arithmetic.loops;
  }

  private Expressions expressions() {
    return new Expressions(translation, values);
  }

  /** Translates the program's own items, whose variables outlast it. */
  List<Node> program(List<ItemContext> items) {
    return items(items, null, false);
  }

  /** In the body of a loop, {@code if (c) continue;} puts the rest under an else. */
  private List<Node> items(
      List<ItemContext> items, @Nullable List<String> locals, boolean isLoopBody) {
    List<Node> nodes = new ArrayList<>();
    for (int k = 0; k < items.size(); k++) {
      ItemContext item = items.get(k);
      if (item.declaration() != null) {
        nodes.addAll(declaration(item.declaration(), locals));
      } else if (isLoopBody
          && item.statement() instanceof IfStatementContext test
          && test.statement().size() == 1
          && test.statement(0).getText().matches("\\{?continue;}?")) {
        Expr condition = expressions().of(test.expression());
        nodes.add(
            new Branch(
                line(test),
                condition,
                List.of(),
                items(items.subList(k + 1, items.size()), locals, true)));
        break;
      } else {
        nodes.addAll(statement(item.statement()));
      }
    }
    return nodes;
  }

  private List<Node> block(BlockContext block, boolean isLoopBody) {
    List<String> locals = new ArrayList<>();
    List<Node> nodes = items(block.item(), locals, isLoopBody);
    return locals.isEmpty() ? nodes : List.of(new Scope(List.copyOf(locals), List.copyOf(nodes)));
  }

  private static int line(ParserRuleContext part) {
    return part.start.getLine();
  }

  private List<Node> statement(StatementContext statement) {
    if (++statements > MOST_STATEMENTS) {
      throw SyntaxTree.error(
          statement, "the program has more than " + MOST_STATEMENTS + " statements");
    }
    return switch (statement) {
      case BlockStatementContext block -> block(block.block(), false);
      case PragmaStatementContext pragma -> pragma(pragma, Pragma.NONE);
      case ForStatementContext loop -> List.of(forLoop(loop, Pragma.NONE));
      case WhileStatementContext loop ->
          List.of(whileLoop(loop, loop.expression(), loop.statement()));
      case DoStatementContext loop -> List.of(whileLoop(loop, loop.expression(), loop.statement()));
      case IfStatementContext test -> branch(test);
      case BreakStatementContext _ when !loops.isEmpty() -> List.of(new Break());
      case ExpressionStatementContext list -> {
        List<Node> nodes = new ArrayList<>();
        list.expressions()
            .expression()
            .forEach(each -> assignment(SyntaxTree.withoutParentheses(each), nodes));
        yield nodes;
      }
      case EmptyStatementContext _ -> List.of();
      case LabelStatementContext _ -> throw SyntaxTree.unsupported(statement, "a label");
      default ->
          throw SyntaxTree.error(
              statement, "'" + statement.start.getText() + "' is not supported here");
    };
  }

  private List<Node> pragma(PragmaStatementContext statement, Pragma before) {
    Pragma own = Pragma.of(statement);
    Pragma pragma = before.sharesLoop() ? before : own;
    if (pragma.sharesLoop()) {
      return switch (statement.statement()) {
        case ForStatementContext loop -> List.of(forLoop(loop, pragma));
        case PragmaStatementContext next -> pragma(next, pragma);
        case null, default ->
            throw SyntaxTree.error(statement, "expected a for loop after this pragma");
      };
    }
    Pragma outer = parallelRegion;
    parallelRegion = own.words().contains("parallel") ? own : outer;
    List<Node> nodes = statement.statement() == null ? List.of() : statement(statement.statement());
    parallelRegion = outer;
    return nodes;
  }

  /** Translates code that may run any number of times, and so knows no value that it changes. */
  private List<Node> apart(ParserRuleContext whole, Supplier<List<Node>> part) {
    forgetWritten(whole);
    Map<Object, Expr> before = new HashMap<>(values);
    List<Node> nodes = List.copyOf(part.get());
    values.clear();
    values.putAll(before);
    return nodes;
  }

  private void forgetWritten(ParserRuleContext part) {
    values
        .keySet()
        .removeIf(
            key ->
                !running.contains(key)
                    && key instanceof Symbol symbol
                    && symbol.isWrittenIn(part.getSourceInterval()));
  }

  private List<Node> branch(IfStatementContext test) {
    Expr condition = expressions().of(test.expression());
    Function<Integer, List<Node>> side =
        k ->
            k < test.statement().size()
                ? apart(test, () -> statement(test.statement(k)))
                : List.of();
    OptionalLong known = Arithmetic.valueOf(condition);
    return known.isPresent()
        ? side.apply(known.getAsLong() != 0 ? 0 : 1)
        : List.of(new Branch(line(test), condition, side.apply(0), side.apply(1)));
  }

  private Loop withBody(Loop loop, StatementContext source, Supplier<List<Node>> body) {
    if (loops.size() == DEEPEST_LOOPS) {
      throw SyntaxTree.error(source, "loops are nested more than " + DEEPEST_LOOPS + " deep");
    }
    loops.add(loop);
    List<Node> nodes = apart(source, body);
    loops.removeLast();
    return loop.withBody(nodes);
  }

  private List<Node> loopBody(StatementContext body) {
    return body instanceof BlockStatementContext block
        ? block(block.block(), true)
        : statement(body);
  }

  private Node leaveUnless(ExpressionContext condition) {
    return new Branch(
        line(condition), expressions().of(condition), List.of(), List.of(new Break()));
  }

  private Loop whileLoop(
      StatementContext source, ExpressionContext condition, StatementContext body) {
    Loop loop =
        Loop.of(
                line(source),
                translation.variables.loopVariable("while"),
                Affine.of(0),
                Affine.of(ASSUMED_TRIPS),
                List.of())
            .withRole(Loop.Role.ENDLESS, List.of());
    return withBody(
        loop,
        source,
        () -> {
          Node test = leaveUnless(condition);
          List<Node> nodes = new ArrayList<>(loopBody(body));
          nodes.add(source instanceof DoStatementContext ? nodes.size() : 0, test);
          return nodes;
        });
  }

  private Loop forLoop(ForStatementContext source, Pragma pragma) {
    if (source.mark != null && !source.mark.getText().equals("parallel")) {
      throw SyntaxTree.error(source, "unexpected '" + source.mark.getText() + "' before 'for'");
    }
    forgetWritten(source);
    LoopHeader header = LoopHeader.of(source, translation, values);
    if (!running.add(header.variable())) {
      throw SyntaxTree.error(
          source,
          "the name "
              + Names.asWritten(header.loop().variable())
              + " is in use by a loop around this one");
    }
    counters.add(header.variable());
    Loop loop =
        withBody(
            header.loop(),
            source,
            () -> {
              values.put(header.variable(), header.index());
              List<Node> nodes =
                  new ArrayList<>(header.dataTests().stream().map(this::leaveUnless).toList());
              nodes.addAll(loopBody(source.statement()));
              for (Affine limit : header.limits()) {
                nodes = List.of(Branch.ifNotNegative(line(source), limit, List.copyOf(nodes)));
              }
              return nodes;
            });
    running.remove(header.variable());
    return source.mark == null && !pragma.sharesLoop()
        ? loop
        : loop.withRole(Loop.Role.PARALLEL, clauses(pragma.within(parallelRegion), source));
  }

  /** Returns the clauses on variables that the loop uses, under the names that those have here. */
  private List<Clause> clauses(Pragma pragma, ForStatementContext source) {
    Map<Symbol, Variable> used = translation.variables.all();
    return pragma.clauses().stream()
        .flatMap(
            clause ->
                translation.symbols.find(clause.variable(), source).map(used::get).stream()
                    .map(variable -> clause(clause.kind(), variable, source)))
        .toList();
  }

  private static Clause clause(String kind, Variable variable, ForStatementContext source) {
    if (!Arithmetic.takes(kind, new Expr.Literal("0", variable.type()))) {
      throw SyntaxTree.error(source, "a reduction by " + kind + " takes whole numbers");
    }
    return new Clause(kind, variable.name());
  }

  /** Adds the statements for an assignment such as {@code a = b += c}, and returns its target. */
  private Expr.Read assignment(ExpressionContext expression, List<Node> nodes) {
    String operator =
        switch (expression) {
          case AssignmentContext assignment -> assignment.op.getText();
          case PostfixContext postfix -> postfix.op.getText();
          case PrefixContext prefix when prefix.op.getText().matches("\\+\\+|--") ->
              prefix.op.getText();
          default -> {
            expressions().of(expression); // names what it does not support
            throw SyntaxTree.error(
                expression, "expected an assignment, but found " + SyntaxTree.quote(expression));
          }
        };
    ExpressionContext left =
        SyntaxTree.withoutParentheses(expression.getRuleContext(ExpressionContext.class, 0));
    Optional<Object> scalar =
        left instanceof NameContext name
            ? Optional.of(translation.meaning(name))
            : Optional.empty();
    if (scalar.filter(running::contains).isPresent()) {
      throw SyntaxTree.unsupported(expression, "changing a loop's variable in its body");
    }
    Expr value = Arithmetic.constant(1, CType.INT);
    if (expression instanceof AssignmentContext assignment) {
      ExpressionContext right = SyntaxTree.withoutParentheses(assignment.expression(1));
      value =
          right instanceof AssignmentContext ? assignment(right, nodes) : expressions().of(right);
    }
    Expr.Read target = expressions().element(left);
    if (!operator.equals("=")) {
      value =
          expressions()
              .binary(
                  expression,
                  operator.substring(0, operator.length() - 1),
                  expressions().of(left),
                  value);
    }
    nodes.add(new Statement(line(expression), target.access(), value));
    if (scalar.isPresent()) {
      remember(scalar.get(), translation.arithmetic.cast(value, target.type()));
    }
    return target;
  }

  private void remember(Object scalar, Expr value) {
    values.compute(scalar, (_, _) -> value instanceof Expr.Index ? value : null);
  }

  /** Adds the variables of a block to {@code locals}. Without that list they are the caller's. */
  private List<Node> declaration(DeclarationContext declaration, @Nullable List<String> locals) {
    if (declaration.block() != null) {
      return List.of();
    }
    List<Node> nodes = new ArrayList<>();
    for (InitDeclaratorContext declarator : declaration.initDeclarator()) {
      Symbol symbol = translation.symbols.declaredBy(declarator);
      if (symbol.has("typedef") || declarator.declarator().parameters() != null) {
        continue;
      }
      if (translation.symbols.named(symbol.name).stream()
          .anyMatch(other -> other.scope.b == symbol.scope.b && other.scope.a < symbol.scope.a)) {
        throw SyntaxTree.error(declarator, "the name " + symbol.name + " is in use");
      }
      if (translation.constants.of(symbol).isPresent()) {
        continue;
      }
      if (locals != null && !symbol.isAutomatic() && !symbol.has("const")) {
        throw SyntaxTree.unsupported(declaration, "a static variable within a block");
      }
      if (!declarator.declarator().pointer().isEmpty()
          && (locals != null || declarator.initializer() != null)) {
        throw SyntaxTree.unsupported(declarator, "setting a pointer", Rewrites.POINTER);
      }
      Variable variable =
          locals == null
              ? translation.variables.of(symbol)
              : translation.variables.declareLocal(symbol);
      List<Statement> initial =
          symbol
              .initializer()
              .map(each -> Initializers.of(each, variable, expressions()))
              .orElse(List.of());
      if (variable.extents().isEmpty() && !initial.isEmpty()) {
        remember(symbol, translation.arithmetic.cast(initial.getFirst().value(), variable.type()));
      }
      // A name for an affine value, such as a flattened index, needs no variable.
      if (locals == null || !values.containsKey(symbol) || !symbol.writes.isEmpty()) {
        nodes.addAll(
            symbol.initializer().isPresent()
                ? Initializers.padded(initial, variable, line(declarator))
                : List.of());
        if (locals != null) {
          locals.add(variable.name());
        }
      }
    }
    return nodes;
  }
}
