package org.sparsetune.internal.assembly;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.matrix.RowAppender;

/** A checked copy of each element's unknowns. A negative unknown is one that is left out. */
public final class Connectivity {
  /** The largest element whose square matrix fits an array. */
  private static final int MAX_ELEMENT_SIZE = 46_340;

  final int size;

  /** Element e has {@code unknowns[start[e]]} up to {@code unknowns[start[e + 1]]}. */
  final int[] start;

  final int[] unknowns;

  public Connectivity(int size, int[][] given) {
    Pattern.checkShape(size, size);
    this.size = size;
    int[][] elements = requireNonNull(given, "elements").clone();
    start = new int[elements.length + 1];
    for (int e = 0; e < elements.length; e++) {
      if (elements[e] == null) {
        throw new NullPointerException("element " + e + " is null");
      }
      if (elements[e].length > Math.min(MAX_ELEMENT_SIZE, Pattern.MAX_DIMENSION - start[e])) {
        throw new IllegalArgumentException(
            "element %d has %d unknowns, which are more than the arrays can hold"
                .formatted(e, elements[e].length));
      }
      start[e + 1] = start[e] + elements[e].length;
    }

    unknowns = new int[start[elements.length]];
    for (int e = 0; e < elements.length; e++) {
      for (int k = start[e]; k < start[e + 1]; k++) {
        unknowns[k] = elements[e][k - start[e]];
        if (unknowns[k] >= size) {
          throw new IllegalArgumentException(
              "element %d has the unknown %d, but there are %d, numbered from 0"
                  .formatted(e, unknowns[k], size));
        }
      }
    }
  }

  int elements() {
    return start.length - 1;
  }

  int sizeOf(int element) {
    return start[element + 1] - start[element];
  }

  /** Returns the number of entries in an element's matrix. */
  int entriesOf(int element) {
    return sizeOf(element) * sizeOf(element);
  }

  /**
   * Returns the matrix E, which stores (e, i) if element e has unknown i. The identity follows the
   * elements' rows, so that Eᵀ E stores its whole diagonal.
   */
  Csr incidence(int threads) {
    RowAppender rows = new RowAppender(Math.addExact(elements(), size), size);
    int[] columns = new int[MAX_ELEMENT_SIZE];
    double[] ones = new double[MAX_ELEMENT_SIZE];
    Arrays.fill(ones, 1);

    for (int e = 0; e < elements(); e++) {
      int count = 0;
      for (int k = start[e]; k < start[e + 1]; k++) {
        if (unknowns[k] >= 0) {
          columns[count++] = unknowns[k];
        }
      }
      Arrays.sort(columns, 0, count);
      rows.append(columns, ones, count);
    }
    for (int i = 0; i < size; i++) {
      columns[0] = i;
      rows.append(columns, ones, 1);
    }
    return rows.finish(threads);
  }
}
