package org.sparsetune.layout.internal.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.InputMismatchException;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.antlr.v4.runtime.tree.ParseTree;
import org.sparsetune.layout.LoopException;
import org.sparsetune.layout.internal.grammar.CLexer;
import org.sparsetune.layout.internal.grammar.CParser;
import org.sparsetune.layout.internal.grammar.CParser.BlockContext;
import org.sparsetune.layout.internal.grammar.CParser.ExpressionContext;
import org.sparsetune.layout.internal.grammar.CParser.GroupContext;
import org.sparsetune.layout.internal.grammar.CParser.ItemContext;

/**
 * A parsed file, and the part of it to lay out. A function that does not parse is passed over,
 * unless that part is within it.
 */
final class SyntaxTree {
  private static final int LONGEST_QUOTE = 60;

  final List<ItemContext> items = new ArrayList<>();

  /** The names in the text that was passed over, which may have done anything with them. */
  final Set<String> namesPassedOver = new HashSet<>();

  private final List<Token> tokens;
  private final List<Token> marks;
  private final Optional<LoopException> failure;

  SyntaxTree(Preprocessor.Output source) {
    tokens = Tokens.of(source);
    marks =
        tokens.stream()
            .filter(token -> token.getType() == CLexer.SCOP || token.getType() == CLexer.ENDSCOP)
            .toList();
    CommonTokenStream stream = new CommonTokenStream(new ListTokenSource(tokens));
    stream.fill();
    CParser parser = new CParser(stream);
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    Optional<LoopException> first = source.failure();
    while (stream.LA(1) != Token.EOF) {
      int start = stream.index();
      try {
        items.add(parser.item());
      } catch (ParseCancellationException | StackOverflowError e) {
        int end = endOfItem(start);
        boolean matters =
            marks.isEmpty()
                || (start <= marks.getLast().getTokenIndex()
                    && end > marks.getFirst().getTokenIndex());
        if (matters && first.isEmpty()) {
          first =
              Optional.of(
                  e.getCause() instanceof RecognitionException error
                      ? explain(error, parser)
                      : new LoopException(
                          tokens.get(start).getLine(), "the code is nested too deeply"));
        }
        tokens.subList(start, end).forEach(token -> namesPassedOver.add(token.getText()));
        parser.reset();
        stream.seek(end);
      }
    }
    failure = first;
  }

  private int endOfItem(int start) {
    int depth = 0;
    for (int k = start; k < tokens.size(); k++) {
      String text = tokens.get(k).getText();
      depth += text.equals("{") ? 1 : text.equals("}") ? -1 : 0;
      if (depth <= 0 && (text.equals("}") || text.equals(";"))) {
        return k + 1;
      }
    }
    return tokens.size();
  }

  private LoopException explain(RecognitionException error, CParser parser) {
    Token found = error.getOffendingToken();
    Token before = tokens.get(Math.max(0, found.getTokenIndex() - 1));
    boolean ends = found.getType() == Token.EOF;
    String what = ends ? "the program ends" : "found '" + shortened(found.getText()) + "'";
    for (String wanted : List.of("';'", "']'", "')'", "'}'")) {
      // What is missing at the end of a statement belongs to the line before.
      if (error instanceof InputMismatchException
          && error.getExpectedTokens().contains(parser.getTokenType(wanted))
          && (ends || error.getExpectedTokens().size() == 1)) {
        return new LoopException(before.getLine(), "expected " + wanted + ", but " + what);
      }
    }
    return new LoopException(
        ends ? before.getLine() : found.getLine(),
        ends
            ? "the program ends within a statement; a ';' or a '}' may be missing"
            : "unexpected '"
                + shortened(found.getText())
                + "' after '"
                + shortened(before.getText())
                + "'");
  }

  /** Returns whether {@code #pragma scop} marks a part. If not, the whole file is the program. */
  boolean hasMarks() {
    return !marks.isEmpty();
  }

  /** Returns the items to lay out, or throws what went wrong on the way to them. */
  List<ItemContext> region() {
    if (failure.isPresent()) {
      throw failure.get();
    }
    if (marks.isEmpty()) {
      return items;
    }
    if (marks.size() > 2) {
      throw new LoopException(
          marks.get(2).getLine(),
          "a second #pragma scop is not supported; mark one region at a time");
    }
    for (ItemContext mark :
        items.stream().flatMap(item -> within(item, ItemContext.class).stream()).toList()) {
      if (mark.SCOP() != null) {
        List<ItemContext> siblings =
            mark.getParent() instanceof BlockContext block ? block.item() : items;
        for (int first = siblings.indexOf(mark) + 1, end = first; end < siblings.size(); end++) {
          if (siblings.get(end).ENDSCOP() != null) {
            return siblings.subList(first, end);
          }
        }
      }
    }
    throw new LoopException(
        marks.getFirst().getLine(),
        "#pragma scop needs a #pragma endscop after it, in the same block");
  }

  /** Returns the parts of one kind in a tree, in the order of the text. */
  static <T> List<T> within(ParseTree tree, Class<T> kind) {
    List<T> found = new ArrayList<>();
    Deque<ParseTree> left = new ArrayDeque<>(List.of(tree));
    while (!left.isEmpty()) {
      ParseTree next = left.pop();
      if (kind.isInstance(next)) {
        found.add(kind.cast(next));
      }
      for (int k = next.getChildCount() - 1; k >= 0; k--) {
        left.push(next.getChild(k));
      }
    }
    return found;
  }

  /** Returns the nearest part of one kind around another. */
  static <T> Optional<T> around(ParserRuleContext part, Class<T> kind) {
    return Stream.iterate(part.getParent(), Objects::nonNull, ParserRuleContext::getParent)
        .filter(kind::isInstance)
        .map(kind::cast)
        .findFirst();
  }

  static ExpressionContext withoutParentheses(ExpressionContext expression) {
    ExpressionContext inner = expression;
    while (inner instanceof GroupContext group && group.expressions().expression().size() == 1) {
      inner = group.expressions().expression(0);
    }
    return inner;
  }

  /** Returns a part's text, for a message. */
  static String quote(ParserRuleContext part) {
    Interval characters = Interval.of(part.start.getStartIndex(), part.stop.getStopIndex());
    return shortened(part.start.getInputStream().getText(characters).replaceAll("\\s+", " "));
  }

  private static String shortened(String text) {
    return (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text)
        .replaceAll("\\p{C}", "?");
  }

  static LoopException error(ParserRuleContext part, String cause) {
    return new LoopException(part.start.getLine(), cause);
  }

  static LoopException unsupported(ParserRuleContext part, String what) {
    return unsupported(part, what, "");
  }

  static LoopException unsupported(ParserRuleContext part, String what, String rewrite) {
    return error(part, what + " is not supported: " + quote(part) + rewrite);
  }
}
