package org.sparsetune.layout.internal.emit;

import java.util.List;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.CType;
import org.sparsetune.layout.internal.nest.Clause;
import org.sparsetune.layout.internal.nest.Expr;
import org.sparsetune.layout.internal.nest.Kernel;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Statement;
import org.sparsetune.layout.internal.nest.Variable;

/** Writes the threads' partial results for a parallel loop, and combines them in thread order. */
record ReductionWriter(Code code, Loop loop, Addresses addresses) {
  void begin() {
    for (Clause clause : loop.clauses()) {
      Variable partial = kernel().variable(Names.own(clause.variable()));
      code.declare(partial);
      Expr start =
          switch (clause.kind()) {
            case "min", "max" -> read(kernel().variable(clause.variable()));
            case "*", "&&" -> new Expr.Literal("1", CType.INT);
            case "&" -> new Expr.Literal("-1", CType.INT);
            default -> new Expr.Literal("0", CType.INT);
          };
      assign(partial, start);
    }
  }

  void end() {
    if (loop.clauses().isEmpty()) {
      return;
    }
    code.line("#pragma omp barrier");
    code.line("#pragma omp for ordered schedule(static, 1) nowait");
    code.block(
        "for (int thread = 0; thread < omp_get_num_threads(); thread++)",
        () -> {
          code.line("#pragma omp ordered");
          code.block("", () -> loop.clauses().forEach(this::combine));
        });
  }

  private void combine(Clause clause) {
    Variable shared = kernel().variable(clause.variable());
    Expr total = read(shared);
    Expr partial = read(kernel().variable(Names.own(shared.name())));
    assign(
        shared,
        switch (clause.kind()) {
          case "min", "max" -> {
            Expr beats =
                new Expr.Apply(clause.kind().equals("min") ? "<" : ">", CType.INT, partial, total);
            yield new Expr.Apply(Expr.Apply.CHOICE, shared.type(), beats, partial, total);
          }
          default -> new Expr.Apply(clause.kind(), shared.type(), total, partial);
        });
  }

  private Kernel kernel() {
    return addresses.placement().kernel;
  }

  private static Expr read(Variable variable) {
    return new Expr.Read(Access.everyElement(variable), variable.type());
  }

  private void assign(Variable target, Expr value) {
    Node each = new Statement(loop.line(), Access.everyElement(target), value);
    code.plain(List.of(Loop.overElements(loop.line(), target, each)), kernel(), addresses::element);
  }
}
