package org.sparsetune.spark.internal.multigrid;

import java.io.Serializable;
import org.sparsetune.spark.internal.cluster.Packet;
import org.sparsetune.spark.internal.tuned.TunedBlock;
import org.sparsetune.spark.internal.tuned.TunedMatrix;

/** Asks about every row, in as many jobs as the driver's limits on one job's result need. */
final class Slices {
  /** Answers for a block's rows from {@code from} up to {@code to}, counted within the block. */
  interface RangeQuestion extends Serializable {
    byte[] ask(TunedBlock block, int from, int to, Packet operand);
  }

  /** Takes each answer. */
  interface Listener {
    void hear(Packet answer) throws Unsuited;
  }

  private Slices() {}

  static void ask(
      TunedMatrix matrix,
      int bytesPerRow,
      byte[] operand,
      RangeQuestion question,
      Listener listener)
      throws Unsuited {
    int slices = Math.ceilDiv(matrix.rows(), matrix.blocks().limits().perJob(bytesPerRow));
    for (int number = 0; number < slices; number++) {
      long slice = number;
      for (Packet answer :
          matrix
              .blocks()
              .ask(
                  operand,
                  (block, given) -> {
                    int rows = block.matrix.rows();
                    return question.ask(
                        block,
                        (int) (rows * slice / slices),
                        (int) (rows * (slice + 1) / slices),
                        given);
                  })) {
        listener.hear(answer);
      }
    }
  }
}
