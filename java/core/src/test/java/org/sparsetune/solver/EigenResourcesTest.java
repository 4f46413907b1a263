package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Jvm;
import org.sparsetune.Options;
import org.sparsetune.internal.runtime.MemoryBudget;

/** The memory and the threads that searches take, in a JVM that has no workers and no collector. */
class EigenResourcesTest {
  @Test
  void searchesFreeAllTheirMemoryAndKeepToOneThread() throws Exception {
    assertThat(
            Jvm.run(
                EigenResourcesTest.class,
                "",
                Map.of(),
                "-XX:TieredStopAtLevel=1",
                "-XX:ActiveProcessorCount=2",
                "-XX:+UnlockExperimentalVMOptions",
                "-XX:+UseEpsilonGC",
                "-Xmx2g"))
        .endsWith("bytes left: 0; workers on one thread: false, on two: true");
  }

  /** Returns a ring whose neighbours lie far apart. */
  private static CsrMatrix ring(double diagonal, double beside) {
    int rows = 50_021;
    CsrMatrix.Builder ring = CsrMatrix.builder(rows, rows);
    for (int i = 0; i < rows; i++) {
      int next = (i + 17_919) % rows;
      ring.add(i, i, diagonal).add(i, next, beside).add(next, i, beside);
    }
    return ring.finish(1);
  }

  public static void main(String[] unused) {
    CsrMatrix a = ring(2.001, -1);
    CsrMatrix mass = ring(4, 1);
    Options one = Options.defaults().threads(1);
    long held = MemoryBudget.heldBytes();
    Eigensolver solver = Eigensolver.of(a, one).mass(mass).maxIterations(20);
    assertThat(solver.smallest(1).method()).contains("amg");
    assertThat(solver.nearest(0.5, 1).method()).contains("shift and invert");
    solver.listener(
        (_, _) -> {
          throw new ArithmeticException();
        });
    assertThatThrownBy(() -> solver.smallest(1)).isInstanceOf(ArithmeticException.class);
    TruncatedSvd.of(a, one).maxIterations(1).largest(1);
    long left = MemoryBudget.heldBytes() - held;
    boolean onOne = hasWorkers();
    TruncatedSvd.of(a, one.threads(2)).maxIterations(1).largest(1);
    System.out.print(
        "bytes left: " + left + "; workers on one thread: " + onOne + ", on two: " + hasWorkers());
  }

  private static boolean hasWorkers() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().startsWith("sparsetune-"));
  }
}
