package org.sparsetune.spark.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.Partition;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.reflect.ClassTag;

/** One job: a question to each block, with an operand that travels to that block alone. */
public final class JobRdd<T> extends RDD<byte[][]> {
  private static final long serialVersionUID = 1;

  /** Runs on an executor, and returns a packet. */
  public interface Question<T> extends Serializable {
    byte[] ask(T block, Packet operand);
  }

  /** A packet on its way to an executor. */
  interface Operand extends Serializable {
    byte[] bytes();
  }

  /** A block's packet, and who sent it. */
  record Answer(Packet packet, String executor) {}

  private record BlockWithOperand(Partition block, Operand operand) implements Partition {
    @Override
    public int index() {
      return block.index();
    }
  }

  /** Not a lambda, for which Spark would parse class files in each job. */
  private static final class First
      implements scala.Function2<TaskContext, scala.collection.Iterator<byte[][]>, byte[][]>,
          Serializable {
    private static final long serialVersionUID = 1;

    @Override
    public byte[][] apply(TaskContext task, scala.collection.Iterator<byte[][]> answers) {
      // Reading to the end lets go of the block's lease.
      return answers.toList().head();
    }
  }

  private final RDD<T> blocks;
  private final Question<T> question;
  private final transient List<Operand> operands;

  JobRdd(RDD<T> blocks, List<Operand> operands, Question<T> question) {
    super(blocks, ClassTag.apply(byte[][].class));
    this.blocks = blocks;
    this.operands = operands;
    this.question = question;
  }

  /** Returns each block's answer, in order. */
  List<Answer> run() {
    byte[][][] results =
        (byte[][][]) context().runJob(this, new First(), ClassTag.<byte[][]>apply(byte[][].class));
    return Stream.of(results)
        .map(result -> new Answer(new Packet(result[0]), new String(result[1], UTF_8)))
        .toList();
  }

  @Override
  public scala.collection.Iterator<byte[][]> compute(Partition partition, TaskContext task) {
    var part = (BlockWithOperand) partition;
    Packet operand = new Packet(part.operand.bytes());
    byte[] executor = SparkEnv.get().executorId().getBytes(UTF_8);
    return blocks
        .iterator(part.block, task)
        .map(block -> new byte[][] {question.ask(block, operand), executor});
  }

  @Override
  public Partition[] getPartitions() {
    return Stream.of(blocks.partitions())
        .map(block -> new BlockWithOperand(block, operands.get(block.index())))
        .toArray(Partition[]::new);
  }
}
