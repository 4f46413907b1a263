package org.sparsetune.spark.internal.multigrid;

import static java.util.Objects.requireNonNull;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.solver.Multigrid;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.spark.internal.cluster.Packet;
import org.sparsetune.spark.internal.local.CsrRows;
import org.sparsetune.spark.internal.local.RowReader;
import org.sparsetune.spark.internal.tuned.TunedBlock;
import org.sparsetune.spark.internal.tuned.TunedMatrix;

/** What the driver keeps: P as each row's coarse unknown, A P, and a cycle for Pᵀ A P. */
public final class CoarseLevel implements AutoCloseable {
  /**
   * Nodes in an aggregate. On meshes 48 took 37 iterations where 128 took 44. The larger sizes are
   * tried if A P has too many entries.
   */
  private static final int[] SIZES = {48, 192, 768};

  /** The most entries of A P for each row, on average, and for each unknown of a node. */
  private static final int MAX_PER_ROW = 6;

  /** Lets a block of few rows exceed that average. */
  private static final int SPARE_ENTRIES = 1024;

  /** An entry of A P under this share of its row's size is what rounding left of a zero. */
  private static final double CANCELLED = Math.ulp(1.0);

  final Aggregates aggregates;
  final Plan product;
  final CsrMatrix matrix;
  private final int[] unknownOf;
  private final Multigrid cycle;
  private final double[] restricted;
  private final double[] solved;

  private CoarseLevel(Aggregates aggregates, int[] unknownOf, CsrMatrix ap, Options options) {
    this.aggregates = aggregates;
    this.unknownOf = unknownOf;
    try (CsrMatrix p = prolongator(unknownOf, ap.cols());
        CsrMatrix restrictor = p.transpose()) {
      matrix = restrictor.times(ap);
    }
    cycle = Preconditioner.amg(matrix, options);
    product = Plan.tune(ap, options.expectedCalls(1));
    restricted = new double[rows()];
    solved = new double[rows()];
  }

  static CoarseLevel of(TunedMatrix matrix, Connections connections) throws Unsuited {
    Unsuited last = null;
    for (int size : SIZES) {
      Aggregates aggregates = new Aggregates(connections, size);
      int[] unknownOf = aggregates.coarseUnknowns();
      try (CsrMatrix ap =
          collectProduct(
              matrix, unknownOf, aggregates.count * connections.nodeSize, connections.nodeSize)) {
        return new CoarseLevel(aggregates, unknownOf, ap, matrix.tuning().options().threads(1));
      } catch (Unsuited e) {
        last = e;
      }
    }
    throw requireNonNull(last);
  }

  private static CsrMatrix collectProduct(
      TunedMatrix matrix, int[] unknownOf, int cols, int nodeSize) throws Unsuited {
    int most = MAX_PER_ROW * nodeSize;
    List<CsrRows> slices = new ArrayList<>();
    Slices.ask(
        matrix,
        (most + 1) * (Integer.BYTES + Double.BYTES),
        Packet.of(unknownOf),
        (block, from, to, operand) ->
            multiply(block, from, to, operand.next().asIntBuffer(), cols, most),
        answer -> {
          if (!answer.hasNext()) {
            throw new Unsuited(
                "the matrix's graph does not fall into compact pieces, as a mesh does");
          }
          slices.add(CsrRows.unpack(answer));
        });
    slices.removeIf(slice -> slice.rows == 0);
    slices.sort(Comparator.comparingDouble(slice -> slice.tags[0]));
    CsrMatrix.RowBuilder builder = CsrMatrix.rowBuilder(matrix.rows(), cols);
    CsrRows scratch = new CsrRows();
    for (CsrRows slice : slices) {
      for (int row = 0; row < slice.rows; row++) {
        slice.copyTo(builder, row, scratch);
      }
    }
    return builder.build();
  }

  /** Returns some rows of A P, or nothing if they have too many entries. */
  private static byte[] multiply(
      TunedBlock block, int from, int to, IntBuffer unknownOf, int cols, int most) {
    int[] unknowns = block.columns.toArray();
    Arrays.setAll(unknowns, k -> unknownOf.get(unknowns[k]));
    RowReader row = new RowReader(block.matrix);
    SparseSums sums = new SparseSums(cols);
    CsrRows product = new CsrRows();
    for (int i = from; i < to; i++) {
      multiplyRow(row, row.read(i), unknowns, sums, product);
      product.endRow(block.firstRow + i);
      if (product.entries > (long) most * (to - from) + SPARE_ENTRIES) {
        return Packet.EMPTY;
      }
    }
    return product.pack();
  }

  private static void multiplyRow(
      RowReader row, int length, int[] unknowns, SparseSums sums, CsrRows product) {
    sums.size = 0;
    double size = 0;
    for (int k = 0; k < length; k++) {
      size += Math.abs(row.values[k]);
      if (unknowns[row.columns[k]] != Aggregates.NONE) {
        sums.add(unknowns[row.columns[k]], row.values[k]);
      }
    }
    for (int k = 0; k < sums.size; k++) {
      if (!(Math.abs(sums.sums[k]) <= CANCELLED * size)) {
        product.add(sums.keys[k], sums.sums[k]);
      }
    }
  }

  private static CsrMatrix prolongator(int[] unknownOf, int cols) {
    int[] rowPtr = new int[unknownOf.length + 1];
    for (int i = 0; i < unknownOf.length; i++) {
      rowPtr[i + 1] = rowPtr[i] + (unknownOf[i] == Aggregates.NONE ? 0 : 1);
    }
    int[] columns = IntStream.of(unknownOf).filter(j -> j != Aggregates.NONE).toArray();
    double[] ones = new double[columns.length];
    Arrays.fill(ones, 1);
    return CsrMatrix.of(unknownOf.length, cols, rowPtr, columns, ones);
  }

  public int rows() {
    return matrix.rows();
  }

  /** Says why the cycle could not be built, if so. */
  void check() throws Unsuited {
    if (cycle.failure().isPresent()) {
      throw new Unsuited("its coarse level has a zero on the diagonal");
    }
  }

  /** Sets y = y + Q Pᵀ r. */
  void addSolution(double[] r, double[] y) {
    Arrays.fill(restricted, 0);
    for (int i = 0; i < r.length; i++) {
      if (unknownOf[i] != Aggregates.NONE) {
        restricted[unknownOf[i]] += r[i];
      }
    }
    cycle.apply(restricted, solved);
    Arrays.setAll(y, j -> y[j] + solved[j]);
  }

  /** Sets z = z + P y. */
  void prolong(double[] y, double[] z) {
    for (int i = 0; i < z.length; i++) {
      if (unknownOf[i] != Aggregates.NONE) {
        z[i] += y[unknownOf[i]];
      }
    }
  }

  @Override
  public void close() {
    cycle.close();
    product.close();
    matrix.close();
  }
}
