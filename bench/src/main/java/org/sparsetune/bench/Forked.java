package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import picocli.CommandLine;

/**
 * The JMH benchmark behind published figures. A fork runs one contender at one thread count on a
 * batch of matrices. For each it tunes, checks the product, waits for the JIT compiler, and then
 * takes {@link #ITERATIONS} iterations, of which the first is a warm-up.
 */
@State(Scope.Thread)
public class Forked {
  static final int ITERATIONS = 4;

  /** Parts a parameter's items, which may hold spaces and commas. */
  static final String SEPARATOR = "\n";

  /** The options of a {@link Roster} with one contender. */
  @Param("")
  public String roster = "";

  /** Matrices that {@link RawFiles} wrote. */
  @Param("")
  public String matrices = "";

  @Param("1")
  public int threads;

  private final Roster parsed = new Roster();
  private @Nullable Contender contender;
  private Runnable multiply = () -> {};
  private int iteration;

  @Setup(Level.Trial)
  public void parseRoster() {
    new CommandLine(parsed).setExpandAtFiles(false).parseArgs(roster.split(SEPARATOR, -1));
  }

  @Setup(Level.Iteration)
  public void nextMatrix() throws IOException {
    if (iteration++ % ITERATIONS != 0) {
      return;
    }
    if (contender != null) {
      contender.close().run();
      contender = null;
      multiply = () -> {};
    }
    Problem problem = RawFiles.read(Path.of(matrices.split(SEPARATOR, -1)[iteration / ITERATIONS]));
    contender = Contender.fastest(parsed.enter(problem, threads));
    contender.verify(problem, parsed.operation);
    multiply = requireNonNull(contender).multiply();
    System.gc(); // so that no collection of the set-up's garbage runs beside the timing
    Jit.settle(List.of(multiply));
  }

  /** The product goes to an array that outlives the call, so nothing can be optimised away. */
  @Benchmark
  public void multiply() {
    multiply.run();
  }
}
