package org.sparsetune.internal.format.tile;

import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.dense.Precision;

/** A tile with its values, in the narrowest codes that hold it exactly, as C reads it. */
public final class PackedTile {
  private static final int PIECE = 2048;

  private final Tile tile;
  private final IndexCode indexCode;
  private final ValueCode valueCode;
  private final Precision stored;

  /** Takes the precision of the kernels that will run it. */
  public PackedTile(Tile tile, ValueReader values, Precision kernels) {
    this.tile = tile;
    boolean overflows =
        tile.indexCode() == IndexCode.U16 && !fitsChar(tile.index(), tile.indexSize());
    indexCode = overflows ? IndexCode.I32 : tile.indexCode();
    boolean narrows =
        kernels != Precision.FLOAT
            && tile.valueCode() == ValueCode.PLAIN
            && tile.has(Tile.MAY_NARROW)
            && (kernels == Precision.COMPLEX
                ? values.areReal(tile.sources(), tile.slots())
                : fitsFloat(tile.sources(), tile.slots(), values));
    valueCode = narrows ? ValueCode.NARROW : tile.valueCode();
    Precision narrower = kernels == Precision.COMPLEX ? Precision.DOUBLE : Precision.FLOAT;
    stored = narrows ? narrower : kernels;
  }

  private static boolean fitsChar(int[] index, int size) {
    int bits = 0;
    for (int k = 0; k < size; k++) {
      bits |= index[k];
    }
    return bits >>> Character.SIZE == 0;
  }

  private static boolean fitsFloat(int[] sources, int slots, ValueReader values) {
    for (int slot = 0; slot < slots; slot++) {
      double value = values.at(sources[slot]);
      // Subnormal floats are slow to widen on some CPUs.
      if ((float) value != value || (value != 0 && Math.abs(value) < Float.MIN_NORMAL)) {
        return false;
      }
    }
    return true;
  }

  public IndexCode indexCode() {
    return indexCode;
  }

  public ValueCode valueCode() {
    return valueCode;
  }

  /** Returns the type of the numbers in the value stream. */
  public Precision stored() {
    return stored;
  }

  public long indexBytes() {
    return (long) tile.indexSize() * (indexCode == IndexCode.U16 ? 2 : 4);
  }

  public long valueBytes() {
    return (long) tile.slots() * stored.bytes();
  }

  public void writeIndex(MemorySegment to) {
    int size = tile.indexSize();
    if (indexCode != IndexCode.U16) {
      MemorySegment.copy(tile.index(), 0, to, JAVA_INT, 0, size);
      return;
    }
    char[] piece = new char[Math.min(PIECE, size)];
    for (int done = 0, count; done < size; done += count) {
      count = Math.min(PIECE, size - done);
      narrow(tile.index(), done, piece, count);
      MemorySegment.copy(piece, 0, to, JAVA_CHAR, (long) done * Character.BYTES, count);
    }
  }

  /** The compiler turns a loop into SIMD only between arrays. */
  private static void narrow(int[] index, int from, char[] piece, int count) {
    for (int k = 0; k < count; k++) {
      piece[k] = (char) index[from + k];
    }
  }
}
