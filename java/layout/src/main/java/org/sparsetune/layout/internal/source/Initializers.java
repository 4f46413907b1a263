package org.sparsetune.layout.internal.source;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.sparsetune.layout.internal.grammar.CParser.InitializerContext;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.CType;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Statement;
import org.sparsetune.layout.internal.nest.Variable;

/** Turns the initial value of a scalar or an array into assignments. */
final class Initializers {
  private Initializers() {}

  static List<Statement> of(
      InitializerContext initializer, Variable variable, Expressions expressions) {
    List<Statement> statements = new ArrayList<>();
    add(initializer, List.of(), variable, expressions, statements);
    return statements;
  }

  private static void add(
      InitializerContext initializer,
      List<Affine> index,
      Variable variable,
      Expressions expressions,
      List<Statement> statements) {
    int rank = variable.extents().size();
    if (!initializer.designator().isEmpty()) {
      throw SyntaxTree.unsupported(initializer, "a designated initial value");
    }
    if (initializer.expression() != null) {
      if (index.size() < rank && !initializer.getParent().getText().matches("\\{0(\\.0?)?}")) {
        throw SyntaxTree.unsupported(
            initializer, "an initial value without braces around each row");
      }
      if (index.size() == rank) {
        Access element = new Access(variable.name(), index, Names.asWritten(variable.name()));
        statements.add(
            new Statement(
                initializer.start.getLine(), element, expressions.of(initializer.expression())));
      }
      return;
    }
    if (index.size() == rank) {
      throw SyntaxTree.unsupported(initializer, "braces around a single value");
    }
    for (int k = 0; k < initializer.initializer().size(); k++) {
      List<Affine> longer = Stream.concat(index.stream(), Stream.of(Affine.of(k))).toList();
      add(initializer.initializer(k), longer, variable, expressions, statements);
    }
  }

  /** The elements that an initial value leaves out are zero. */
  static List<Node> padded(List<Statement> given, Variable variable, int line) {
    List<Node> nodes = new ArrayList<>(given);
    if (given.size() < variable.elements()) {
      Statement zero =
          new Statement(line, Access.everyElement(variable), Arithmetic.constant(0, CType.INT));
      nodes.addFirst(Loop.overElements(line, variable, zero));
    }
    return nodes;
  }
}
