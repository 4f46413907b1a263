package org.sparsetune.io.internal.table;

import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Messages;

/** What an edge list says about the direction of its edges. */
public final class Direction {
  /** As SNAP and KONECT write it. */
  private static final Pattern UNDIRECTED = Pattern.compile("(?i)[#%]\\s*+(undirected|sym)\\b");

  private static final Pattern DIRECTED = Pattern.compile("(?i)[#%]\\s*+(directed|asym)\\b");
  private static final Pattern BIPARTITE = Pattern.compile("(?i)%\\s*+bip\\b");

  /** Whether each of the two columns numbers its own side of the graph. */
  public final boolean bipartite;

  /** The edges that Gephi's column Type calls undirected. */
  public final BitSet bothWays = new BitSet();

  private final String undirectedComment;
  private final String directedComment;
  private final int typeColumn;
  private int edges;
  private boolean typedDirected;
  private boolean typedUndirected;
  private @Nullable Row otherType;

  public Direction(List<String> comments, Labels labels) {
    String twoSided = find(BIPARTITE, comments);
    bipartite = !twoSided.isEmpty();
    undirectedComment = bipartite ? twoSided : find(UNDIRECTED, comments);
    directedComment = find(DIRECTED, comments);
    typeColumn = labels.columnOf("type");
  }

  private static String find(Pattern start, List<String> comments) {
    return comments.stream().filter(line -> start.matcher(line).lookingAt()).findFirst().orElse("");
  }

  /** Takes note of the next edge. */
  public void add(Row row) throws MatrixFormatException {
    String type = typeColumn < 0 ? "" : row.cell(typeColumn);
    boolean undirected = type.equalsIgnoreCase("undirected") || type.equalsIgnoreCase("mutual");
    bothWays.set(edges++, undirected);
    typedDirected |= type.equalsIgnoreCase("directed");
    if (!undirected && !type.isEmpty() && !type.equalsIgnoreCase("directed")) {
      otherType = row;
    }
    typedUndirected |= type.equalsIgnoreCase("undirected");
    if (typedUndirected && otherType != null) {
      throw otherType.error(
          "the column Type gives directions, but '%s' is neither Directed nor Undirected"
              .formatted(Messages.printable(otherType.cell(typeColumn))));
    }
  }

  public boolean isGivenByRow() {
    return typeColumn >= 0;
  }

  public boolean isDeclaredInComment() {
    return !undirectedComment.isEmpty() || !directedComment.isEmpty();
  }

  public boolean isUndirected() {
    return !undirectedComment.isEmpty() || (isGivenByRow() && bothWays.cardinality() == edges);
  }

  public String reason() {
    if (undirectedComment.isEmpty() && (typedDirected || !bothWays.isEmpty())) {
      return isUndirected() || bothWays.isEmpty()
          ? "the column Type says so"
          : "the column Type marks only some edges as undirected, and those go both ways";
    }
    String comment = undirectedComment.isEmpty() ? directedComment : undirectedComment;
    return comment.isEmpty()
        ? "the file does not declare a direction"
        : "the file says '" + Messages.printable(comment) + "'";
  }
}
