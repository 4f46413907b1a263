package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.sparsetune.solver.Eigensolver;
import org.sparsetune.solver.TruncatedSvd;

/** Searches on one thread start no worker, in a JVM that has none yet. */
class OneThreadEigenTest {
  @Test
  void startsNoWorker() throws Exception {
    assertThat(Jvm.run(OneThreadEigenTest.class, "", Map.of(), "-XX:ActiveProcessorCount=4"))
        .endsWith("workers on one thread: false, on four: true");
  }

  public static void main(String[] unused) {
    int rows = 100_003;
    CsrMatrix.Builder chain = CsrMatrix.builder(rows, rows);
    CsrMatrix.Builder lumped = CsrMatrix.builder(rows, rows);
    for (int i = 0; i < rows; i++) {
      int next = (i + 37_919) % rows;
      chain.add(i, i, 1.5).add(i, next, -1).add(next, i, -1);
      lumped.add(i, i, 2);
    }
    CsrMatrix a = chain.finish(1);
    Options one = Options.defaults().threads(1);
    Eigensolver.of(a, one).mass(lumped.finish(1)).maxIterations(20).smallest(1);
    TruncatedSvd.of(a, one).maxIterations(1).largest(1);
    boolean onOne = hasWorkers();
    TruncatedSvd.of(a, one.threads(4)).maxIterations(1).largest(1);
    System.out.println("workers on one thread: " + onOne + ", on four: " + hasWorkers());
  }

  private static boolean hasWorkers() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().startsWith("sparsetune-"));
  }
}
