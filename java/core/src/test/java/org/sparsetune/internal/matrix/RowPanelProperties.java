package org.sparsetune.internal.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.sparsetune.CsrMatrix;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.NativeLibrary;

class RowPanelProperties {
  private static final int ROWS = 9000;
  private static final int LONG_ROW = 5000;

  /** A few rows are longer than a panel, and the others may all be empty. */
  @Property(tries = 8, seed = "1")
  void gatheredRowsAreThoseListed(
      @ForAll boolean inC, @ForAll boolean isSparse, @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int[] rowPtr = new int[ROWS + 1];
    for (int row = 0; row < ROWS; row++) {
      rowPtr[row + 1] =
          rowPtr[row] + (row % 6000 == 0 ? LONG_ROW : isSparse ? 0 : random.nextInt(9));
    }
    int[] columns = IntStream.range(0, rowPtr[ROWS]).toArray();
    double[] values = random.doubles(columns.length).toArray();
    int[] list = random.ints(2 * ROWS, 0, ROWS).toArray();
    list[1] = 0;
    Isa isa = inC ? NativeLibrary.ISA.value() : null;
    try (CsrMatrix given = CsrMatrix.of(ROWS, columns.length, rowPtr, columns, values);
        Csr matrix = Insides.borrow(given)) {
      RowPanel panel = new RowPanel();
      for (int from = 0, next; from < list.length; from = next) {
        next = panel.gather(new RowCells(matrix), list, from, list.length, true, isa);
        assertThat(next).isGreaterThan(from).isEqualTo(panel.first + panel.rows);
        for (int i = 0; i < panel.rows; i++) {
          int start = rowPtr[list[from + i]];
          int end = rowPtr[list[from + i] + 1];
          assertThat(panel.position(i)).isEqualTo(start);
          assertThat(Arrays.copyOfRange(panel.columns, panel.start[i], panel.start[i + 1]))
              .isEqualTo(Arrays.copyOfRange(columns, start, end));
          assertThat(Arrays.copyOfRange(panel.values, panel.start[i], panel.start[i + 1]))
              .isEqualTo(Arrays.copyOfRange(values, start, end));
        }
      }
    }
  }
}
