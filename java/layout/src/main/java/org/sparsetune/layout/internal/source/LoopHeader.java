package org.sparsetune.layout.internal.source;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;
import org.sparsetune.layout.internal.grammar.CParser.AssignmentContext;
import org.sparsetune.layout.internal.grammar.CParser.BinaryContext;
import org.sparsetune.layout.internal.grammar.CParser.ExpressionContext;
import org.sparsetune.layout.internal.grammar.CParser.ExpressionsContext;
import org.sparsetune.layout.internal.grammar.CParser.ForStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.InitDeclaratorContext;
import org.sparsetune.layout.internal.grammar.CParser.NameContext;
import org.sparsetune.layout.internal.grammar.CParser.PostfixContext;
import org.sparsetune.layout.internal.grammar.CParser.PrefixContext;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.CType;
import org.sparsetune.layout.internal.nest.Expr;
import org.sparsetune.layout.internal.nest.Loop;

/**
 * The first line of a {@code for}, as a loop that steps by one.
 *
 * @param loop has no body yet
 * @param index what the source's variable means in the body
 * @param limits further bounds, which are not negative in the iterations that run
 * @param dataTests the parts of the condition that are not bounds
 */
record LoopHeader(
    Loop loop,
    Object variable,
    Expr.Index index,
    List<Affine> limits,
    List<ExpressionContext> dataTests) {
  private static final String BOUND = "a loop bound";

  static LoopHeader of(
      ForStatementContext header, Translation translation, Map<Object, Expr> values) {
    return new Reader(header, translation, new Expressions(translation, values)).read();
  }

  private static final class Reader {
    private final ForStatementContext header;
    private final Translation translation;
    private final Expressions expressions;
    private final Object variable;
    private final String name;
    private final ExpressionContext start;

    Reader(ForStatementContext header, Translation translation, Expressions expressions) {
      this.header = header;
      this.translation = translation;
      this.expressions = expressions;
      List<InitDeclaratorContext> declared =
          header.declaration() == null ? List.of() : header.declaration().initDeclarator();
      if (declared.size() == 1
          && declared.getFirst().initializer() != null
          && declared.getFirst().initializer().expression() != null) {
        Symbol symbol = translation.symbols.declaredBy(declared.getFirst());
        variable = symbol;
        name = symbol.name;
        start = declared.getFirst().initializer().expression();
      } else if (only(header.first) instanceof AssignmentContext assignment
          && assignment.op.getText().equals("=")
          && SyntaxTree.withoutParentheses(assignment.expression(0))
              instanceof NameContext target) {
        variable = translation.meaning(target);
        name = target.getText();
        start = assignment.expression(1);
      } else {
        throw SyntaxTree.error(
            header, "a for loop that does not start by setting one variable is not supported");
      }
    }

    private static @Nullable ExpressionContext only(@Nullable ExpressionsContext list) {
      return list != null && list.expression().size() == 1
          ? SyntaxTree.withoutParentheses(list.expression(0))
          : null;
    }

    private boolean isVariable(ExpressionContext expression) {
      return SyntaxTree.withoutParentheses(expression) instanceof NameContext other
          && translation.meaning(other).equals(variable);
    }

    LoopHeader read() {
      CType type = type();
      long step = step();
      int sign = Long.signum(step);
      // Times the sign, every loop counts up: from the greatest start to the least end.
      List<Affine> starts = extremes(expressions.of(start), -sign, start);
      List<Affine> ends = new ArrayList<>();
      List<ExpressionContext> dataTests = new ArrayList<>();
      if (header.test != null) {
        readTest(header.test, step, type, ends, dataTests);
      }
      if (ends.isEmpty() || (starts.size() > 1 && Math.abs(step) > 1)) {
        throw SyntaxTree.error(
            header,
            "a for loop is not supported unless it compares "
                + name
                + " with a bound that it steps towards");
      }
      Affine first = starts.getFirst();
      Affine end = ends.getFirst();
      for (Affine low : starts) {
        for (Affine high : ends) {
          if (high.minus(low).isConstant() && !end.minus(first).isConstant()) {
            first = low;
            end = high;
          }
        }
      }
      checkRange(type, first, end, step);
      String own = translation.variables.loopVariable(name);
      Affine span = end.minus(first).times(sign);
      // A tile's loop counts from the tile's start, so that subscripts show the tile.
      boolean counts = Math.abs(step) > 1 || (span.isConstant() && !first.isConstant());
      Affine index = counts ? first.plus(step, Affine.of(own)) : Affine.of(own);
      List<Affine> limits = new ArrayList<>();
      starts.forEach(low -> limits.add(index.minus(low).times(sign)));
      ends.forEach(high -> limits.add(high.minus(index).times(sign).plus(-1)));
      int line = header.start.getLine();
      Loop loop =
          counts
              ? Loop.of(
                  line,
                  own,
                  Affine.of(0),
                  Affine.of(
                      Math.ceilDiv(span.highest(translation.arithmetic.loops), Math.abs(step))),
                  List.of())
              : sign > 0
                  ? Loop.of(line, own, first, end, List.of())
                  : new Loop(
                      line,
                      own,
                      end.plus(1),
                      first.plus(1),
                      true,
                      Loop.Role.SEQUENTIAL,
                      List.of(),
                      List.of());
      List<Loop> around =
          Stream.concat(translation.arithmetic.loops.stream(), Stream.of(loop)).toList();
      limits.removeIf(limit -> limit.lowest(around) >= 0);
      return new LoopHeader(loop, variable, new Expr.Index(index, type), limits, dataTests);
    }

    private CType type() {
      Types.Declared declared =
          variable instanceof Symbol symbol
              ? translation.types.of(symbol)
              : new Types.Declared(CType.LONG, List.of());
      if (!declared.type().isInteger() || !declared.extents().isEmpty()) {
        throw SyntaxTree.error(
            header, "a loop over " + name + " is not supported, since that is no whole number");
      }
      return declared.type();
    }

    private long step() {
      ExpressionContext step = only(header.step);
      Optional<Expr> change = Optional.empty();
      String operator = "";
      if ((step instanceof PostfixContext || step instanceof PrefixContext)
          && isVariable(step.getRuleContext(ExpressionContext.class, 0))) {
        operator = step.getChild(TerminalNode.class, 0).getText();
        change = Optional.of(Arithmetic.constant(1, CType.INT));
      } else if (step instanceof AssignmentContext assignment
          && isVariable(assignment.expression(0))) {
        if (!assignment.op.getText().equals("=")) {
          operator = assignment.op.getText();
          change = Optional.of(expressions.of(assignment.expression(1)));
        } else if (SyntaxTree.withoutParentheses(assignment.expression(1))
                instanceof BinaryContext sum
            && isVariable(sum.expression(0))) {
          operator = sum.op.getText() + "=";
          change = Optional.of(expressions.of(sum.expression(1)));
        }
      }
      long size = change.map(each -> Arithmetic.valueOf(each).orElse(0)).orElse(0L);
      if (size == 0 || !List.of("++", "--", "+=", "-=").contains(operator)) {
        change
            .filter(each -> !each.reads().isEmpty())
            .ifPresent(each -> expressions.affine(each, requireNonNull(step), "a loop's step"));
        throw SyntaxTree.error(
            header, "a for loop is not supported unless it steps " + name + " by a constant");
      }
      return operator.startsWith("+") ? size : -size;
    }

    private void readTest(
        ExpressionContext part,
        long step,
        CType type,
        List<Affine> ends,
        List<ExpressionContext> dataTests) {
      if (!(SyntaxTree.withoutParentheses(part) instanceof BinaryContext test)) {
        dataTests.add(part);
        return;
      }
      String operator = test.op.getText();
      if (operator.equals("&&")) {
        test.expression().forEach(each -> readTest(each, step, type, ends, dataTests));
        return;
      }
      boolean onLeft = mentionsVariable(test.expression(0));
      ExpressionContext moving = test.expression(onLeft ? 0 : 1);
      ExpressionContext bound = test.expression(onLeft ? 1 : 0);
      boolean approaches =
          operator.matches(onLeft == (step > 0) ? "<=?" : ">=?")
              || (operator.equals("!=") && Math.abs(step) == 1);
      Optional<Affine> lead =
          approaches && !mentionsVariable(bound) ? lead(moving) : Optional.empty();
      if (lead.isEmpty()) {
        dataTests.add(part);
        return;
      }
      int sign = Long.signum(step);
      Expr limit = expressions.of(bound);
      for (Affine value : extremes(limit, sign, bound)) {
        if (!type.with(limit.type()).isSigned()) {
          checkFits(value, CType.UNSIGNED_LONG);
          checkFits(expressions.affine(start, BOUND).plus(1, lead.get()), CType.UNSIGNED_LONG);
        }
        ends.add(value.minus(lead.get()).plus(operator.matches("[<>]=") ? sign : 0));
      }
    }

    private boolean mentionsVariable(ExpressionContext expression) {
      return SyntaxTree.within(expression, NameContext.class).stream().anyMatch(this::isVariable);
    }

    /** Returns the 3 of {@code i + 3}. */
    private Optional<Affine> lead(ExpressionContext moving) {
      if (SyntaxTree.withoutParentheses(moving) instanceof BinaryContext sum
          && sum.op.getText().matches("[-+]")
          && isVariable(sum.expression(0))
          && !mentionsVariable(sum.expression(1))) {
        return Optional.of(
            expressions
                .affine(sum.expression(1), BOUND)
                .times(sum.op.getText().equals("+") ? 1 : -1));
      }
      return isVariable(moving) ? Optional.of(Affine.of(0)) : Optional.empty();
    }

    /** Returns the values of which a bound is the least, or for a sign of -1 the greatest. */
    private List<Affine> extremes(Expr bound, int sign, ExpressionContext place) {
      if (bound instanceof Expr.Apply choice
          && choice.operator().equals(Expr.Apply.CHOICE)
          && choice.operand(0) instanceof Expr.Apply test
          && test.operator().matches("[<>]=?")) {
        boolean straight = test.operator().startsWith("<") == (sign > 0);
        if (same(test.operand(0), choice.operand(straight ? 1 : 2))
            && same(test.operand(1), choice.operand(straight ? 2 : 1))) {
          return Stream.of(choice.operand(1), choice.operand(2))
              .flatMap(each -> extremes(each, sign, place).stream())
              .toList();
        }
      }
      return List.of(expressions.affine(bound, place, BOUND));
    }

    private static boolean same(Expr a, Expr b) {
      return (a instanceof Expr.Index x && b instanceof Expr.Index y)
          ? x.value().equals(y.value())
          : a.equals(b);
    }

    /** An unsigned or narrow variable wraps around. */
    private void checkRange(CType type, Affine first, Affine end, long step) {
      if (type != CType.INT && type != CType.LONG) {
        checkFits(first, type);
        checkFits(end.plus(step - Long.signum(step)), type);
      }
    }

    private void checkFits(Affine value, CType type) {
      if (!translation.arithmetic.fits(value, type)) {
        throw SyntaxTree.error(
            header,
            "the bounds of the loop over " + name + " can wrap around; give them signed types");
      }
    }
  }
}
