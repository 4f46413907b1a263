package org.sparsetune.spark.internal.multigrid;

import java.util.Arrays;
import java.util.Iterator;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.solver.Multigrid;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.spark.internal.cluster.BlockStore;
import org.sparsetune.spark.internal.cluster.Packet;
import org.sparsetune.spark.internal.local.CsrRows;
import org.sparsetune.spark.internal.local.Vectors;

/**
 * The columns of A that belong to some unknowns, as a square part with multigrid, and the rest in
 * the rows around it. Holding columns lets it multiply its own part of a solution without hearing
 * of its neighbours'.
 *
 * <p>A preconditioner needs few digits, so its vectors travel as floats, scaled to a unit diagonal.
 * The product is that of the rounded solution, and stays in doubles.
 */
final class Subdomain implements BlockStore.Held {
  private final Plan square;
  private final Plan around;
  private final int[] rowsAround;
  private final Multigrid cycle;
  private final double[] scales;
  private final double[] t;
  private final double[] u;

  /** Takes the packets of a {@link RowSplitter}. */
  Subdomain(Iterator<byte[]> packets, int unknowns, Options options) {
    CsrMatrix.RowBuilder own = CsrMatrix.rowBuilder(unknowns, unknowns);
    CsrRows others = new CsrRows();
    packets.forEachRemaining(packet -> sort(CsrRows.unpack(new Packet(packet)), own, others));
    rowsAround = Arrays.stream(others.tags, 0, others.rows).mapToInt(row -> (int) row).toArray();
    // Tuning would cost more than it saves in the few tens of products of a solve.
    Options untuned = options.expectedCalls(1);
    try (CsrMatrix inside = own.build();
        CsrMatrix outside = others.toMatrix(unknowns)) {
      scales = scales(inside.diagonal());
      cycle = Preconditioner.amg(inside, options);
      square = Plan.tune(inside, untuned);
      around = Plan.tune(outside, untuned);
    }
    t = new double[unknowns];
    u = new double[unknowns];
  }

  private static void sort(CsrRows pieces, CsrMatrix.RowBuilder own, CsrRows others) {
    CsrRows scratch = new CsrRows();
    for (int row = 0; row < pieces.rows; row++) {
      if (pieces.tags[row] == RowSplitter.OWN) {
        pieces.copyTo(own, row, scratch);
      } else {
        int start = pieces.rowPtr[row];
        others.addAll(pieces.columns, pieces.values, start, pieces.rowPtr[row + 1] - start);
        others.endRow(pieces.tags[row]);
      }
    }
  }

  /** Returns a power of two near the root of each diagonal entry. */
  static double[] scales(double[] diagonal) {
    double[] scales = new double[diagonal.length];
    for (int i = 0; i < scales.length; i++) {
      scales[i] = Vectors.powerOfTwoNear(Math.sqrt(Math.abs(diagonal[i])));
    }
    return scales;
  }

  byte[] describe() {
    return Packet.of(cycle.failure().isPresent() ? cycle.note() : "", rowsAround);
  }

  /** Takes t over the scales. Returns u = M t times the scales, then A u here and around. */
  synchronized byte[] solveAndMultiply(float[] scaled) {
    for (int i = 0; i < t.length; i++) {
      t[i] = scaled[i] * scales[i];
    }
    cycle.apply(t, u);
    for (int i = 0; i < u.length; i++) {
      scaled[i] = (float) (u[i] * scales[i]);
      u[i] = scaled[i] / scales[i];
    }
    double[] beyond = new double[rowsAround.length];
    square.multiply(u, t);
    around.multiply(u, beyond);
    return Packet.of(scaled, t, beyond);
  }

  @Override
  public void close() {
    cycle.close();
    square.close();
    around.close();
  }
}
