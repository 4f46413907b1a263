package org.sparsetune.layout.internal.source;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.sparsetune.layout.LoopException;
import org.sparsetune.layout.internal.grammar.CLexer;
import org.sparsetune.layout.internal.grammar.CParser;

/** Cuts text into tokens, and tells the names of types from other names, as C's grammar needs. */
final class Tokens {
  private static final Set<String> BEFORE_DECLARATIONS = Set.of(";", "{", "}", "(", ",");

  private Tokens() {}

  static List<Token> of(Preprocessor.Output source) {
    List<Token> tokens =
        new ArrayList<>(new CLexer(CharStreams.fromString(source.text())).getAllTokens());
    Set<String> types = new HashSet<>(Types.STANDARD.keySet());
    types.addAll(source.systemTypes());
    int nesting = 0;
    int typedefAt = -1;
    for (int k = 0; k < tokens.size(); k++) {
      CommonToken token = (CommonToken) tokens.get(k);
      token.setLine(source.lines().get(token.getLine() - 1));
      token.setTokenIndex(k);
      if (token.getType() == CLexer.ID && isType(tokens, k, types)) {
        token.setType(CParser.TYPE_NAME);
      }
      String text = token.getText();
      nesting += text.matches("[\\[{]") ? 1 : text.matches("[]}]") ? -1 : 0;
      if (token.getType() == CLexer.OPEN_COMMENT) {
        throw new LoopException(token.getLine(), "the comment never ends");
      } else if (text.equals("typedef")) {
        typedefAt = nesting;
      } else if (typedefAt == nesting && text.equals(";")) {
        typedefAt = -1;
      } else if (typedefAt == nesting
          && token.getType() == CLexer.ID
          && endsDeclarator(tokens, k)) {
        types.add(text);
      }
    }
    return tokens;
  }

  private static boolean endsDeclarator(List<Token> tokens, int k) {
    String next =
        tokens.subList(k + 1, Math.min(k + 3, tokens.size())).stream()
            .map(Token::getText)
            .collect(joining());
    return next.matches("([;,\\[]|\\)[(\\[]|__attribute__).*");
  }

  /** A name that starts a declaration is a type even if a system header declared it. */
  private static boolean isType(List<Token> tokens, int k, Set<String> types) {
    int before = k == 0 ? CLexer.QUALIFIER : tokens.get(k - 1).getType();
    if (before == CLexer.TYPE_WORD || before == CParser.TYPE_NAME) {
      types.remove(tokens.get(k).getText());
      return false;
    }
    int after = k + 1 < tokens.size() ? tokens.get(k + 1).getType() : Token.EOF;
    boolean starts =
        List.of(CLexer.QUALIFIER, CLexer.SCOP, CLexer.ENDSCOP, CLexer.PRAGMA).contains(before)
            || BEFORE_DECLARATIONS.contains(tokens.get(k - 1).getText());
    return types.contains(tokens.get(k).getText())
        || (starts && (after == CLexer.ID || after == CLexer.TYPE_WORD));
  }
}
