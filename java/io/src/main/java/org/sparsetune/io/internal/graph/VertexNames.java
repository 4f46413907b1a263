package org.sparsetune.io.internal.graph;

import java.util.Objects;
import java.util.function.IntFunction;
import org.sparsetune.io.internal.text.Cells;

/** Leads from a vertex's index to its name, and back. */
public interface VertexNames extends IntFunction<String> {
  /** Returns -1 if no vertex has this name. */
  int indexOf(String name);

  /** Names that count from {@code first}. */
  record Numbered(int first, int count) implements VertexNames {
    @Override
    public String apply(int vertex) {
      return String.valueOf(Objects.checkIndex(vertex, count) + first);
    }

    @Override
    public int indexOf(String name) {
      String plain = Cells.plain(name.strip());
      long index = plain.matches("0|[1-9]\\d{0,9}") ? Long.parseLong(plain) - first : -1;
      return index < count ? (int) index : -1;
    }
  }
}
