package org.sparsetune.layout.internal.emit;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Branch;
import org.sparsetune.layout.internal.nest.Break;
import org.sparsetune.layout.internal.nest.CType;
import org.sparsetune.layout.internal.nest.Expr;
import org.sparsetune.layout.internal.nest.Kernel;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Scope;
import org.sparsetune.layout.internal.nest.Statement;
import org.sparsetune.layout.internal.nest.Variable;

/** Lines of C. */
final class Code {
  private final StringBuilder text = new StringBuilder();
  private int depth;

  static String of(Affine value) {
    return value.text(Names::inC);
  }

  static String of(Expr expression, Function<Access, String> element) {
    return switch (expression) {
      case Expr.Literal literal -> literal.text();
      case Expr.Index(Affine value, CType type) ->
          type == CType.INT
                  && value.isConstant()
                  && value.constant() >= 0
                  && value.constant() <= type.greatest()
              ? of(value)
              : "(" + type + ")(" + of(value) + ")";
      case Expr.Read read -> element.apply(read.access());
      case Expr.Apply(String operator, List<Expr> operands, CType _) -> {
        List<String> parts = new ArrayList<>();
        for (Expr operand : operands) {
          parts.add(of(operand, element));
        }
        if (Character.isLetter(operator.charAt(0))) {
          yield operator + "(" + String.join(", ", parts) + ")";
        }
        yield switch (parts.size()) {
          case 1 -> "(" + operator + parts.getFirst() + ")";
          case 2 -> "(" + parts.get(0) + " " + operator + " " + parts.get(1) + ")";
          default -> "(" + parts.get(0) + " ? " + parts.get(1) + " : " + parts.get(2) + ")";
        };
      }
    };
  }

  /** Returns an element of a variable on the stack. */
  static String local(Access access) {
    return Names.inC(access.array())
        + access.subscripts().stream().map(each -> "[" + of(each) + "]").collect(joining());
  }

  static String header(String variable, String first, String end, long step) {
    return "for (int64_t %1$s = %2$s; %1$s < %3$s; %1$s%4$s)"
        .formatted(variable, first, end, step == 1 ? "++" : " += " + step);
  }

  static String header(Loop loop) {
    String variable = Names.inC(loop.variable());
    if (loop.role() == Loop.Role.ENDLESS) {
      return "for (int64_t %1$s = 0;; %1$s++)".formatted(variable);
    }
    return loop.descending()
        ? "for (int64_t %1$s = %2$s; %1$s >= %3$s; %1$s--)"
            .formatted(variable, of(loop.last()), of(loop.first()))
        : header(variable, of(loop.first()), of(loop.end()), 1);
  }

  void line(String line) {
    text.append(line.startsWith("#") || line.isEmpty() ? "" : "  ".repeat(depth))
        .append(line)
        .append('\n');
  }

  void block(String header, Runnable body) {
    line((header + " {").strip());
    depth++;
    body.run();
    depth--;
    line("}");
  }

  /** Declares a variable on the stack. */
  void declare(Variable variable) {
    String extents = variable.shape().stream().map(extent -> "[" + extent + "]").collect(joining());
    line(
        variable.type()
            + " "
            + Names.inC(variable.name())
            + extents
            + (extents.isEmpty() ? " = 0;" : ";"));
  }

  /** Writes an {@code if}, given the C for its condition. */
  void branch(String condition, Branch branch, Consumer<List<Node>> body) {
    if (branch.then().isEmpty()) {
      block("if (!" + condition + ")", () -> body.accept(branch.otherwise()));
      return;
    }
    block("if (" + condition + ")", () -> body.accept(branch.then()));
    if (!branch.otherwise().isEmpty()) {
      block("else", () -> body.accept(branch.otherwise()));
    }
  }

  /** Writes one node, and leaves the nodes within it to {@code body}. */
  void node(Node node, Kernel kernel, Function<Access, String> element, Consumer<List<Node>> body) {
    switch (node) {
      case Statement statement ->
          line(element.apply(statement.target()) + " = " + of(statement.value(), element) + ";");
      case Loop loop -> block(header(loop), () -> body.accept(loop.body()));
      case Branch branch -> branch(of(branch.condition(), element), branch, body);
      case Break _ -> line("break;");
      case Scope scope ->
          block(
              "",
              () -> {
                scope.names().forEach(name -> declare(kernel.variable(name)));
                body.accept(scope.body());
              });
    }
  }

  /** Writes nodes as they stand. */
  void plain(List<? extends Node> nodes, Kernel kernel, Function<Access, String> element) {
    nodes.forEach(node -> node(node, kernel, element, body -> plain(body, kernel, element)));
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
