package org.sparsetune.internal.precond.multigrid;

import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.precond.sweep.Scales;
import org.sparsetune.internal.precond.sweep.SlicedMatrix;

/**
 * Writes the rows of a {@link Prolongator} or of its transpose, between two levels' scaled vectors.
 */
abstract class TransferRows extends SlicedMatrix.Source {
  final Prolongator p;
  final Weights weights;
  final Scales fine;
  final Scales coarse;

  private TransferRows(Prolongator p, Scales fine, Scales coarse) {
    this.p = p;
    weights = p.weights();
    this.fine = fine;
    this.coarse = coarse;
  }

  static SlicedMatrix prolongation(
      Prolongator p, Scales fine, Scales coarse, Arithmetic arithmetic) {
    return SlicedMatrix.of(fine.order(), () -> new Rows(p, fine, coarse), entries(p), arithmetic);
  }

  static SlicedMatrix restriction(
      Prolongator p, Scales fine, Scales coarse, Arithmetic arithmetic) {
    return SlicedMatrix.of(
        coarse.order(), () -> new Columns(p, fine, coarse), entries(p), arithmetic);
  }

  private static long entries(Prolongator p) {
    return (long) p.weights().members.slots.length * p.blockSize() * p.modes();
  }

  /** Writes an entry, and returns the index of the next, which is the same if the entry is zero. */
  final int put(int index, int column, float value, double factor) {
    rows.columns[index] = column;
    rows.values[index] = factor * value;
    return index + (-(Float.floatToRawIntBits(value) & Integer.MAX_VALUE) >>> 31);
  }

  private static final class Rows extends TransferRows {
    Rows(Prolongator p, Scales fine, Scales coarse) {
      super(p, fine, coarse);
    }

    @Override
    public void visit(int place) {
      int row = fine.order().places.oldOf(place);
      int[] placeOf = coarse.order().places.newIndices();
      double[] scale = coarse.columns();
      double factor = 1 / fine.columns()[place];
      int size = rows.addRow(weights.slots * p.modes());
      if (p.isScalar()) {
        for (int slot = row * weights.slots, end = slot + weights.slots; slot < end; slot++) {
          int at = placeOf[weights.aggregate[slot]];
          size = put(size, at, p.values()[slot], factor * scale[at]);
        }
      } else {
        int node = row / p.blockSize();
        for (int slot = node * weights.slots, end = slot + weights.slots;
            slot < end && weights.weight[slot] > 0;
            slot++) {
          int block = p.at(slot, row - node * p.blockSize());
          for (int mode = 0; mode < p.modes(); mode++) {
            int at = placeOf[weights.aggregate[slot] * p.modes() + mode];
            size = put(size, at, p.values()[block + mode], factor * scale[at]);
          }
        }
      }
      rows.start[rows.rows] = size;
    }
  }

  private static final class Columns extends TransferRows {
    Columns(Prolongator p, Scales fine, Scales coarse) {
      super(p, fine, coarse);
    }

    @Override
    public void visit(int place) {
      int column = coarse.order().places.oldOf(place);
      int aggregate = p.isScalar() ? column : column / p.modes();
      int mode = column - aggregate * p.modes();
      int[] placeOf = fine.order().places.newIndices();
      double factor = coarse.rows()[place];
      int from = weights.members.start[aggregate];
      int to = weights.members.start[aggregate + 1];
      int size = rows.addRow((to - from) * p.blockSize());
      for (int row = 0; row < p.blockSize(); row++) {
        for (int k = from; k < to; k++) {
          int slot = weights.members.slots[k];
          int at = placeOf[weights.node(slot) * p.blockSize() + row];
          size = put(size, at, p.values()[p.at(slot, row) + mode], factor / fine.rows()[at]);
        }
      }
      rows.start[rows.rows] = size;
    }
  }
}
