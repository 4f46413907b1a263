package org.sparsetune.io.internal.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.entries.Shape;
import org.sparsetune.io.internal.text.Cells;
import org.sparsetune.io.internal.text.Words;

/** Numbers the vertices of an edge list in the order in which their names first come. */
public final class Vertices implements VertexNames {
  private static final Pattern THOUSANDS = Pattern.compile("(?!0.)\\d{1,3}([., ']\\d{3})*+");

  // These mark the keys of long names and of small numbers. No byte of UTF-8 is 0xFE or 0xFF.
  private static final long HASHED = 0xFFL << (Long.SIZE - Byte.SIZE);
  private static final long NUMBER = 0xFEL << (Long.SIZE - Byte.SIZE);

  private static final int NUMBER_DIGITS = 7;
  private static final int PAGE_BITS = 10;
  private static final int PAGE = 1 << PAGE_BITS;

  /** So that no file can be made whose names collide. The numbering does not depend on it. */
  private static final long SEED = System.nanoTime();

  private static final int MOST_VERTICES = 1 << 28;

  private final Source source;

  /**
   * For each small number its vertex plus 1, in pages. The cache holds this better than a hash
   * table.
   */
  private final int[] @Nullable [] byNumber =
      new int[Math.ceilDiv(Math.powExact(10, NUMBER_DIGITS), PAGE)][];

  /**
   * A hash table of the other names, with linear probing. Each slot is a key, or 0, and then its
   * vertex.
   */
  private long[] slots = new long[64];

  /** All names in UTF-8, one after the other. */
  private byte[] pool = new byte[256];

  private int[] starts = new int[16];
  private int count;
  private int slotsUsed;

  /** Whether some name could be a number that is not just digits. */
  private boolean oddNumbers;

  public Vertices(Source source) {
    this.source = source;
  }

  public int count() {
    return count;
  }

  /** The last step of SplitMix64. */
  static long mix(long bits) {
    long mixed = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }

  /**
   * Returns a small number's value, a short name's bytes, or else a hash; never 0. The name is not
   * empty, and eight bytes follow it.
   */
  public static long key(byte[] text, int from, int length) {
    int number =
        length <= NUMBER_DIGITS && (text[from] != '0' || length == 1)
            ? Words.digits(text, from, length)
            : -1;
    if (number >= 0) {
      return NUMBER | number;
    }
    long hash = SEED;
    int at = from;
    for (; at + Long.BYTES < from + length; at += Long.BYTES) {
      hash = mix(hash + Words.at(text, at));
    }
    long last = Words.at(text, at) & (-1L >>> (Byte.SIZE * (at - from - length)));
    return at == from && text[from + length - 1] != 0 ? last : mix(hash + last) | HASHED;
  }

  public static long key(String name) {
    byte[] text = padded(name);
    return name.isEmpty() ? 0 : key(text, 0, text.length - Long.BYTES);
  }

  private static byte[] padded(String name) {
    byte[] text = name.getBytes(UTF_8);
    return Arrays.copyOf(text, text.length + Long.BYTES);
  }

  private int home(long key) {
    return (int) (mix(key + SEED) >>> Integer.SIZE) & (slots.length - 2);
  }

  /**
   * Gives the vertices of those keys that need no search, and -1 for the others. No branch depends
   * on what is loaded, so the cache misses overlap.
   */
  public void lookAhead(long[] keys, int from, int length, int[] vertices) {
    for (int i = 0; i < length; i++) {
      long key = keys[from + i];
      if ((key & HASHED) == NUMBER) {
        vertices[i] = ofNumber((int) key);
      } else {
        int slot = home(key);
        long difference = (slots[slot] ^ key) | ((key & HASHED) == HASHED ? 1 : 0);
        vertices[i] = (int) (slots[slot + 1] | ((difference | -difference) >> (Long.SIZE - 1)));
      }
    }
  }

  private int ofNumber(int number) {
    int[] page = byNumber[number >>> PAGE_BITS];
    return page == null ? -1 : page[number & (PAGE - 1)] - 1;
  }

  /** Returns the name's slot, or the empty one where it belongs. */
  private int find(long key, byte[] text, int from, int length) {
    for (int slot = home(key); ; slot = (slot + 2) & (slots.length - 2)) {
      if (slots[slot] == key
          ? (key & HASHED) != HASHED || isNamed((int) slots[slot + 1], text, from, length)
          : slots[slot] == 0) {
        return slot;
      }
    }
  }

  private boolean isNamed(int vertex, byte[] text, int from, int length) {
    return Arrays.equals(pool, starts[vertex], starts[vertex + 1], text, from, from + length);
  }

  /** Returns the vertex of a name, which it adds if it is new. */
  public int number(long key, byte[] text, int from, int length) throws MatrixFormatException {
    int vertex = lookUp(key, text, from, length);
    return vertex >= 0 ? vertex : add(key, text, from, length);
  }

  private int lookUp(long key, byte[] text, int from, int length) {
    if ((key & HASHED) == NUMBER) {
      return ofNumber((int) key);
    }
    int slot = find(key, text, from, length);
    return slots[slot] == 0 ? -1 : (int) slots[slot + 1];
  }

  public int number(String name) throws MatrixFormatException {
    byte[] text = padded(name);
    int length = text.length - Long.BYTES;
    return number(key(text, 0, length), text, 0, length);
  }

  private int add(long key, byte[] text, int from, int length) throws MatrixFormatException {
    int start = starts[count];
    if (count == MOST_VERTICES || length > Shape.MOST_ROWS - start) {
      throw source.error(
          "an edge list may have up to 2^28 names, of 2 GiB in all; convert it to Matrix Market");
    }
    if (start + length > pool.length) {
      pool = Arrays.copyOf(pool, (int) Math.min(Shape.MOST_ROWS, 2L * (start + length)));
    }
    System.arraycopy(text, from, pool, start, length);
    for (int at = from; at < from + length && text[from] < 'A'; at++) {
      oddNumbers |= text[at] < '0' || text[at] > '9';
    }
    if (count + 1 == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
    }
    starts[count + 1] = start + length;
    if ((key & HASHED) == NUMBER) {
      int[] page = Objects.requireNonNullElseGet(byNumber[(int) key / PAGE], () -> new int[PAGE]);
      byNumber[(int) key / PAGE] = page;
      page[(int) key % PAGE] = count + 1;
    } else {
      int slot = find(key, text, from, length);
      slots[slot] = key;
      slots[slot + 1] = count;
      if (++slotsUsed > slots.length / 4) {
        rehash();
      }
    }
    return count++;
  }

  private void rehash() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (int i = 0; i < old.length; i += 2) {
      if (old[i] != 0) {
        int slot = home(old[i]);
        while (slots[slot] != 0) {
          slot = (slot + 2) & (slots.length - 2);
        }
        slots[slot] = old[i];
        slots[slot + 1] = old[i + 1];
      }
    }
  }

  @Override
  public String apply(int vertex) {
    Objects.checkIndex(vertex, count);
    return new String(pool, starts[vertex], starts[vertex + 1] - starts[vertex], UTF_8);
  }

  /** The name may be spelt in any way that the file could spell it. */
  @Override
  public int indexOf(String name) {
    String tidy = Cells.tidy(name);
    int vertex = exactIndexOf(tidy);
    return vertex >= 0 ? vertex : exactIndexOf(Cells.plain(tidy));
  }

  public int exactIndexOf(String name) {
    byte[] text = padded(name);
    return lookUp(key(name), text, 0, text.length - Long.BYTES);
  }

  /**
   * Makes one vertex of "1" and "1.0", as pandas, R and NumPy write a column of floats, and
   * renumbers the edges. Where some name is a fraction, such as the version 1.1, names are text.
   */
  public Vertices mergeSpellings(ListedEdges edges) throws MatrixFormatException {
    if (!oddNumbers) {
      return this;
    }
    List<String> names = IntStream.range(0, count).mapToObj(this).toList();
    UnaryOperator<String> respell =
        names.stream().allMatch(THOUSANDS.asMatchPredicate())
                && (hasThousands(edges.from, edges.size) || hasThousands(edges.to, edges.size))
            ? name -> name.replaceAll("\\D", "")
            : names.stream().anyMatch(Cells::isFraction) ? name -> name : Cells::plain;
    Vertices merged = new Vertices(source);
    int[] renumbered = new int[count];
    for (int vertex = 0; vertex < count; vertex++) {
      renumbered[vertex] = merged.number(respell.apply(names.get(vertex)));
    }
    edges.renumber(vertex -> renumbered[vertex], vertex -> renumbered[vertex]);
    return merged;
  }

  /** "3.000" is 3 in a column of floats, but 3000 in one that also holds "12". */
  private boolean hasThousands(int[] ends, int size) {
    IntPredicate isShort = vertex -> starts[vertex + 1] - starts[vertex] <= 3;
    return Arrays.stream(ends, 0, size).anyMatch(isShort)
        && !Arrays.stream(ends, 0, size).allMatch(isShort);
  }

  /** Makes "left 1" and "right 1" of the name 1 in the two columns of a bipartite graph. */
  public Vertices splitSides(ListedEdges edges) throws MatrixFormatException {
    Vertices split = new Vertices(source);
    int[] left = new int[count];
    int[] right = new int[count];
    Arrays.fill(left, -1);
    Arrays.fill(right, -1);
    for (int k = 0; k < edges.size; k++) {
      if (left[edges.from[k]] < 0) {
        left[edges.from[k]] = split.number("left " + apply(edges.from[k]));
      }
      if (right[edges.to[k]] < 0) {
        right[edges.to[k]] = split.number("right " + apply(edges.to[k]));
      }
    }
    edges.renumber(vertex -> left[vertex], vertex -> right[vertex]);
    return split;
  }
}
