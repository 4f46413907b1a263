package org.sparsetune.bench;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The quick JMH benchmark, for the tuning loop. Its iterations take the contenders in turn, in this
 * process and on the same vectors, so that all meet the same noise.
 */
@State(Scope.Thread)
public class Race {
  /** Long enough for the last contender's workers to stop spinning. */
  private static final int PAUSE_MILLIS = 15;

  private static final long WARM_NANOS = 3_000_000;

  /** A name's fastest contender, and the seconds of its best iteration. */
  record Result(Contender contender, double seconds) {}

  // JMH makes the state itself, and so cannot be handed these.
  private static List<Contender> contenders = List.of();
  private static boolean pauses;

  /** Its one thread both sets up and runs, since a second OpenMP team would slow the first. */
  private static final ExecutorService RUNNER =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());

  private Runnable current = () -> {};
  private int turn;

  /** Lends JMH the one running thread. */
  public static final class Lender extends AbstractExecutorService {
    public Lender(int threads, String prefix) {}

    @Override
    public void execute(Runnable task) {
      RUNNER.execute(task);
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
      return List.of();
    }

    @Override
    public boolean isShutdown() {
      return true;
    }

    @Override
    public boolean isTerminated() {
      return true;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      return true;
    }
  }

  @Setup(Level.Iteration)
  public void nextContender() throws InterruptedException {
    current = takeTurn(contenders.get(turn++ % contenders.size()), pauses);
  }

  /** Returns a contender's multiply, once it has the cores and the caches to itself. */
  static Runnable takeTurn(Contender contender, boolean hasWorkers) throws InterruptedException {
    if (hasWorkers) {
      Thread.sleep(PAUSE_MILLIS);
    }
    Jit.repeat(contender.multiply(), WARM_NANOS);
    return contender.multiply();
  }

  @Benchmark
  public void multiply() {
    current.run();
  }

  /** Enters, checks and times the roster's contenders. */
  static Map<String, Result> run(
      Roster roster, Problem problem, int threads, int rounds, int millis) throws RunnerException {
    pauses = threads > 1;
    onRunner(() -> contenders = roster.enter(problem, threads));
    try {
      onRunner(() -> contenders.forEach(contender -> contender.verify(problem, roster.operation)));
      onRunner(() -> Jit.settle(contenders.stream().map(Contender::multiply).toList()));
      Map<String, Result> best = new LinkedHashMap<>();
      int turn = 0;
      for (IterationResult iteration : iterate(rounds * contenders.size(), millis)) {
        Contender contender = contenders.get(turn++ % contenders.size());
        Result result = new Result(contender, iteration.getPrimaryResult().getScore());
        best.merge(contender.name(), result, (a, b) -> a.seconds() <= b.seconds() ? a : b);
      }
      return best;
    } finally {
      onRunner(() -> contenders.forEach(contender -> contender.close().run()));
      contenders = List.of();
    }
  }

  private static void onRunner(Runnable action) {
    CompletableFuture.runAsync(action, RUNNER).join();
  }

  private static Collection<IterationResult> iterate(int iterations, int millis)
      throws RunnerException {
    System.setProperty("jmh.executor", "CUSTOM");
    System.setProperty("jmh.executor.class", Lender.class.getName());
    RunResult result =
        new Runner(
                new OptionsBuilder()
                    .include(Race.class.getName())
                    .mode(Mode.AverageTime)
                    .timeUnit(TimeUnit.SECONDS)
                    .forks(0)
                    .warmupIterations(0)
                    .measurementIterations(iterations)
                    .measurementTime(TimeValue.milliseconds(millis))
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build())
            .runSingle();
    return result.getBenchmarkResults().iterator().next().getIterationResults();
  }
}
