package org.sparsetune.spark;

import java.nio.LongBuffer;
import java.util.Arrays;

/**
 * Each node's few strongest neighbours. They show the driver which nodes lie together, in any
 * numbering, in memory that does not grow with the rows' length. An entry pulls as far as its sign
 * is opposite to the diagonal's. Nodes of several unknowns pull by the traces of their blocks.
 */
final class Ties {
  static final int EACH = 4;

  static final String UNFIT_ROW = "a row is not finite, or has entries but none on the diagonal";

  /** A node whose pulls add up to less than this share of its diagonal needs no coarse level. */
  private static final double LEAST_PULL = 0.2;

  /** A tie's bits below 1% of its pull. They are shuffled, so that equal pulls favour no side. */
  private static final long NOISE = 0xFFFL << Integer.SIZE;

  private static final long NODE = 0xFFFF_FFFFL;

  final int side;
  final int nodes;

  /** The leading bits of a pull, then the neighbour. They descend, and 0 is no tie. */
  private final long[] ties;

  private Ties(int side, int nodes) {
    this.side = side;
    this.nodes = nodes;
    ties = new long[Math.multiplyExact(nodes, EACH)];
  }

  static Ties of(SparkMatrix matrix, int side) throws Unsuited {
    Ties all = new Ties(side, matrix.rows() / side);
    Slices.ask(
        matrix,
        EACH * Long.BYTES,
        Packet.EMPTY,
        (block, from, to, _) -> find(block, from, to, side),
        answer -> {
          if (!answer.hasNext()) {
            throw new Unsuited(UNFIT_ROW);
          }
          int first = answer.ints()[0];
          LongBuffer found = answer.next().asLongBuffer();
          found.get(all.ties, first * EACH, found.remaining());
        });
    return all;
  }

  /** Returns the pull of a node's tie of this rank, or 0 if it has fewer. */
  double pull(int node, int rank) {
    return Double.longBitsToDouble(ties[node * EACH + rank]);
  }

  int neighbour(int node, int rank) {
    return (int) ties[node * EACH + rank];
  }

  /** Returns the ties of the nodes that start in these rows, or nothing if a row is unfit. */
  private static byte[] find(TunedBlock block, int from, int to, int side) {
    int first = Math.ceilDiv(block.firstRow + from, side);
    int end = Math.ceilDiv(block.firstRow + to, side);
    long[] ties = new long[(end - first) * EACH];
    NodeReader reader = new NodeReader(block, side);
    for (int node = first; node < end; node++) {
      if (!reader.read(node)) {
        return Packet.EMPTY;
      }
      reader.keepStrongest(node, ties, (node - first) * EACH);
    }
    return Packet.of(new int[] {first}, ties);
  }

  /** Sums a node's traces by the column, within the block, of each neighbour's first unknown. */
  private static final class NodeReader {
    private final TunedBlock block;
    private final int side;
    private final int[] columns;
    private final RowReader row;
    private final SparseSums traces;
    private double diagonal;

    NodeReader(TunedBlock block, int side) {
      this.block = block;
      this.side = side;
      columns = block.columns.toArray();
      row = new RowReader(block.matrix);
      traces = new SparseSums(columns.length);
    }

    /** Reads those of its rows that are in this block, and returns whether they are fit. */
    boolean read(int node) {
      traces.size = 0;
      diagonal = 0;
      int end = Math.min(node * side + side, block.firstRow + block.matrix.rows());
      for (int i = node * side; i < end; i++) {
        int unknown = i - node * side;
        double own = 0;
        double size = 0;
        for (int k = 0, length = row.read(i - block.firstRow); k < length; k++) {
          int column = columns[row.columns[k]];
          int start = row.columns[k] - unknown;
          size += Math.abs(row.values[k]);
          if (column == i) {
            own = row.values[k];
          } else if (side == 1
              || (column % side == unknown && start >= 0 && columns[start] == column - unknown)) {
            traces.add(start, row.values[k]);
          }
        }
        if (!Double.isFinite(size) || (own == 0 && size > 0)) {
          return false;
        }
        diagonal += own;
      }
      return true;
    }

    void keepStrongest(int node, long[] ties, int at) {
      double sign = Math.copySign(1, -diagonal);
      double total = 0;
      for (int k = 0; k < traces.size; k++) {
        double pull = sign * traces.sums[k];
        if (pull > 0) {
          total += pull;
          int other = columns[traces.keys[k]] / side;
          long noise = (((long) node * other + node + other) * 0x9E37_79B9_7F4A_7C15L) >>> 20;
          long tie = (Double.doubleToRawLongBits(pull) & ~(NOISE | NODE)) | (noise & NOISE) | other;
          for (int rank = at; rank < at + EACH; rank++) {
            long held = ties[rank];
            ties[rank] = Math.max(held, tie);
            tie = Math.min(held, tie);
          }
        }
      }
      if (total <= LEAST_PULL * Math.abs(diagonal)) {
        Arrays.fill(ties, at, at + EACH, 0);
      }
    }
  }
}
