package org.sparsetune.layout.internal.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.sparsetune.layout.internal.grammar.CParser.PragmaStatementContext;
import org.sparsetune.layout.internal.nest.Clause;

/** An OpenMP directive. Other pragmas say nothing about the result, and are passed over. */
record Pragma(List<String> words, List<Clause> clauses) {
  static final Pragma NONE = new Pragma(List.of(), List.of());

  private static final Pattern WORD =
      Pattern.compile("(\\w++) *+(?:\\(((?:[^()]++|\\([^()]*+\\))*+)\\)?)?");

  /** These leave the result that of the loops run in order. */
  private static final Set<String> HARMLESS =
      Set.of(
          """
          parallel for simd single master barrier flush nowait schedule collapse num_threads proc_bind if
          default shared firstprivate aligned safelen simdlen order"""
              .split("\\s"));

  static Pragma of(PragmaStatementContext statement) {
    String text =
        statement.PRAGMA().getText().replaceAll("\\\\\n|//.*|/\\*.*?\\*/|\\[[^]]*+]", " ");
    List<MatchResult> parts = WORD.matcher(text).results().toList();
    if (parts.size() < 2 || !parts.get(1).group(1).equals("omp")) {
      return NONE;
    }
    List<String> words = new ArrayList<>();
    List<Clause> clauses = new ArrayList<>();
    for (MatchResult part : parts.subList(2, parts.size())) {
      String word = part.group(1);
      String list = Objects.requireNonNullElse(part.group(2), "").replace(" ", "");
      int colon = list.indexOf(':');
      String kind =
          word.equals("reduction") && colon > 0 ? list.substring(0, colon).replace('-', '+') : word;
      if (Clause.REDUCTIONS.contains(kind)
          || (colon < 0 && List.of(Clause.PRIVATE, Clause.LAST_PRIVATE).contains(kind))) {
        Stream.of(list.substring(colon + 1).split(","))
            .forEach(name -> clauses.add(new Clause(kind, name)));
      } else if (HARMLESS.contains(word)) {
        words.add(word);
      } else {
        throw SyntaxTree.error(statement, "OpenMP's " + part.group().strip() + " is not supported");
      }
    }
    return new Pragma(words, clauses);
  }

  /** Returns this with the clauses of a parallel region around it. */
  Pragma within(Pragma region) {
    return new Pragma(words, Stream.concat(clauses.stream(), region.clauses.stream()).toList());
  }

  boolean sharesLoop() {
    return words.contains("for");
  }
}
