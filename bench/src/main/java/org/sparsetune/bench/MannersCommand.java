package org.sparsetune.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.stat.StatUtils;
import org.sparsetune.Options;
import org.sparsetune.io.Generators;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "manners",
    description = "Measures the processor time that the workers take when multiplies are rare.")
final class MannersCommand implements Callable<Integer> {
  private static final long RUN_NANOS = 700_000_000;

  @Option(
      names = "--every",
      split = ",",
      paramLabel = "MICROSECONDS",
      description = "From the start of one multiply to the next (default: 0,200,500,2000).")
  private List<Integer> periods = List.of(0, 200, 500, 2000);

  @Parameters(
      paramLabel = "GENERATOR",
      arity = "0..1",
      description = "Default: one of about 0.1 ms.")
  private String source = "gen:band:25000";

  @Override
  public Integer call() {
    Problem problem = new Problem(Generators.generate(source));
    Contender plan = Operation.PLAIN.plan("native", problem, Options.defaults());
    Jit.settle(List.of(plan.multiply()));
    System.out.println("every, us   median multiply, us   share of a core for each worker");
    for (int period : periods) {
      measure(plan.multiply(), period);
    }
    plan.close().run();
    return 0;
  }

  private static void measure(Runnable multiply, int period) {
    DoubleStream.Builder micros = DoubleStream.builder();
    double busy = workerNanos();
    long start = System.nanoTime();
    for (long due = start; System.nanoTime() - start < RUN_NANOS; due += 1000L * period) {
      while (System.nanoTime() < due) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      long before = System.nanoTime();
      multiply.run();
      micros.add((System.nanoTime() - before) * 1e-3);
    }
    double share = (workerNanos() - busy) / (System.nanoTime() - start);
    System.out.printf(
        Locale.ROOT,
        "%9d %21.1f %32.0f%%%n",
        period,
        StatUtils.percentile(micros.build().toArray(), 50),
        100 * share);
  }

  private static double workerNanos() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("sparsetune-"))
        .mapToLong(thread -> threads.getThreadCpuTime(thread.threadId()))
        .average()
        .orElse(0);
  }
}
