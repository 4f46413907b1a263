package org.sparsetune.spark.internal.multigrid;

import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.broadcast.Broadcast;
import org.sparsetune.spark.internal.cluster.HeldBlocks;
import org.sparsetune.spark.internal.cluster.Limits;
import org.sparsetune.spark.internal.cluster.OrderedShuffle;
import org.sparsetune.spark.internal.cluster.Packet;
import org.sparsetune.spark.internal.cluster.Rdds;
import org.sparsetune.spark.internal.cluster.Tuning;
import org.sparsetune.spark.internal.local.Vectors;
import org.sparsetune.spark.internal.tuned.TunedMatrix;

/** The driver's handle on the {@link Subdomain}s, which a shuffle of the matrix's blocks makes. */
public final class Subdomains implements AutoCloseable {
  private final HeldBlocks<Subdomain> blocks;
  private final List<Part> parts = new ArrayList<>();

  /** The driver's side of one subdomain. */
  private static final class Part {
    final int[] rows;
    final int[] rowsAround;
    final double[] inverseScales;

    /** What 1 stands for in the floats of the present job. */
    double unit;

    Part(int[] rows, int[] rowsAround, double[] scales) {
      this.rows = rows;
      this.rowsAround = rowsAround;
      inverseScales = new double[rows.length];
      Arrays.setAll(inverseScales, k -> 1 / scales[rows[k]]);
    }

    byte[] operand(double[] t) {
      long largest = 0;
      for (int k = 0; k < rows.length; k++) {
        // The bits of magnitudes ascend with them, and their maximum is quicker.
        largest =
            Math.max(
                largest,
                Double.doubleToRawLongBits(t[rows[k]] * inverseScales[k]) & Long.MAX_VALUE);
      }
      unit = Vectors.powerOfTwoNear(Double.longBitsToDouble(largest));
      double inverse = 1 / unit;
      float[] scaled = new float[rows.length];
      for (int k = 0; k < rows.length; k++) {
        scaled[k] = (float) (t[rows[k]] * inverseScales[k] * inverse);
      }
      return Packet.of(scaled);
    }

    void take(Packet answer, double[] u, double[] w) {
      FloatBuffer solution = answer.next().asFloatBuffer();
      for (int k = 0; k < rows.length; k++) {
        u[rows[k]] = solution.get(k) * inverseScales[k] * unit;
      }
      add(answer.next().asDoubleBuffer(), rows, w);
      add(answer.next().asDoubleBuffer(), rowsAround, w);
    }

    private void add(DoubleBuffer product, int[] at, double[] w) {
      for (int k = 0; k < at.length; k++) {
        w[at[k]] += product.get(k) * unit;
      }
    }

    long resultBytes() {
      return (long) (Float.BYTES + Double.BYTES) * rows.length
          + (long) Double.BYTES * rowsAround.length;
    }
  }

  private Subdomains(HeldBlocks<Subdomain> blocks) {
    this.blocks = blocks;
  }

  static Subdomains of(TunedMatrix matrix, Decomposition cut, double[] diagonal) throws Unsuited {
    // It stays until Spark's cleaner finds it unused, since a lost subdomain is made from it.
    Broadcast<byte[]> places = Rdds.broadcast(matrix.blocks().spark(), Packet.of(cut.places()));
    int[] first = cut.firstPlaces();
    Tuning tuning = matrix.tuning();
    Subdomains made =
        new Subdomains(
            matrix
                .blocks()
                .derive(
                    tuned ->
                        OrderedShuffle.of(
                            tuned.flatMap(
                                block ->
                                    RowSplitter.split(
                                        block,
                                        new Packet(places.value()).next().asIntBuffer(),
                                        first)),
                            first.length - 1),
                    (part, packets) ->
                        new Subdomain(
                            packets, first[part + 1] - first[part], tuning.onExecutor())));
    try {
      made.build(cut, Subdomain.scales(diagonal));
      made.checkResults(matrix.blocks().limits());
      return made;
    } catch (Exception | Error e) {
      made.close();
      throw e;
    }
  }

  private void build(Decomposition cut, double[] scales) throws Unsuited {
    int[] order = new int[scales.length];
    for (int row = 0; row < order.length; row++) {
      order[cut.places()[row]] = row;
    }
    for (Packet made : blocks.ask((subdomain, _) -> subdomain.describe())) {
      if (!made.text().isEmpty()) {
        throw new Unsuited(Connections.UNFIT_ROW);
      }
      int[] first = cut.firstPlaces();
      int[] rows = Arrays.copyOfRange(order, first[parts.size()], first[parts.size() + 1]);
      parts.add(new Part(rows, made.ints(), scales));
    }
  }

  private void checkResults(Limits limits) throws Unsuited {
    if (parts.stream().anyMatch(part -> part.resultBytes() / Double.BYTES > Limits.MAX_PER_BLOCK)) {
      throw new Unsuited("a block is too long for it; ask for more blocks");
    }
    Unsuited.ifRefused(
        () -> limits.checkResult("its job", parts.stream().mapToLong(Part::resultBytes).sum()));
  }

  public long bytesPerJob() {
    return parts.stream()
        .mapToLong(part -> part.resultBytes() + (long) Float.BYTES * part.rows.length)
        .sum();
  }

  void checkOpen() {
    blocks.checkOpen();
  }

  /** Sets u = M t and w = A u, in one job. */
  void solveAndMultiply(double[] t, double[] u, double[] w) {
    List<Packet> answers =
        blocks.ask(
            part -> parts.get(part).operand(t),
            (subdomain, operand) -> subdomain.solveAndMultiply(operand.floats()));
    Arrays.fill(w, 0);
    for (int part = 0; part < parts.size(); part++) {
      parts.get(part).take(answers.get(part), u, w);
    }
  }

  @Override
  public void close() {
    blocks.close("the preconditioner is closed");
  }
}
