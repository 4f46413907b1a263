package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import picocli.CommandLine;

/**
 * The JMH benchmark behind published figures. A fork runs all contenders at one thread count on
 * some matrices. For each it tunes, checks the products and waits for the JIT compiler. The
 * contenders then take turns for {@link #ROUNDS} iterations each, so that all meet the same noise.
 */
@State(Scope.Thread)
public class Forked {
  static final int ROUNDS = 3;

  /** Parts a parameter's items, which may hold spaces and commas. */
  static final String SEPARATOR = "\n";

  /** The options of a {@link Roster}. */
  @Param("")
  public String roster = "";

  /** Matrices that {@link RawFiles} wrote. */
  @Param("")
  public String matrices = "";

  @Param("1")
  public int threads;

  private final Roster parsed = new Roster();
  private final List<Contender> contenders = new ArrayList<>();
  private Runnable multiply = () -> {};
  private int iteration;

  @Setup(Level.Trial)
  public void parseRoster() {
    new CommandLine(parsed).setExpandAtFiles(false).parseArgs(roster.split(SEPARATOR, -1));
  }

  @Setup(Level.Iteration)
  public void nextTurn() throws IOException, InterruptedException {
    int perMatrix = ROUNDS * parsed.names().size();
    if (iteration % perMatrix == 0) {
      enter(Path.of(matrices.split(SEPARATOR, -1)[iteration / perMatrix]));
    }
    multiply = Race.takeTurn(contenders.get(iteration++ % contenders.size()), threads > 1);
  }

  private void enter(Path file) throws IOException {
    contenders.forEach(contender -> contender.close().run());
    contenders.clear();
    multiply = () -> {};
    Problem problem = RawFiles.read(file);
    for (String name : parsed.names()) {
      contenders.add(Contender.fastest(parsed.enter(name, problem, threads)));
      contenders.getLast().verify(problem, parsed.operation);
    }
    System.gc(); // so that no collection of the set-up's garbage runs beside the timing
    Jit.settle(contenders.stream().map(Contender::multiply).toList());
  }

  /** The product goes to an array that outlives the call, so nothing can be optimised away. */
  @Benchmark
  public void multiply() {
    multiply.run();
  }
}
