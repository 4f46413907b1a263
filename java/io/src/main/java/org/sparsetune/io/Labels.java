package org.sparsetune.io;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What the labels in an edge list's header say about its columns. */
final class Labels {
  /**
   * The ways to label the ends, the plainest first. Both labels may have the same further words, as
   * in "src_ip" and "dst_ip".
   */
  enum Naming {
    SOURCE_TARGET(
        "source|src|origin|caller|sender|follower|citing|start(?= node| vertex| id)",
        "target|tgt|dst|dest|destination|sink|callee|receiver|recipient|followee|followed|cited"
            + "|end(?= node| vertex| id)"),
    FROM_TO("from|source|src|origin", "to|target|dst|dest|destination"),
    SUBJECT_OBJECT("subject", "object"),
    NUMBERED(THING + "(1|a)", THING + "(2|b)"),
    ROW_COLUMN("rows?|i|r", "col(umn)?s?|j|c"),
    TAIL_HEAD("tail", "head"),
    START_END("start|from|source|origin", "end|to|target|destination");

    private final Pattern source;
    private final Pattern target;

    Naming(String source, String target) {
      this.source = Pattern.compile("\\b(" + source + ")\\b");
      this.target = Pattern.compile("\\b(" + target + ")\\b");
    }
  }

  /** Two columns, counted from 0, whose labels belong together. */
  record Pair(Naming naming, int source, int target, boolean hasFurtherWords) {
    /** Whether the labels are as plain as "source,target" or "from,to". */
    boolean isPlain() {
      return (naming == Naming.SOURCE_TARGET || naming == Naming.FROM_TO) && !hasFurtherWords;
    }
  }

  private static final String THING =
      "(?<=^(?:node|vertex|v|id|user|person|author|protein|gene|item|name|word|entity|column) )";
  private static final Pattern WEIGHT =
      Pattern.compile(
          "w|(.* )?(weight|score|cost|length|distance|value|count|capacity|strength|rating)s?( .*)?");
  private static final Pattern INDEX = Pattern.compile("|index|idx|unnamed \\d+|row|(edge|row) id");
  private static final Pattern ATTRIBUTE =
      Pattern.compile(
          "id|key|no|valid|(.* )?(label|type|rel|relation|relationship|predicate|interaction|port"
              + "|time|timestamp|date|datetime|year|month|day)");

  final List<String> texts;

  /** Each label as lower-case words: "FromNodeId" is "from node id". */
  private final List<String> words;

  Labels(List<String> texts) {
    this.texts = texts;
    words = texts.stream().map(Labels::words).toList();
  }

  private static String words(String label) {
    return Fields.printable(label)
        .replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{L})(?=\\d)|(?i)(?=(node(id)?|vertex)$)", " ")
        .replaceAll("[^\\p{L}\\d]+", " ")
        .toLowerCase(Locale.ROOT)
        .replaceAll("(?<=node|vertex|source|src|target|dst|dest|from|to)id\\b", " id")
        .strip();
  }

  private boolean is(Pattern kind, int column) {
    return column < words.size() && kind.matcher(words.get(column)).matches();
  }

  boolean isWeight(int column) {
    return is(WEIGHT, column);
  }

  boolean isIndex(int column) {
    return is(INDEX, column);
  }

  /** Whether the label describes an edge, as "weight" and "date" do, and so names no end. */
  boolean isAttribute(int column) {
    return isWeight(column) || isIndex(column) || is(ATTRIBUTE, column);
  }

  /** Returns the first column that is labelled with this lower-case word, or -1. */
  int columnOf(String word) {
    return words.indexOf(word);
  }

  /** Returns the columns with this label. Letter case counts only where it tells them apart. */
  int[] find(String label) {
    boolean exact = texts.contains(label);
    return IntStream.range(0, texts.size())
        .filter(i -> exact ? texts.get(i).equals(label) : texts.get(i).equalsIgnoreCase(label))
        .toArray();
  }

  /** Whether these words of a comment are labels, unlike "edges from to". */
  boolean isSurelyHeader() {
    List<Pair> pairs = pairs();
    return !pairs.isEmpty()
        && IntStream.range(0, Math.max(pairs.getFirst().source(), pairs.getFirst().target()))
                .filter(column -> !isAttribute(column))
                .count()
            <= 1;
  }

  /** Returns the pairs of labels, the plainest first. */
  List<Pair> pairs() {
    List<Pair> pairs = new ArrayList<>();
    for (Naming naming : Naming.values()) {
      Map<String, Integer> targets = columnsByFurtherWords(naming.target);
      columnsByFurtherWords(naming.source)
          .forEach(
              (further, source) -> {
                int target = targets.getOrDefault(further, source);
                if (target != source) {
                  pairs.add(new Pair(naming, source, target, !further.isEmpty()));
                }
              });
    }
    pairs.sort(
        Comparator.comparing((Pair pair) -> !pair.isPlain())
            .thenComparing(Pair::naming)
            .thenComparing(Pair::hasFurtherWords)
            .thenComparingInt(Pair::source));
    return pairs;
  }

  private Map<String, Integer> columnsByFurtherWords(Pattern end) {
    Map<String, Integer> columns = new HashMap<>();
    for (int column = 0; column < words.size(); column++) {
      String rest = end.matcher(words.get(column)).replaceFirst("");
      String further = rest.replaceAll("\\b(node|vertex|id)\\b", "").strip();
      if (!rest.equals(words.get(column)) && !ATTRIBUTE.matcher(further).matches()) {
        columns.putIfAbsent(further, column);
      }
    }
    return columns;
  }
}
