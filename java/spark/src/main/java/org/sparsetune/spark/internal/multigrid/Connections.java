package org.sparsetune.spark.internal.multigrid;

import java.nio.LongBuffer;
import java.util.Arrays;
import org.sparsetune.spark.internal.cluster.Packet;
import org.sparsetune.spark.internal.local.RowReader;
import org.sparsetune.spark.internal.tuned.TunedBlock;
import org.sparsetune.spark.internal.tuned.TunedMatrix;

/**
 * Each node's few strongest neighbours. They show the driver which nodes lie together, in any
 * numbering, in memory that does not grow with the rows' length. An entry is strong as far as its
 * sign is opposite to the diagonal's. Nodes of several unknowns go by the traces of their blocks.
 */
final class Connections {
  static final int EACH = 4;

  static final String UNFIT_ROW = "a row is not finite, or has entries but none on the diagonal";

  /**
   * A node whose strengths add up to less than this share of its diagonal needs no coarse level.
   */
  private static final double MIN_STRENGTH = 0.2;

  /**
   * A connection's bits below 1% of its strength. They are shuffled, so that equal strengths favour
   * no direction.
   */
  private static final long NOISE = 0xFFFL << Integer.SIZE;

  private static final long NODE = 0xFFFF_FFFFL;

  final int nodeSize;
  final int nodes;

  /** The leading bits of a strength, then the neighbour. They descend, and 0 is no connection. */
  private final long[] connections;

  private Connections(int nodeSize, int nodes) {
    this.nodeSize = nodeSize;
    this.nodes = nodes;
    connections = new long[Math.multiplyExact(nodes, EACH)];
  }

  static Connections of(TunedMatrix matrix, int nodeSize) throws Unsuited {
    Connections all = new Connections(nodeSize, matrix.rows() / nodeSize);
    Slices.ask(
        matrix,
        EACH * Long.BYTES,
        Packet.EMPTY,
        (block, from, to, _) -> find(block, from, to, nodeSize),
        answer -> {
          if (!answer.hasNext()) {
            throw new Unsuited(UNFIT_ROW);
          }
          int first = answer.ints()[0];
          LongBuffer found = answer.next().asLongBuffer();
          found.get(all.connections, first * EACH, found.remaining());
        });
    return all;
  }

  /** Returns the strength of a node's connection of this rank, or 0 if it has fewer. */
  double strength(int node, int rank) {
    return Double.longBitsToDouble(connections[node * EACH + rank]);
  }

  int neighbour(int node, int rank) {
    return (int) connections[node * EACH + rank];
  }

  /**
   * Returns the connections of the nodes that start in these rows, or nothing if a row is unfit.
   */
  private static byte[] find(TunedBlock block, int from, int to, int nodeSize) {
    int first = Math.ceilDiv(block.firstRow + from, nodeSize);
    int end = Math.ceilDiv(block.firstRow + to, nodeSize);
    long[] connections = new long[(end - first) * EACH];
    NodeReader reader = new NodeReader(block, nodeSize);
    for (int node = first; node < end; node++) {
      if (!reader.read(node)) {
        return Packet.EMPTY;
      }
      reader.keepStrongest(node, connections, (node - first) * EACH);
    }
    return Packet.of(new int[] {first}, connections);
  }

  /** Sums a node's traces by the column, within the block, of each neighbour's first unknown. */
  private static final class NodeReader {
    private final TunedBlock block;
    private final int nodeSize;
    private final int[] columns;
    private final RowReader row;
    private final SparseSums traces;
    private double diagonal;

    NodeReader(TunedBlock block, int nodeSize) {
      this.block = block;
      this.nodeSize = nodeSize;
      columns = block.columns.toArray();
      row = new RowReader(block.matrix);
      traces = new SparseSums(columns.length);
    }

    /** Reads those of its rows that are in this block, and returns whether they are fit. */
    boolean read(int node) {
      traces.size = 0;
      diagonal = 0;
      int end = Math.min(node * nodeSize + nodeSize, block.firstRow + block.matrix.rows());
      for (int i = node * nodeSize; i < end; i++) {
        int unknown = i - node * nodeSize;
        double own = 0;
        double size = 0;
        for (int k = 0, length = row.read(i - block.firstRow); k < length; k++) {
          int column = columns[row.columns[k]];
          int start = row.columns[k] - unknown;
          size += Math.abs(row.values[k]);
          if (column == i) {
            own = row.values[k];
          } else if (nodeSize == 1
              || (column % nodeSize == unknown
                  && start >= 0
                  && columns[start] == column - unknown)) {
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

    void keepStrongest(int node, long[] connections, int at) {
      double sign = Math.copySign(1, -diagonal);
      double total = 0;
      for (int k = 0; k < traces.size; k++) {
        double strength = sign * traces.sums[k];
        if (strength > 0) {
          total += strength;
          int other = columns[traces.keys[k]] / nodeSize;
          long noise = (((long) node * other + node + other) * 0x9E37_79B9_7F4A_7C15L) >>> 20;
          long connection =
              (Double.doubleToRawLongBits(strength) & ~(NOISE | NODE)) | (noise & NOISE) | other;
          for (int rank = at; rank < at + EACH; rank++) {
            long held = connections[rank];
            connections[rank] = Math.max(held, connection);
            connection = Math.min(held, connection);
          }
        }
      }
      if (total <= MIN_STRENGTH * Math.abs(diagonal)) {
        Arrays.fill(connections, at, at + EACH, 0);
      }
    }
  }
}
