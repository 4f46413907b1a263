package org.sparsetune.layout;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.sparsetune.Hardware;
import org.sparsetune.layout.internal.emit.CFile;
import org.sparsetune.layout.internal.place.Placement;

/** Places a program's arrays in one stretch of memory, and its parallel iterations on threads. */
public final class DataLayout {
  /** The bytes of copies that a bank may get, unless the caller says otherwise. */
  public static final long MOST_COPIED_BYTES = 32 << 20;

  final Placement placement;
  private final Map<String, ArrayLayout> arrays = new LinkedHashMap<>();
  private final List<String> explanation;

  private DataLayout(Placement placement, List<String> explanation) {
    this.placement = placement;
    this.explanation = List.copyOf(explanation);
    placement.arrays().stream()
        .filter(array -> array.variable.isArgument())
        .forEach(array -> arrays.put(array.name(), new ArrayLayout(placement, array)));
  }

  /** Returns the layout in which arrays' blocks lie in their threads' banks, as far as they can. */
  public static DataLayout banked(Localisation analysis, Banks banks) {
    return banked(analysis, banks, MOST_COPIED_BYTES);
  }

  /** Does the same with a limit on the copies of read-only arrays. With 0 there are none. */
  public static DataLayout banked(Localisation analysis, Banks banks, long mostCopiedBytesPerBank) {
    if (mostCopiedBytesPerBank < 0) {
      throw new IllegalArgumentException(
          "the bytes of copies cannot be negative, but are " + mostCopiedBytesPerBank);
    }
    Placement placement = new Placement(analysis.alignment, banks, mostCopiedBytesPerBank);
    return new DataLayout(placement, placement.explain(analysis.alignment));
  }

  /** Returns the layout of a C compiler, with iterations shared evenly. */
  public static DataLayout plain(Program program, Banks banks) {
    return new DataLayout(
        new Placement(program.kernel, banks), List.of("Every array keeps its layout."));
  }

  /** Returns a sentence for each array: how it is laid out, or why it is not. */
  public List<String> explain() {
    return explanation;
  }

  /** Returns the bytes that copies of read-only arrays take, over all banks. */
  public long copiedBytes() {
    return placement.copies.stream().mapToLong(copy -> placement.array(copy.name()).bytes()).sum();
  }

  public ArrayLayout array(String name) {
    ArrayLayout array = arrays.get(name);
    if (array == null) {
      throw new IllegalArgumentException(name + " is no array; the program has " + arrays.keySet());
    }
    return array;
  }

  public List<ArrayLayout> arrays() {
    return List.copyOf(arrays.values());
  }

  /** Returns the doubles that all arrays take, with padding and copies. */
  public long length() {
    return placement.bytes() / Double.BYTES;
  }

  /** Returns zeroed memory for all arrays, whose address is on bank 0. */
  public MemorySegment allocate(Arena arena) {
    long round = placement.banks.round() * Double.BYTES;
    MemorySegment loose =
        arena.allocate(placement.bytes() + round, placement.banks.interleaveBytes());
    return loose.asSlice(Math.floorMod(-loose.address(), round), placement.bytes());
  }

  /**
   * Returns C with OpenMP that runs the program on this layout and on plain arrays, and converts
   * between them. The comment at its top lists the functions.
   *
   * @param name starts the names of the functions
   * @param vectorDoubles the SIMD width to write for: 2, 4 or 8; any runs on any CPU
   */
  public String toC(String name, int vectorDoubles) {
    if (!name.matches("[A-Za-z]\\w{0,63}") || !List.of(2, 4, 8).contains(vectorDoubles)) {
      throw new IllegalArgumentException(
          "expected a C name and a SIMD width of 2, 4 or 8, but got "
              + name
              + " and "
              + vectorDoubles);
    }
    return new CFile(placement, name, vectorDoubles * Double.BYTES).text();
  }

  /** Returns C for the SIMD width of this machine. */
  public String toC(String name) {
    List<String> sets = Hardware.current().instructionSets();
    return toC(name, sets.contains("avx512") ? 8 : sets.contains("avx2") ? 4 : 2);
  }
}
