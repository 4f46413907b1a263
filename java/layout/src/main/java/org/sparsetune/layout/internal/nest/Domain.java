package org.sparsetune.layout.internal.nest;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The iterations in which some code may run.
 *
 * @param loops those around it, outermost first
 * @param constraints not negative in those iterations: the loops' bounds, and affine conditions
 */
public record Domain(List<Loop> loops, List<Affine> constraints) {
  public static final Domain TOP = new Domain(List.of(), List.of());

  /** A condition with more cases than this counts as one that depends on data. */
  private static final int MOST_CASES = 16;

  public Domain in(Loop loop) {
    Affine variable = Affine.of(loop.variable());
    return new Domain(
            Stream.concat(loops.stream(), Stream.of(loop.withBody(List.of()))).toList(),
            constraints)
        .where(variable.minus(loop.first()), loop.last().minus(variable));
  }

  public Domain where(Affine... notNegative) {
    return new Domain(loops, Stream.concat(constraints.stream(), Stream.of(notNegative)).toList());
  }

  /** Returns the parts of some domains in which a condition may have a given truth value. */
  public static List<Domain> where(List<Domain> domains, Expr condition, boolean truth) {
    List<Domain> cases = cases(domains, condition, truth);
    return cases.size() > MOST_CASES ? domains : cases;
  }

  private static List<Domain> cases(List<Domain> domains, Expr condition, boolean truth) {
    if (condition instanceof Expr.Index index && index.type().isSigned()) {
      return compared(domains, "!=", index.value(), truth);
    }
    if (!(condition instanceof Expr.Apply apply)) {
      return domains;
    }
    String operator = apply.operator();
    if (operator.equals("!")) {
      return where(domains, apply.operand(0), !truth);
    }
    if (operator.equals("&&") || operator.equals("||")) {
      boolean goesOn = operator.equals("&&");
      List<Domain> second =
          where(where(domains, apply.operand(0), goesOn), apply.operand(1), truth);
      return truth == goesOn
          ? second
          : Stream.concat(where(domains, apply.operand(0), truth).stream(), second.stream())
              .distinct()
              .toList();
    }
    return apply.operands().size() == 2
            && apply.operand(0) instanceof Expr.Index left
            && apply.operand(1) instanceof Expr.Index right
            && left.type().with(right.type()).isSigned()
        ? compared(domains, operator, left.value().minus(right.value()), truth)
        : domains;
  }

  private static List<Domain> compared(
      List<Domain> domains, String operator, Affine difference, boolean truth) {
    Affine above = difference.plus(-1);
    Affine below = difference.times(-1).plus(-1);
    Function<Domain, Stream<Domain>> split =
        domain ->
            switch (operator) {
              case "<", ">=" ->
                  Stream.of(domain.where(operator.equals("<") == truth ? below : difference));
              case ">", "<=" ->
                  Stream.of(domain.where(operator.equals(">") == truth ? above : below.plus(1)));
              case "==", "!=" ->
                  operator.equals("==") == truth
                      ? Stream.of(domain.where(difference, below.plus(1)))
                      : Stream.of(domain.where(above), domain.where(below));
              default -> Stream.of(domain);
            };
    return domains.stream().flatMap(split).filter(Domain::mayRun).toList();
  }

  /** Returns one domain that holds all of a branch's iterations. */
  public Domain within(Expr condition, boolean truth) {
    List<Domain> cases = where(List.of(this), condition, truth);
    return cases.size() == 1 ? cases.getFirst() : this;
  }

  public boolean mayRun() {
    return Polyhedra.mayHavePoint(constraints);
  }

  /** Returns whether an expression is sure not to be negative. */
  public boolean implies(Affine notNegative) {
    return notNegative.lowest(loops) >= 0 || !where(notNegative.times(-1).plus(-1)).mayRun();
  }

  /** Returns bounds on an expression. */
  public Range range(Affine value) {
    return value.isConstant()
        ? new Range(value.constant(), value.constant())
        : Polyhedra.range(constraints, value);
  }

  public List<String> variables() {
    return loops.stream().map(Loop::variable).toList();
  }

  /** Returns the outermost parallel loop, which is the one that threads share. */
  public Optional<Loop> sharedLoop() {
    return loops.stream().filter(Loop::isParallel).findFirst();
  }

  /** Returns about how many iterations it has. */
  public double size() {
    return new Scan(constraints, List.of(), variables()).count(new long[loops.size()]);
  }
}
