package org.sparsetune.layout.internal.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.misc.Interval;
import org.sparsetune.layout.internal.grammar.CParser.DeclaratorContext;
import org.sparsetune.layout.internal.grammar.CParser.ExpressionContext;
import org.sparsetune.layout.internal.grammar.CParser.InitDeclaratorContext;
import org.sparsetune.layout.internal.grammar.CParser.InitializerContext;
import org.sparsetune.layout.internal.grammar.CParser.NameContext;
import org.sparsetune.layout.internal.grammar.CParser.SpecifiersContext;

/** One declaration of a name, with the places that use it. */
final class Symbol {
  final String name;

  /** An init-declarator, a function's parameter or definition, an enum or an enumerator. */
  final ParserRuleContext declaration;

  /** The tokens within which the name means this. */
  final Interval scope;

  final List<NameContext> mentions = new ArrayList<>();

  /** The expressions that assign to it as a whole, or take its address. */
  final List<ExpressionContext> writes = new ArrayList<>();

  Symbol(String name, ParserRuleContext declaration, Interval scope) {
    this.name = name;
    this.declaration = declaration;
    this.scope = scope;
  }

  Optional<SpecifiersContext> specifiers() {
    ParserRuleContext holder =
        declaration instanceof InitDeclaratorContext ? declaration.getParent() : declaration;
    return Optional.ofNullable(holder.getRuleContext(SpecifiersContext.class, 0));
  }

  Optional<DeclaratorContext> declarator() {
    return Optional.ofNullable(declaration.getRuleContext(DeclaratorContext.class, 0));
  }

  Optional<InitializerContext> initializer() {
    return Optional.ofNullable(declaration.getRuleContext(InitializerContext.class, 0));
  }

  /** Returns whether it is declared with a word such as {@code const} or {@code param}. */
  boolean has(String word) {
    return specifiers().stream()
        .flatMap(each -> each.children.stream())
        .anyMatch(each -> each.getText().equals(word));
  }

  boolean isGlobal() {
    return scope.b == Integer.MAX_VALUE;
  }

  /** Returns whether it is made anew on each call of its function. */
  boolean isAutomatic() {
    return !isGlobal() && !has("static") && !has("extern");
  }

  boolean isWrittenIn(Interval tokens) {
    return writes.stream().anyMatch(write -> tokens.properlyContains(write.getSourceInterval()));
  }
}
