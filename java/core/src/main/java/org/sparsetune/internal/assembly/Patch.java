package org.sparsetune.internal.assembly;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.runtime.Cells;

/** Some elements, and the position in the sparse matrix of each entry of their matrices. */
final class Patch {
  private static final int VALUES_PER_LINE = 8;

  /** Keeps the compiler from dropping the reads that fetch ahead. */
  long fetched;

  private final int[] elements;
  private final int[] sizes;
  private final int[] unknowns;

  /** It is -1 for an entry that is left out. */
  private final int[] positions;

  /** One position in each cache line of the values that it adds to, ascending. */
  private final int[] lines;

  Patch(Connectivity mesh, int[] elements, CsrCells pattern) {
    this.elements = elements;
    sizes = new int[elements.length];
    int unknownCount = 0;
    int entries = 0;
    for (int i = 0; i < elements.length; i++) {
      sizes[i] = mesh.sizeOf(elements[i]);
      unknownCount += sizes[i];
      entries = Math.addExact(entries, mesh.entriesOf(elements[i]));
    }

    unknowns = new int[unknownCount];
    positions = new int[entries];
    for (int i = 0, first = 0, entry = 0; i < elements.length; first += sizes[i++]) {
      System.arraycopy(mesh.unknowns, mesh.start[elements[i]], unknowns, first, sizes[i]);
      for (int k = first; k < first + sizes[i]; k++, entry += sizes[i]) {
        locate(pattern, unknowns[k], first, sizes[i], entry);
      }
    }
    lines = linesOf(positions);
  }

  private static int[] linesOf(int[] positions) {
    int[] lines = new int[positions.length];
    int count = 0;
    // Most repeats are caught here, which leaves little to sort.
    int[] recent = new int[Integer.highestOneBit(positions.length / 4 + 1)];
    for (int position : positions) {
      int line = position / VALUES_PER_LINE;
      if (position >= 0 && recent[line & (recent.length - 1)] != line + 1) {
        recent[line & (recent.length - 1)] = line + 1;
        lines[count++] = line * VALUES_PER_LINE;
      }
    }
    Arrays.sort(lines, 0, count);
    return Arrays.copyOf(lines, count);
  }

  /** Reads in order, and so waits for many misses at once, which the scattered sums cannot. */
  private void fetch(Cells values) {
    long sum = 0;
    for (int position : lines) {
      sum += values.getLong(position);
    }
    fetched = sum;
  }

  private void locate(CsrCells pattern, int row, int first, int size, int entry) {
    long at = -1;
    for (int j = 0; j < size; j++) {
      int column = unknowns[first + j];
      // A node's unknowns usually follow each other, which saves the search.
      boolean isNext = at >= 0 && column == unknowns[first + j - 1] + 1;
      at = row < 0 || column < 0 ? -1 : isNext ? at + 1 : pattern.find(row, column);
      positions[entry + j] = (int) at;
    }
  }

  /** Computes each element, and adds it to the values and to the vector, if there is one. */
  void assemble(Assembly.Elements code, Cells values, double @Nullable [] sums) {
    fetch(values);

    double[] matrix = {};
    double[] vector = {};
    for (int i = 0, first = 0, entry = 0; i < elements.length; i++) {
      int size = sizes[i];
      if (size != vector.length) {
        matrix = new double[size * size];
        vector = new double[size];
      }
      code.compute(elements[i], matrix, vector);

      long flaws = addMatrix(matrix, entry, values);
      if (sums != null) {
        flaws |= addVector(vector, first, sums);
      }
      if (flaws != 0) {
        throw new IllegalArgumentException(
            "the matrix or the vector of element %d holds a NaN or an infinity"
                .formatted(elements[i]));
      }
      first += size;
      entry += matrix.length;
    }
  }

  /** Leaves zeros behind, and returns 0 if all that it added was finite. */
  private long addMatrix(double[] matrix, int entry, Cells values) {
    int[] at = positions;
    long flaws = 0;
    for (int k = 0; k < matrix.length; k++) {
      int position = at[entry + k];
      double value = matrix[k];
      matrix[k] = 0;
      if (position >= 0) {
        values.setDouble(position, values.getDouble(position) + value);
        flaws |= flaw(value);
      }
    }
    return flaws;
  }

  private long addVector(double[] vector, int first, double[] sums) {
    long flaws = 0;
    for (int k = 0; k < vector.length; k++) {
      int unknown = unknowns[first + k];
      if (unknown >= 0) {
        sums[unknown] += vector[k];
        flaws |= flaw(vector[k]);
      }
      vector[k] = 0;
    }
    return flaws;
  }

  /** Returns 0 for a finite value, with no branch. */
  private static long flaw(double value) {
    return Double.doubleToRawLongBits(value * 0) << 1;
  }
}
