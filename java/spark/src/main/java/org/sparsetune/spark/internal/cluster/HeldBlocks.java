package org.sparsetune.spark.internal.cluster;

import java.lang.ref.Cleaner;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/**
 * The driver's handle on some blocks: it runs jobs on them, follows where they are, and frees them.
 * One job runs at a time.
 */
public final class HeldBlocks<T extends BlockStore.Held> {
  private static final Cleaner CLEANER = Cleaner.create();

  /** A smaller operand travels inside its task. Spark warns of tasks over 1,000 KiB. */
  private static final int MAX_IN_TASK = 900_000;

  private final BlockRdd<?, T> rdd;
  private final Placement placement;
  private final Limits limits;
  private final Cleaner.Cleanable cleanable;
  private final Set<HeldBlocks<?>> dependants = Collections.newSetFromMap(new WeakHashMap<>());
  private @Nullable String closed;

  /** The blocks that these are made from, which a job on these may thus copy. */
  private @Nullable HeldBlocks<?> parent;

  public <S> HeldBlocks(JavaRDD<S> source, BlockRdd.Maker<S, T> maker) {
    placement = new Placement(source.context(), source.getNumPartitions());
    cleanable = CLEANER.register(this, placement::release);
    rdd = new BlockRdd<>(source.rdd(), maker, placement);
    limits = new Limits(spark().getConf());
  }

  public Limits limits() {
    return limits;
  }

  public SparkContext spark() {
    return rdd.context();
  }

  public int count() {
    return rdd.getNumPartitions();
  }

  /** Returns blocks that are made from these, and so are closed with them. */
  public synchronized <S, U extends BlockStore.Held> HeldBlocks<U> derive(
      Function<JavaRDD<T>, JavaRDD<S>> source, BlockRdd.Maker<S, U> maker) {
    checkOpen();
    HeldBlocks<U> derived = new HeldBlocks<>(source.apply(rdd.toJavaRDD()), maker);
    derived.parent = this;
    dependants.add(derived);
    return derived;
  }

  public List<Packet> ask(JobRdd.Question<T> question) {
    return ask(Packet.EMPTY, question);
  }

  /** Sends all blocks one operand, and returns their answers in order. */
  public List<Packet> ask(byte[] shared, JobRdd.Question<T> question) {
    return run(sent -> Collections.nCopies(count(), send(shared, count(), sent)), question);
  }

  /** Sends each block an operand of its own, and returns their answers in order. */
  public List<Packet> ask(IntFunction<byte[]> operand, JobRdd.Question<T> question) {
    return run(
        sent ->
            IntStream.range(0, count())
                .parallel()
                .mapToObj(block -> send(operand.apply(block), 1, sent))
                .toList(),
        question);
  }

  private JobRdd.Operand send(byte[] packet, int readers, Queue<Broadcast<byte[]>> sent) {
    if ((long) packet.length * readers <= MAX_IN_TASK) {
      return () -> packet;
    }
    Broadcast<byte[]> broadcast = Rdds.broadcast(spark(), packet);
    sent.add(broadcast);
    return broadcast::value;
  }

  private synchronized List<Packet> run(
      Function<Queue<Broadcast<byte[]>>, List<JobRdd.Operand>> operands,
      JobRdd.Question<T> question) {
    checkOpen();
    placement.renewIfSuspect();
    lineage().forEach(blocks -> blocks.rdd.prepareForJob());
    boolean mayLeaveCopies = true;
    Queue<Broadcast<byte[]>> sent = new ConcurrentLinkedQueue<>();
    try {
      List<JobRdd.Answer> answers = new JobRdd<>(rdd, operands.apply(sent), question).run();
      mayLeaveCopies = placement.follow(answers);
      return answers.stream().map(JobRdd.Answer::packet).toList();
    } finally {
      sent.forEach(broadcast -> broadcast.destroy(false));
      if (mayLeaveCopies) {
        lineage().forEach(blocks -> blocks.placement.suspectCopies());
      }
    }
  }

  private Stream<HeldBlocks<?>> lineage() {
    return Stream.concat(Stream.of(this), parent == null ? Stream.empty() : parent.lineage());
  }

  public synchronized void checkOpen() {
    if (closed != null) {
      throw new IllegalStateException(closed);
    }
  }

  /** Returns what is made from these blocks, and frees them if that fails. */
  public <R> R orClose(Function<HeldBlocks<T>, R> maker) {
    try {
      return Rdds.unwrapping(() -> maker.apply(this));
    } catch (Exception | Error e) {
      close("the blocks could not be made");
      throw e;
    }
  }

  /** Frees all copies. A later job throws with this message. */
  public synchronized void close(String message) {
    closed = message;
    dependants.forEach(derived -> derived.close(message));
    cleanable.clean();
  }
}
