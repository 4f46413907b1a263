package org.sparsetune.internal.exec;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.sparsetune.internal.algebra.Checks;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Passes;

/**
 * Checks the vectors of a multiply. The kernels trust them.
 *
 * @param parts how many numbers of a vector belong to one row or column
 * @param matrix what errors call the matrix
 */
record OperandChecks(int rows, int cols, int parts, String matrix) {
  void check(Operands operands, Epilogue epilogue) {
    if (epilogue == Epilogue.DOT || epilogue == Epilogue.RELAX) {
      Checks.square(epilogue == Epilogue.DOT ? "multiplyDot" : "relax", rows, cols);
    }
    checkLength(operands.x(), cols, "columns");
    checkLength(operands.y(), rows, "rows");
    if (epilogue.readsB()) {
      checkLength(operands.b(), rows, "rows");
    }
    if (epilogue == Epilogue.RELAX) {
      checkLength(operands.d(), rows, "rows");
      checkApart(operands.d(), operands.y());
    }
    MemorySegment y = operands.y().segment();
    if (y != null && y.isReadOnly()) {
      throw new IllegalArgumentException("y is read-only");
    }
    checkApart(operands.x(), operands.y());
  }

  private void checkLength(DenseVector vector, int needed, String unit) {
    if (vector.length() != (long) needed * parts) {
      throw new IllegalArgumentException(
          "%s has %d entries, but %s"
              .formatted(vector.name(), vector.length(), need(needed, unit)));
    }
  }

  private String need(int count, String unit) {
    return "%s has %d %s%s"
        .formatted(matrix, count, unit, parts == 1 ? "" : ", and each takes two doubles");
  }

  private static void checkApart(DenseVector input, DenseVector y) {
    if (input.overlaps(y)) {
      throw overlap(input.name());
    }
  }

  private static IllegalArgumentException overlap(String input) {
    return new IllegalArgumentException(
        input + " and y overlap; the result needs a vector of its own");
  }

  /** Narrows views of whole arrays to the vectors that start at offsets. */
  void select(Operands operands, int xOffset, int yOffset) {
    select(operands.x(), xOffset, cols, "columns");
    select(operands.y(), yOffset, rows, "rows");
  }

  private void select(DenseVector array, int offset, int needed, String unit) {
    if (offset < 0 || (long) needed * parts > array.length() - offset) {
      throw new IllegalArgumentException(
          "%s has %d entries and its offset is %d, but %s"
              .formatted(array.name(), array.length(), offset, need(needed, unit)));
    }
    array.select(offset, 1, needed * parts);
  }

  void checkInterleaved(Operands operands, int count) {
    long xLength = operands.x().length();
    long yLength = operands.y().length();
    if (count < 1 || xLength != (long) count * cols || yLength != (long) count * rows) {
      throw new IllegalArgumentException(
          "x has %d entries and y has %d, which are not %d vectors for a %d x %d matrix"
              .formatted(xLength, yLength, count, rows, cols));
    }
    checkApart(operands.x(), operands.y());
  }

  void checkGram(Operands operands, int count, boolean intercept) {
    long length = count * (cols + (intercept ? 1L : 0));
    if (count < 1 || operands.x().length() != length || operands.y().length() != length) {
      throw new IllegalArgumentException(
          "x has %d entries and y has %d, which are not %d vectors for %d columns%s"
              .formatted(
                  operands.x().length(),
                  operands.y().length(),
                  count,
                  cols,
                  intercept ? " and an intercept" : ""));
    }
    checkApart(operands.x(), operands.y());
  }

  /** Checks that there is an array of its own in y for each array in x. */
  <T> void checkPairs(T[] x, T[] y) {
    Passes.checkCounts(requireNonNull(x, "x"), requireNonNull(y, "y"));
    Set<T> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Collections.addAll(seen, x);
    for (T result : y) {
      if (!seen.add(requireNonNull(result, "y")) && rows > 0) {
        throw overlap("x");
      }
    }
  }
}
