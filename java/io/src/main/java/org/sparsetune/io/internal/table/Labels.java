package org.sparsetune.io.internal.table;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Messages;

/** What the labels in an edge list's header say about its columns. */
public final class Labels {
  /**
   * The ways to label the ends, the plainest first. Both labels may have the same further words, as
   * in "src_ip" and "dst_ip".
   */
  public enum Naming {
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
  public record Pair(Naming naming, int source, int target, boolean hasFurtherWords) {
    /** Whether the labels are as plain as "source,target" or "from,to". */
    public boolean isPlain() {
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

  private static final Pattern NODE_NUMBER =
      Pattern.compile("(node|point|vertex|grid) ?(id|number|no|label)?|n?id|no|number|label|tag");
  private static final String POSITION = "(coord(inate)?s?|pos(ition)?|loc(ation)?)";

  public final List<String> texts;

  /** Each label as lower-case words: "FromNodeId" is "from node id". */
  private final List<String> words;

  public Labels(List<String> texts) {
    this.texts = texts;
    words = texts.stream().map(Labels::words).toList();
  }

  /** pandas labels columns that have no names 0, 1, 2 and so on. */
  public static boolean isPandasHeader(List<String> cells) {
    return IntStream.range(0, cells.size()).allMatch(i -> cells.get(i).equals(String.valueOf(i)));
  }

  private static String words(String label) {
    return Messages.printable(label)
        .replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{L})(?=\\d)|(?i)(?=(node(id)?|vertex)$)", " ")
        .replaceAll("[^\\p{L}\\d]+", " ")
        .toLowerCase(Locale.ROOT)
        .replaceAll("(?<=node|vertex|source|src|target|dst|dest|from|to)id\\b", " id")
        .strip();
  }

  private boolean is(Pattern kind, int column) {
    return column < words.size() && kind.matcher(words.get(column)).matches();
  }

  public boolean isWeight(int column) {
    return is(WEIGHT, column);
  }

  public boolean isIndex(int column) {
    return is(INDEX, column);
  }

  /** Whether the label describes an edge, as "weight" and "date" do, and so names no end. */
  public boolean isAttribute(int column) {
    return isWeight(column) || isIndex(column) || is(ATTRIBUTE, column);
  }

  /** Whether the labels only count the columns, as those of pandas, R and MATLAB do by default. */
  public boolean areSerial() {
    return words.stream().allMatch(label -> label.matches("((v|var|x|col|column) )?\\d++"));
  }

  /** Whether the labels call some columns ends, weights or the like, which no dense matrix has. */
  public boolean describeEdges() {
    return !areSerial()
        && (!pairs().isEmpty() || IntStream.range(0, words.size()).anyMatch(this::isAttribute));
  }

  /** Whether the label names the column that numbers a mesh's nodes. */
  public boolean isNodeNumber(int column) {
    return isIndex(column) || is(NODE_NUMBER, column);
  }

  /**
   * Returns the columns of an axis, counted from 0: one labelled "x", "X (mm)" or "Points:0", or
   * else any with such a word, as in "initial x".
   */
  public int[] ofAxis(int axis) {
    String letter = "xyz".substring(axis, axis + 1);
    int[] plain =
        where(
            "(%2$s )?%1$s( %2$s)?( [cmuµn]?m| in| ft)?|%1$scoord|points %3$d|coord? %4$d"
                .formatted(letter, POSITION, axis, axis + 1));
    return plain.length > 0 ? plain : where("(.* )?" + letter + "( .*)?");
  }

  private int[] where(String label) {
    Pattern kind = Pattern.compile(label);
    return IntStream.range(0, words.size()).filter(column -> is(kind, column)).toArray();
  }

  /** Returns the first column that is labelled with this lower-case word, or -1. */
  public int columnOf(String word) {
    return words.indexOf(word);
  }

  /**
   * Returns the column that the user names, by its label or by its number from 1. Letter case
   * counts only where it tells labels apart.
   *
   * @param first the row to show if there is none
   */
  public int named(String name, boolean byLabel, int width, Row first)
      throws MatrixFormatException {
    boolean exact = texts.contains(name);
    int[] found =
        IntStream.range(0, byLabel ? texts.size() : 0)
            .filter(i -> exact ? texts.get(i).equals(name) : texts.get(i).equalsIgnoreCase(name))
            .toArray();
    if (found.length == 1) {
      return found[0];
    }
    if (found.length == 0 && name.matches("[1-9]\\d{0,8}") && Integer.parseInt(name) <= width) {
      return Integer.parseInt(name) - 1;
    }
    throw first.error(
        "%s '%s' in %s; give a label from the header, or a number from 1 to %d"
            .formatted(
                found.length == 0 ? "there is no column" : "several columns are labelled",
                Messages.printable(name),
                first.quoted(),
                width));
  }

  /** Whether these words of a comment are labels, unlike "edges from to". */
  public boolean isSurelyHeader() {
    List<Pair> pairs = pairs();
    return !pairs.isEmpty()
        && IntStream.range(0, Math.max(pairs.getFirst().source(), pairs.getFirst().target()))
                .filter(column -> !isAttribute(column))
                .count()
            <= 1;
  }

  /** Returns the pairs of labels, the plainest first. */
  public List<Pair> pairs() {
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
