package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sparsetune.solver.Meshes.assertSolves;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Jvm;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.face.BuiltIn;
import org.sparsetune.internal.runtime.MemoryBudget;
import org.sparsetune.internal.runtime.OffHeap;

/** The memory and the threads that solvers take. Other tests take both, so each has its own JVM. */
class ResourcesTest {
  private static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  /** The Epsilon collector never collects, so only closing can free anything. */
  @ParameterizedTest
  @ValueSource(strings = {"-Dsparsetune.isa=portable", "-Dsparsetune.library=missing"})
  void closingFreesAllMemoryAtOnce(String option) throws Exception {
    assertThat(
            Jvm.run(
                EveryOwner.class,
                "",
                Map.of(),
                option,
                QUICK_START,
                "-XX:+UnlockExperimentalVMOptions",
                "-XX:+UseEpsilonGC",
                "-Xmx2g"))
        .endsWith("leaks: []");
  }

  @Test
  void oneThreadIsAllThatSaddlePointsAndJacobiUseIfTheOptionsSaySo() throws Exception {
    assertThat(Jvm.run(OneThread.class, "", Map.of(), QUICK_START, "-XX:ActiveProcessorCount=2"))
        .endsWith("workers: 0, and with two threads 1");
  }

  @Test
  void onlyWhatMayBeDroppedAsksForACollection() throws Exception {
    assertThat(
            Jvm.run(
                Collections.class,
                "",
                Map.of(),
                QUICK_START,
                "-Xms512m",
                "-Xmx512m",
                "-XX:+UseSerialGC"))
        .endsWith("while building 0, before the next build 1");
  }

  /** Takes memory that it never touches, and prints how many collections that caused. */
  static final class Collections {
    private static long count() {
      return ManagementFactory.getGarbageCollectorMXBeans().stream()
          .mapToLong(GarbageCollectorMXBean::getCollectionCount)
          .sum();
    }

    public static void main(String[] args) {
      long before = count();
      List<OffHeap> blocks = new ArrayList<>();
      try (MemoryBudget.Build _ = MemoryBudget.beginBuild()) {
        while (blocks.size() < 4) {
          blocks.add(OffHeap.allocate(60 << 20));
        }
      }
      long building = count() - before;
      MemoryBudget.collectIfDue();
      blocks.forEach(OffHeap::close);
      System.out.print(
          "while building " + building + ", before the next build " + (count() - before));
    }
  }

  /** Uses each thing that owns memory, and prints the names of those that left some. */
  static final class EveryOwner {
    private static final List<String> LEAKS = new ArrayList<>();

    private static void check(String name, Runnable use) {
      long before = MemoryBudget.heldBytes();
      use.run();
      if (MemoryBudget.heldBytes() != before) {
        LEAKS.add(name + " " + (MemoryBudget.heldBytes() - before));
      }
    }

    public static void main(String[] arguments) {
      CsrMatrix grid = Meshes.shuffled(Meshes.poisson(105), 1);
      CsrMatrix flow = new SaddlePointTest.Flow(1, 0.05, 0, 0).on(45);
      CsrMatrix solid = Meshes.truss(2, Meshes.positions(12, 200), 12);
      Map<String, Function<CsrMatrix, Preconditioner>> kinds =
          Map.of(
              "amg",
              Preconditioner::amg,
              "ic0",
              Preconditioner::ic0,
              "ilu0",
              Preconditioner::ilu0,
              "saddlePoint",
              Preconditioner::saddlePoint);
      kinds.forEach(
          (name, kind) -> {
            CsrMatrix a = name.equals("saddlePoint") ? flow : grid;
            check(
                name,
                () -> {
                  Preconditioner first = kind.apply(a);
                  try (Plan plan = Plan.tune(a);
                      Solver solver = Solver.gmres(plan).preconditioner(first)) {
                    updateAndFail(solver.maxIterations(3), a);
                  }
                  close(first);
                });
          });
      for (CsrMatrix a : List.of(grid, flow, solid, Meshes.convection(70, 30))) {
        check(
            "auto on " + a,
            () -> {
              try (Solver solver = Solver.auto(a)) {
                assertSolves(solver, a);
                updateAndFail(solver.maxIterations(60), a);
              }
            });
      }
      check("triangle", () -> TriangularSolver.lower(grid).close());
      check("refused triangle", () -> assertThatThrownBy(() -> TriangularSolver.upper(flow)));
      System.out.print("leaks: " + LEAKS);
    }

    private static void close(Preconditioner preconditioner) {
      if (preconditioner instanceof Multigrid cycle) {
        cycle.close();
      } else {
        ((BuiltIn) preconditioner).close();
      }
    }

    /** Gives good values and bad ones, and ends solves early in each way. */
    private static void updateAndFail(Solver solver, CsrMatrix a) {
      double[] b = Systems.random(a.rows(), 1);
      try (CsrMatrix byRows = a.inRowOrder()) {
        double[] good = Meshes.values(a);
        double[] notFinite = good.clone();
        notFinite[good.length / 2] = Double.NaN;
        double[] weakDiagonal = Systems.map(good, value -> value > 0 ? 0.9 * value : value);
        for (double[] values :
            List.of(
                Systems.map(good, value -> 2 * value),
                notFinite,
                weakDiagonal,
                new double[good.length],
                good)) {
          try (CsrMatrix next = byRows.withValues(values)) {
            solver.update(next).solve(b, new double[b.length]);
          }
        }
        assertThatThrownBy(() -> solver.update(new double[1]));
        Thread.currentThread().interrupt();
        assertThat(solver.update(byRows).solve(b, new double[b.length]).outcome())
            .isEqualTo(Outcome.INTERRUPTED);
        assertThat(Thread.interrupted()).isTrue();
        solver.listener(
            (_, _) -> {
              throw new ArithmeticException();
            });
        assertThatThrownBy(() -> solver.solve(b, new double[b.length]))
            .isInstanceOf(ArithmeticException.class);
      }
    }
  }

  /** Solves systems that are large enough for several threads, and counts the workers. */
  static final class OneThread {
    public static void main(String[] arguments) {
      int rows = 100_000;
      CsrMatrix.Builder chain = CsrMatrix.builder(rows, rows).add(0, 0, 9);
      IntStream.range(1, rows).forEach(i -> Meshes.addEdge(chain.add(i, i, 9), i - 1, i, 1));
      CsrMatrix dominant = chain.finish(1);
      CsrMatrix flow = new SaddlePointTest.Flow(1, 0.05, 0, 0).entries(90).finish(1);
      Options one = Options.defaults().threads(1);
      Solver jacobi = Solver.auto(dominant, one);
      assertSolves(jacobi, dominant);
      assertThat(jacobi.explain()).contains("with jacobi");
      assertSolves(jacobi.update(dominant), dominant);
      assertSolves(Solver.auto(flow, one), flow);
      assertSolves(
          Solver.minres(Plan.tune(flow, one))
              .preconditioner(Preconditioner.saddlePoint(flow, one))
              .update(flow),
          flow);
      long alone = workers();
      Preconditioner.saddlePoint(flow, one.threads(2));
      System.out.print("workers: " + alone + ", and with two threads " + workers());
    }

    private static long workers() {
      return Thread.getAllStackTraces().keySet().stream()
          .filter(thread -> thread.getName().startsWith("sparsetune-"))
          .count();
    }
  }
}
