package org.sparsetune.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.deploy.master.Master;
import org.apache.spark.deploy.worker.Worker;
import org.apache.spark.rpc.RpcEnv;
import org.sparsetune.spark.internal.cluster.BlockStore;
import org.sparsetune.spark.internal.cluster.Packet;
import scala.Option;

/**
 * Two executor processes of one core each, under Kryo. Their hosts are two names for the loopback
 * address, because Spark speculates only on another host.
 */
final class Cluster implements AutoCloseable {
  final JavaSparkContext spark;
  private final List<RpcEnv> daemons = new ArrayList<>();

  Cluster(Path folder, SparkConf settings) throws IOException {
    Sparks.stop();
    // Spark's launcher starts executors only from something that looks like an installation.
    Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    SparkConf daemon = new SparkConf().set("spark.master.rest.enabled", "false");
    daemons.add(Master.startRpcEnvAndEndpoint("127.0.0.1", 0, 0, daemon)._1());
    String[] master = {daemons.getFirst().address().toSparkURL()};
    for (String host : List.of("127.0.0.1", "localhost")) {
      String work = folder.resolve(host).toString();
      daemons.add(
          Worker.startRpcEnvAndEndpoint(
              host,
              0,
              0,
              1,
              600,
              master,
              work,
              Option.apply(daemons.size()),
              daemon,
              Option.empty()));
    }
    spark =
        new JavaSparkContext(
            settings
                .setMaster(master[0])
                .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .set("spark.executor.memory", "600m")
                .set("spark.executor.cores", "1")
                .set("spark.shuffle.io.maxRetries", "0")
                .set(
                    "spark.executor.extraJavaOptions",
                    "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions"
                        + " -XX:-BytecodeVerificationRemote --enable-native-access=ALL-UNNAMED")
                .set("spark.executor.extraClassPath", System.getProperty("java.class.path")));
  }

  static List<ProcessHandle> executors() {
    return ProcessHandle.current()
        .children()
        .filter(child -> child.info().command().orElse("").endsWith("java"))
        .toList();
  }

  /** Waits until something holds. The test's time limit ends a wait that is in vain. */
  static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(50);
    }
  }

  void awaitCopies(int expected) throws InterruptedException {
    awaitCopies(expected, () -> {});
  }

  /** Repeats some work until both executors answer, and hold so many blocks between them. */
  void awaitCopies(int expected, Runnable work) throws InterruptedException {
    await(
        () -> {
          work.run();
          Map<String, Integer> held = new HashMap<>();
          for (byte[] answer :
              spark
                  .parallelize(List.of(0), 8)
                  .mapPartitions(
                      _ ->
                          List.of(
                                  Packet.of(
                                      SparkEnv.get().executorId(), new int[] {BlockStore.size()}))
                              .iterator())
                  .collect()) {
            Packet packet = new Packet(answer);
            held.put(packet.text(), packet.ints()[0]);
          }
          return held.size() == 2 && held.values().stream().mapToInt(n -> n).sum() == expected;
        });
  }

  @Override
  public void close() {
    spark.close();
    daemons.reversed().forEach(RpcEnv::shutdown);
    daemons.forEach(RpcEnv::awaitTermination);
    executors().forEach(executor -> executor.onExit().join());
  }
}
