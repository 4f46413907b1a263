package org.sparsetune.io.internal.entries;

import java.util.Optional;
import org.sparsetune.Hardware;
import org.sparsetune.io.internal.bytes.Source;

/**
 * What a file declares before its entries.
 *
 * @param entries how many are stored, before any are mirrored
 */
public record Shape(int rows, int cols, long entries, Shape.Mirror mirror, boolean complex) {
  public static final int MOST_ROWS = Integer.MAX_VALUE - 8;
  public static final long MOST_ENTRIES = 1L << 53;
  public static final String COMPLEX =
      "the values are complex, but real ones are expected here; MatrixFiles.readComplex and readComplexVector read them";

  /** A smaller claim fits anywhere, and a smaller file is quickly read to its end. */
  private static final long SMALL = 1 << 22;

  /** What an entry off the diagonal says of its twin. */
  public enum Mirror {
    NONE,
    SAME,
    NEGATED,
    CONJUGATED
  }

  public Shape(int rows, int cols, long entries, Mirror mirror) {
    this(rows, cols, entries, mirror, false);
  }

  /**
   * Returns why no file of this size, which may be {@link Source#UNKNOWN}, holds such a matrix, if
   * so.
   */
  public Optional<String> contradiction(long fileBytes) {
    if (mirror != Mirror.NONE && rows != cols) {
      return Optional.of("a symmetric matrix must be square, but this is " + rows + " x " + cols);
    }
    if (entries > SMALL && fileBytes != Source.UNKNOWN && entries > fileBytes) {
      return Optional.of(
          "the header announces "
              + entries
              + " entries, but the file has only "
              + fileBytes
              + " bytes");
    }
    return Optional.empty();
  }

  /**
   * Returns why such a matrix cannot be read on this machine, if that is plain at once.
   *
   * @param entryBytes the least memory that reading takes for an entry
   */
  public Optional<String> objection(long fileBytes, int entryBytes) {
    return contradiction(fileBytes).or(() -> lackOfMemory(entryBytes));
  }

  private Optional<String> lackOfMemory(int entryBytes) {
    long longest = Math.max(rows, cols);
    long needed = entries * entryBytes * (complex ? 2 : 1) + (long) rows * Long.BYTES;
    if (needed > 16 * SMALL && needed > Hardware.memoryBytes()) {
      return Optional.of(
          "the header announces "
              + entries
              + " entries in "
              + rows
              + " rows, which need "
              + (needed >> 20)
              + " MiB, but the machine has "
              + (Hardware.memoryBytes() >> 20)
              + " MiB of memory");
    }
    // Nothing in the file backs such a size, and no solver could hold a vector of it.
    if (longest / 16 > entries && longest * Double.BYTES > Runtime.getRuntime().maxMemory()) {
      return Optional.of(
          "the header announces "
              + rows
              + " x "
              + cols
              + " for only "
              + entries
              + " entries, and one vector of that length needs more memory than the heap has; if the size is right, raise -Xmx");
    }
    return Optional.empty();
  }
}
