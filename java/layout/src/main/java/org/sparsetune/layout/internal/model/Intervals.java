package org.sparsetune.layout.internal.model;

import java.util.Arrays;
import org.sparsetune.layout.Mesh;
import org.sparsetune.layout.internal.place.ArrayPlace;

/** A set of one array's cache lines, or of its elements, as intervals that may overlap. */
final class Intervals {
  /** A banked array's pieces are numbered within their bank, and the bank goes above that. */
  private static final int BANK_SHIFT = 44;

  private final ArrayPlace array;

  /** The logarithm of the elements in a piece. */
  private final int grain;

  private long[] firsts = new long[8];
  private long[] ends = new long[8];
  private int count;

  Intervals(ArrayPlace array, boolean byLines) {
    this.array = array;
    grain = byLines ? Integer.numberOfTrailingZeros(Mesh.LINE_BYTES / array.elementBytes()) : 0;
  }

  /** Adds an element, and the next {@code more} along one dimension. It may change the index. */
  void add(long[] index, int dimension, long more) {
    for (long left = more; left >= 0; ) {
      long bank = array.isBanked() ? array.bank(index) : 0;
      boolean crosses = more > 0 && dimension == array.dimension;
      long here =
          crosses ? Math.min(left, array.strip.indices(bank).high() - index[dimension]) : left;
      long first = array.local(index);
      long last =
          here == 0
              ? first
              : first + here * array.stride(dimension) * (crosses ? array.strip.sign() : 1);
      long base = Math.floorMod(bank, (long) array.banks.count()) << BANK_SHIFT;
      add(
          base + (Math.max(0, Math.min(first, last)) >> grain),
          base + (Math.max(0, Math.max(first, last)) >> grain) + 1);
      left -= here + 1;
      if (crosses) {
        index[dimension] += here + 1;
      }
    }
  }

  private void add(long first, long end) {
    if (count > 0 && first <= ends[count - 1] && end >= firsts[count - 1]) {
      firsts[count - 1] = Math.min(firsts[count - 1], first);
      ends[count - 1] = Math.max(ends[count - 1], end);
      return;
    }
    if (count == firsts.length) {
      firsts = Arrays.copyOf(firsts, 2 * count);
      ends = Arrays.copyOf(ends, 2 * count);
    }
    firsts[count] = first;
    ends[count++] = end;
  }

  /** Adds a weight for each piece to its bank's sum, and returns the total. */
  double count(double weight, double[] byBank) {
    // The union is the same whichever end is paired with which start.
    Arrays.sort(firsts, 0, count);
    Arrays.sort(ends, 0, count);
    long total = 0;
    for (int k = 0; k < count; k++) {
      long first = k == 0 ? firsts[0] : Math.max(firsts[k], ends[k - 1]);
      total += ends[k] - first;
      if (array.isBanked()) {
        byBank[(int) (first >> BANK_SHIFT)] += weight * (ends[k] - first);
      } else {
        interleave(first, ends[k], weight, byBank);
      }
    }
    return weight * total;
  }

  private void interleave(long first, long end, double weight, double[] byBank) {
    long unit = array.unit() >> grain;
    long rounds = (end - first) / (unit * byBank.length);
    for (int bank = 0; rounds > 0 && bank < byBank.length; bank++) {
      byBank[bank] += weight * (rounds * unit);
    }
    int bank = (int) (first / unit % byBank.length);
    for (long at = first + rounds * unit * byBank.length, next; at < end; at = next) {
      next = Math.min(end, (at | (unit - 1)) + 1);
      byBank[bank] += weight * (next - at);
      bank = bank + 1 == byBank.length ? 0 : bank + 1;
    }
  }
}
