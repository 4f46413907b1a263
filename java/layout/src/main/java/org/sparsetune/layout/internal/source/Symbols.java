package org.sparsetune.layout.internal.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.sparsetune.layout.internal.grammar.CParser.AssignmentContext;
import org.sparsetune.layout.internal.grammar.CParser.BlockContext;
import org.sparsetune.layout.internal.grammar.CParser.CallContext;
import org.sparsetune.layout.internal.grammar.CParser.DeclarationContext;
import org.sparsetune.layout.internal.grammar.CParser.DeclaratorContext;
import org.sparsetune.layout.internal.grammar.CParser.EnumerationContext;
import org.sparsetune.layout.internal.grammar.CParser.EnumeratorContext;
import org.sparsetune.layout.internal.grammar.CParser.ExpressionContext;
import org.sparsetune.layout.internal.grammar.CParser.ExpressionsContext;
import org.sparsetune.layout.internal.grammar.CParser.ForStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.GroupContext;
import org.sparsetune.layout.internal.grammar.CParser.InitDeclaratorContext;
import org.sparsetune.layout.internal.grammar.CParser.ItemContext;
import org.sparsetune.layout.internal.grammar.CParser.NameContext;
import org.sparsetune.layout.internal.grammar.CParser.ParameterContext;
import org.sparsetune.layout.internal.grammar.CParser.ParametersContext;
import org.sparsetune.layout.internal.grammar.CParser.PostfixContext;
import org.sparsetune.layout.internal.grammar.CParser.PrefixContext;

/** The declarations of a whole file, and what each name refers to. */
final class Symbols {
  private final Map<String, List<Symbol>> byName = new HashMap<>();

  Symbols(SyntaxTree tree) {
    for (ItemContext item : tree.items) {
      SyntaxTree.within(item, ParserRuleContext.class).forEach(this::declare);
    }
    for (ItemContext item : tree.items) {
      SyntaxTree.within(item, NameContext.class).forEach(this::use);
    }
  }

  private void declare(ParserRuleContext part) {
    if (part instanceof EnumeratorContext constant) {
      add(constant.ID(), part, scopeOf(part));
    } else if (part instanceof EnumerationContext type && type.enumerators() != null) {
      add(tagOf(type), part, Interval.of(part.start.getTokenIndex(), scopeOf(part)));
    } else if (part instanceof DeclaratorContext declarator
        && part.getParent() instanceof ParameterContext parameter) {
      // Only the parameters of a definition outlast their list.
      ParserRuleContext list = parameter.getParent();
      ParserRuleContext function = list.getParent().getParent();
      add(
          declarator.ID(),
          parameter,
          (function instanceof DeclarationContext ? function : list).stop.getTokenIndex());
    } else if (part instanceof DeclaratorContext declarator) {
      add(declarator.ID(), part.getParent(), scopeOf(part));
    }
  }

  private static int scopeOf(ParserRuleContext part) {
    for (ParserRuleContext each = part; each != null; each = each.getParent()) {
      if (each instanceof BlockContext || each instanceof ForStatementContext) {
        return each.stop.getTokenIndex();
      }
    }
    return Integer.MAX_VALUE;
  }

  private void add(TerminalNode name, ParserRuleContext declaration, int lastToken) {
    add(name.getText(), declaration, Interval.of(name.getSymbol().getTokenIndex(), lastToken));
  }

  private void add(String name, ParserRuleContext declaration, Interval scope) {
    byName.computeIfAbsent(name, _ -> new ArrayList<>()).add(new Symbol(name, declaration, scope));
  }

  /** Tags have their own names, which no variable's can equal. */
  private static String tagOf(EnumerationContext type) {
    return "enum " + type.getChild(1).getText();
  }

  /** Returns the enum that a mere tag means. */
  Optional<EnumerationContext> definitionOf(EnumerationContext mention) {
    return find(tagOf(mention), mention).map(tag -> (EnumerationContext) tag.declaration);
  }

  private void use(NameContext name) {
    Optional<Symbol> symbol = find(name.getText(), name);
    if (symbol.isEmpty()) {
      return;
    }
    symbol.get().mentions.add(name);
    ParserRuleContext user = name.getParent();
    while (user instanceof ExpressionsContext && user.getParent() instanceof GroupContext group) {
      user = group.getParent();
    }
    boolean writes =
        switch (user) {
          case AssignmentContext assignment ->
              name.start.getTokenIndex() < assignment.op.getTokenIndex();
          case PrefixContext prefix -> List.of("++", "--", "&").contains(prefix.op.getText());
          default -> user instanceof PostfixContext;
        };
    if (writes) {
      symbol.get().writes.add((ExpressionContext) user);
    }
  }

  /** Returns what a name means at some place. */
  Optional<Symbol> find(String name, ParserRuleContext place) {
    int at = place.start.getTokenIndex();
    return named(name).reversed().stream()
        .filter(each -> each.scope.a <= at && at <= each.scope.b)
        .findFirst();
  }

  Symbol declaredBy(InitDeclaratorContext declaration) {
    return named(declaration.declarator().ID().getText()).stream()
        .filter(symbol -> symbol.declaration.equals(declaration))
        .findFirst()
        .orElseThrow();
  }

  List<Symbol> named(String name) {
    return byName.getOrDefault(name, List.of());
  }

  /** Returns the definition of a function, if the file has it. */
  Optional<DeclarationContext> function(String name) {
    return named(name).stream()
        .map(symbol -> symbol.declaration)
        .filter(DeclarationContext.class::isInstance)
        .map(DeclarationContext.class::cast)
        .findFirst();
  }

  /** Returns what each use of a function passes for a parameter; nothing where that is unclear. */
  List<Optional<ExpressionContext>> argumentsFor(ParameterContext parameter) {
    ParametersContext list = (ParametersContext) parameter.getParent();
    int position = list.parameter().indexOf(parameter);
    return named(list.getParent().getChild(TerminalNode.class, 0).getText()).stream()
        .flatMap(function -> function.mentions.stream())
        .map(
            mention ->
                mention.getParent() instanceof CallContext call && position < call.argument().size()
                    ? Optional.ofNullable(call.argument(position).expression())
                    : Optional.<ExpressionContext>empty())
        .toList();
  }
}
