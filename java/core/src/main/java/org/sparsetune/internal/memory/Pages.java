package org.sparsetune.internal.memory;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An off-heap array with 64-bit positions that grows page by page, and so is never copied. */
public abstract class Pages implements AutoCloseable {
  static final int PAGE_LENGTH = 1 << 20;
  private static final int FIRST_LENGTH = 64;

  private final int elementBytes;
  private @Nullable OffHeap[] pages = new OffHeap[1];
  private long expectedLength;

  Pages(int elementBytes) {
    this.elementBytes = elementBytes;
  }

  /** Sizes later allocations for this length, so that the last page is no larger than needed. */
  public final void expect(long length) {
    expectedLength = length;
  }

  /** Returns how many pages take memory. */
  public final long allocatedPages() {
    return Stream.of(pages).filter(Objects::nonNull).count();
  }

  /** Returns whether, of the pages for this length, some take memory and some do not. */
  public final boolean hasGaps(long length) {
    return allocatedPages() > 0 && allocatedPages() < Math.ceilDiv(length, PAGE_LENGTH);
  }

  /** Gives an empty array its pages, for threads that then write all of it. */
  public final void allocate(long length) {
    pages = new OffHeap[Math.toIntExact(length / PAGE_LENGTH + 1)];
    for (long start = 0; start < length; start += PAGE_LENGTH) {
      pages[(int) (start / PAGE_LENGTH)] = newPage(length - start);
    }
  }

  /** Frees the page of a position. */
  public final void free(long position) {
    int number = (int) (position / PAGE_LENGTH);
    OffHeap page = number < pages.length ? pages[number] : null;
    if (page != null) {
      pages[number] = null;
      page.close();
    }
  }

  private OffHeap newPage(long wanted) {
    return NativeMemory.allocate(Math.min(wanted, PAGE_LENGTH) * elementBytes);
  }

  /**
   * Sets each {@code places[k]} to element {@code base + picked[k]} of an array of this kind. All
   * those lie in one page, and this array is allocated.
   */
  public abstract void scatter(Pages source, long base, int[] picked, long[] places, int count);

  /** Gives new elements the value that unwritten ones read as. */
  abstract void initialise(MemorySegment fresh);

  /** Returns where an element lies, or 0 if its page takes no memory. */
  public final long address(long position) {
    MemorySegment page = readable(position);
    return page == null ? 0 : page.address() + (long) offset(position) * elementBytes;
  }

  /** Returns how many elements from a position lie side by side. */
  public final int contiguousFrom(long position) {
    return PAGE_LENGTH - offset(position);
  }

  static int offset(long position) {
    return (int) (position & (PAGE_LENGTH - 1));
  }

  /** Returns how many of {@code count} elements from {@code position} lie in its page. */
  static int inPage(long position, int count) {
    return Math.min(count, PAGE_LENGTH - offset(position));
  }

  /** Returns the page of a position, or null if none of it was written. */
  final @Nullable MemorySegment readable(long position) {
    long number = position / PAGE_LENGTH;
    OffHeap page = number < pages.length ? pages[(int) number] : null;
    return page == null ? null : page.segment();
  }

  /** Returns the page of a position, with room for {@code count} elements from there. */
  final MemorySegment writable(long position, int count) {
    MemorySegment page = readable(position);
    int needed = offset(position) + count;
    return page != null && page.byteSize() >= (long) needed * elementBytes
        ? page
        : grow((int) (position / PAGE_LENGTH), needed);
  }

  /** Threads may write apart in pages that are allocated, but only one may make them grow. */
  private MemorySegment grow(int number, int needed) {
    if (number >= pages.length) {
      pages = Arrays.copyOf(pages, 2 * number);
    }
    long expected = expectedLength - (long) number * PAGE_LENGTH;
    long wanted =
        expected >= needed ? expected : number > 0 ? PAGE_LENGTH : 2L * needed + FIRST_LENGTH;
    OffHeap fresh = newPage(wanted);
    initialise(fresh.segment());
    OffHeap old = pages[number];
    if (old != null) {
      fresh.segment().copyFrom(old.segment());
      old.close();
    }
    pages[number] = fresh;
    return fresh.segment();
  }

  @Override
  public final void close() {
    for (OffHeap page : pages) {
      if (page != null) {
        page.close();
      }
    }
    pages = new OffHeap[1];
  }
}
