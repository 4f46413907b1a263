package org.sparsetune.spark;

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
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/**
 * The driver's handle on some blocks: it runs jobs on them, follows where they are, and frees them.
 * One job runs at a time.
 */
final class Blocks<T extends BlockStore.Held> {
  private static final Cleaner CLEANER = Cleaner.create();

  /** A smaller operand travels inside its task. Spark warns of tasks over 1,000 KiB. */
  private static final int MOST_IN_TASK = 900_000;

  private final BlockRdd<?, T> rdd;
  private final boolean speculates;
  private final Cleaner.Cleanable cleanable;
  private final Set<Blocks<?>> dependants = Collections.newSetFromMap(new WeakHashMap<>());
  private @Nullable String closed;

  /** The blocks that these are made from, which a job on these may thus copy. */
  private @Nullable Blocks<?> parent;

  /** Where each block last ran. */
  private volatile List<String> executors = List.of();

  <S> Blocks(JavaRDD<S> source, BlockRdd.Maker<S, T> maker) {
    rdd = new BlockRdd<>(source.rdd(), maker);
    speculates = spark().getConf().getBoolean("spark.speculation", false);
    LeaseRdd leases = rdd.leases;
    cleanable =
        CLEANER.register(
            this,
            () -> {
              if (!leases.context().isStopped()) {
                leases.unpersist(true);
              }
            });
  }

  SparkContext spark() {
    return rdd.context();
  }

  int count() {
    return rdd.getNumPartitions();
  }

  /** Returns blocks that are made from these, and so are closed with them. */
  synchronized <S, U extends BlockStore.Held> Blocks<U> derive(
      Function<JavaRDD<T>, JavaRDD<S>> source, BlockRdd.Maker<S, U> maker) {
    checkOpen();
    Blocks<U> derived = new Blocks<>(source.apply(rdd.toJavaRDD()), maker);
    derived.parent = this;
    dependants.add(derived);
    return derived;
  }

  List<Packet> ask(JobRdd.Question<T> question) {
    return ask(Packet.EMPTY, question);
  }

  /** Sends all blocks one operand, and returns their answers in order. */
  List<Packet> ask(byte[] shared, JobRdd.Question<T> question) {
    return run(sent -> Collections.nCopies(count(), send(shared, count(), sent)), question);
  }

  /** Sends each block an operand of its own, and returns their answers in order. */
  List<Packet> ask(IntFunction<byte[]> operand, JobRdd.Question<T> question) {
    return run(
        sent ->
            IntStream.range(0, count())
                .parallel()
                .mapToObj(block -> send(operand.apply(block), 1, sent))
                .toList(),
        question);
  }

  private JobRdd.Operand send(byte[] packet, int readers, Queue<Broadcast<byte[]>> sent) {
    if ((long) packet.length * readers <= MOST_IN_TASK) {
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
    rdd.leases.enable();
    Queue<Broadcast<byte[]>> sent = new ConcurrentLinkedQueue<>();
    try {
      List<JobRdd.Answer> answers = new JobRdd<>(rdd, operands.apply(sent), question).run();
      follow(answers);
      return answers.stream().map(JobRdd.Answer::packet).toList();
    } finally {
      sent.forEach(broadcast -> broadcast.destroy(false));
    }
  }

  /** A block that ran elsewhere, ran again, or lost a race may have left a copy behind. */
  private void follow(List<JobRdd.Answer> answers) {
    boolean mayHaveCopies = speculates;
    for (int block = 0; block < answers.size(); block++) {
      JobRdd.Answer answer = answers.get(block);
      mayHaveCopies |= rdd.place(block, answer.host(), answer.executor());
      mayHaveCopies |= !answer.wasFirstAttempt();
    }
    executors = answers.stream().map(JobRdd.Answer::executor).toList();
    for (Blocks<?> each = this; mayHaveCopies && each != null; each = each.parent) {
      each.rdd.leases.keepOnly(each.executors);
    }
  }

  synchronized void checkOpen() {
    if (closed != null) {
      throw new IllegalStateException(closed);
    }
  }

  /** Returns what is made from these blocks, and frees them if that fails. */
  <R> R orClose(Function<Blocks<T>, R> maker) {
    try {
      return Rdds.unwrapping(() -> maker.apply(this));
    } catch (Exception | Error e) {
      close("the blocks could not be made");
      throw e;
    }
  }

  /** Frees all copies. A later job throws with this message. */
  synchronized void close(String message) {
    closed = message;
    dependants.forEach(derived -> derived.close(message));
    cleanable.clean();
  }
}
