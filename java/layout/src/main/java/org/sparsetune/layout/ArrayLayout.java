package org.sparsetune.layout;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.sparsetune.layout.internal.nest.Variable;
import org.sparsetune.layout.internal.place.ArrayPlace;
import org.sparsetune.layout.internal.place.Copy;
import org.sparsetune.layout.internal.place.Elements;
import org.sparsetune.layout.internal.place.Placement;

/**
 * Where each element of one array lies in the memory of a {@link DataLayout}. Offsets count
 * elements of the array's own type, which in a .loop file is most often double.
 */
public final class ArrayLayout {
  private final Placement placement;
  private final ArrayPlace place;
  private final List<Copy> copies;

  ArrayLayout(Placement placement, ArrayPlace place) {
    this.placement = placement;
    this.place = place;
    copies = placement.copiesOf(place.name());
  }

  public String name() {
    return place.name();
  }

  public List<Long> extents() {
    return place.variable.extents();
  }

  public int elementBytes() {
    return place.elementBytes();
  }

  /** Returns whether each block lies in its thread's bank, and not in plain rows. */
  public boolean isBanked() {
    return place.isBanked();
  }

  /**
   * Returns whether parallel loops read further copies of it. {@link #set} and {@link #pack} write
   * all of them; a store to {@link #offset} does not.
   */
  public boolean isCopied() {
    return !copies.isEmpty();
  }

  /** Returns where the array starts. That is always on bank 0. */
  public long start() {
    return place.startByte / elementBytes();
  }

  /** Returns the elements that it takes, with padding and without copies. */
  public long length() {
    return place.bytes() / elementBytes();
  }

  /**
   * Returns where an element lies, from the start of the whole memory.
   *
   * @throws IndexOutOfBoundsException if the element is outside the array
   */
  public long offset(long... index) {
    return start() + place.offset(shaped(flat(index)));
  }

  private long flat(long[] index) {
    if (index.length != extents().size()) {
      throw new IllegalArgumentException(
          name() + " takes " + extents().size() + " indices, but got " + index.length);
    }
    long flat = 0;
    for (int d = 0; d < index.length; d++) {
      flat = flat * extents().get(d) + Objects.checkIndex(index[d], extents().get(d));
    }
    return flat;
  }

  private long[] shaped(long flat) {
    List<Long> shape = place.variable.shape();
    long[] index = new long[shape.size()];
    long left = flat;
    for (int d = index.length - 1; d >= 0; d--) {
      index[d] = left % shape.get(d);
      left /= shape.get(d);
    }
    return index;
  }

  private void forEachOffset(long flat, LongConsumer action) {
    long[] index = shaped(flat);
    action.accept(start() + place.offset(index));
    for (Copy copy : copies) {
      ArrayPlace other = placement.array(copy.name());
      copy.places(index, place.banks.count())
          .forEach(each -> action.accept(other.startByte / elementBytes() + other.offset(each)));
    }
  }

  public double get(MemorySegment memory, long... index) {
    return Elements.get(place.variable.type(), memory, offset(index));
  }

  /** Stores a value, converted to the array's type. */
  public void set(MemorySegment memory, double value, long... index) {
    forEachOffset(
        flat(index), offset -> Elements.set(place.variable.type(), memory, offset, value));
  }

  /** Copies the array from plain rows into the layout. */
  public void pack(MemorySegment rows, MemorySegment memory) {
    elementsOf(rows)
        .forEach(flat -> forEachOffset(flat, offset -> move(rows, flat, memory, offset)));
  }

  /** Copies the array from the layout into plain rows. */
  public void unpack(MemorySegment memory, MemorySegment rows) {
    elementsOf(rows)
        .forEach(flat -> move(memory, start() + place.offset(shaped(flat)), rows, flat));
  }

  private void move(MemorySegment from, long source, MemorySegment to, long target) {
    MemorySegment.copy(from, source * elementBytes(), to, target * elementBytes(), elementBytes());
  }

  private LongStream elementsOf(MemorySegment rows) {
    Variable variable = place.variable;
    if (rows.byteSize() != variable.bytes()) {
      throw new IllegalArgumentException(
          "%s has %s elements of type %s, but the rows have %s bytes"
              .formatted(name(), variable.elements(), variable.type(), rows.byteSize()));
    }
    return LongStream.range(0, variable.elements());
  }
}
