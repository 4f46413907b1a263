package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.internal.runtime.Job;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.Workers;

/** What the library does to the program around it. Each case runs in a JVM with its own options. */
@Timeout(300)
class HostProgramTest {
  private static String run(String scenario, String... options) throws Exception {
    return Jvm.run(Scenarios.class, scenario, Map.of(), options);
  }

  /** With -Xbatch the caller waits for the JIT compiler, so the count of calls alone decides. */
  @ParameterizedTest
  @ValueSource(strings = {"allocation NATIVE", "allocation SCALAR"})
  void aMultiplyAllocatesNothing(String scenario) throws Exception {
    assertThat(run(scenario, "-Xbatch", "-XX:+UseSerialGC")).isEqualTo("0");
  }

  @Test
  void aBackEndCanBeNamedBeforeAnyMatrixIsMade() throws Exception {
    assertThat(run("backend")).isEqualTo("NATIVE");
  }

  @Test
  void droppedMatricesAreCollectedLongBeforeTheyFillTheMachine() throws Exception {
    assertThat(Long.parseLong(run("drop", "-Xmx128m"))).isLessThan(600L << 20);
  }

  @Test
  void plansNeedNoDirectMemoryAndNoCollection() throws Exception {
    assertThat(run("churn", "-XX:MaxDirectMemorySize=1m", "-XX:+DisableExplicitGC")).isEqualTo("0");
  }

  @Test
  void tuningAndMultiplyingOnManyThreadsFitASmallHeap() throws Exception {
    assertThat(run("threads", "-Xmx64m", "-XX:ActiveProcessorCount=64")).isEqualTo("64");
  }

  @Test
  void theHeapCountsTowardsTheMachinesMemory() throws Exception {
    String heap = Hardware.memoryBytes() / 2 / (1 << 20) + "m";
    assertThat(run("budget", "-Xms" + heap, "-Xmx" + heap)).contains("the heap takes");
  }

  @Test
  void aLongJobLeavesTheOtherProcessorsToOtherCallers() throws Exception {
    assertThat(run("teams", "-XX:ActiveProcessorCount=4")).isEqualTo("4");
  }

  @ParameterizedTest
  @CsvSource({"OMP_PROC_BIND, true", "OMP_PLACES, cores"})
  @EnabledOnOs(OS.LINUX)
  void openMpIsLoadedOnlyWhenUsedAndPinsNobody(String variable, String value) throws Exception {
    assertThat(
            Jvm.run(
                Scenarios.class, "affinity", Map.of(variable, value), "-XX:ActiveProcessorCount=2"))
        .isEqualTo("loaded false, then true; affinity kept");
  }

  /** The scenarios, each of which prints its outcome. */
  static final class Scenarios {
    public static void main(String[] arguments) throws Exception {
      String[] words = arguments[0].split(" ", -1);
      System.out.print(
          switch (words[0]) {
            case "allocation" -> allocatedBytes(Backend.valueOf(words[1]));
            case "backend" -> Backend.NATIVE.resolve();
            case "drop" -> mostHeldWhileDropping();
            case "churn" -> heldAfterManyPlans();
            case "threads" -> threadsOfALargePlan();
            case "budget" -> refusalBesideTheHeap();
            case "teams" -> threadsOfTwoJobs();
            default -> affinityAroundOpenMp();
          });
    }

    private static long allocatedBytes(Backend backend) {
      ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
      try (Plan plan = Plan.tune(Examples.band(100, 10), Options.defaults().backend(backend))) {
        double[] x = new double[100];
        double[] y = new double[100];
        long allocated = -1;
        for (int round = 0; round < 100; round++) {
          long before = threads.getCurrentThreadAllocatedBytes();
          for (int call = 0; call < 1000; call++) {
            plan.multiply(2, x, 0, y);
            plan.multiplyDot(x, y);
          }
          allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        return allocated;
      }
    }

    private static long mostHeldWhileDropping() {
      CsrMatrix first = Examples.band(200_000, 10);
      double[] values = new double[(int) first.nonzeros()];
      long most = 0;
      for (int i = 0; i < 100; i++) {
        most = Math.max(most, first.withValues(values).rows() > 0 ? Hardware.offHeapBytes() : 0);
      }
      return most;
    }

    private static long heldAfterManyPlans() {
      for (int i = 0; i < 300; i++) {
        try (CsrMatrix matrix = Examples.band(500, 8);
            Plan plan = Plan.tune(matrix)) {
          plan.multiply(2, new double[500], 1, new double[500]);
        }
      }
      return Hardware.offHeapBytes();
    }

    private static int threadsOfALargePlan() {
      int rows = 400_000;
      int[] columns = new int[27];
      double[] values = new double[columns.length];
      try (CsrMatrix matrix = Examples.band(rows, columns.length);
          Plan plan = Plan.tune(matrix)) {
        double[] x = Examples.realVector(rows, 1);
        double[] y = x.clone();
        plan.multiply(2, x, -1, y); // scaling needs scratch memory on each thread
        for (int row = 0; row < rows; row++) {
          double expected = -x[row];
          for (int k = matrix.copyRow(row, columns, values, 0) - 1; k >= 0; k--) {
            expected += 2 * values[k] * x[columns[k]];
          }
          assertThat(y[row]).isCloseTo(expected, within(1e-12));
        }
        return plan.explanation().threads();
      }
    }

    /** Neither the heap nor the block is touched, so the test needs little real memory. */
    private static String refusalBesideTheHeap() {
      try (OffHeap block = OffHeap.allocate(Hardware.memoryBytes() / 4 * 3)) {
        return "granted " + block.bytes();
      } catch (OutOfMemoryError e) {
        return e.getMessage();
      }
    }

    /** Two jobs of two tasks each, which end only once all four tasks run at the same time. */
    private static int threadsOfTwoJobs() throws InterruptedException {
      CountDownLatch all = new CountDownLatch(4);
      Set<Thread> threads = ConcurrentHashMap.newKeySet();
      Job meet =
          (_, _) -> {
            threads.add(Thread.currentThread());
            all.countDown();
            while (all.getCount() > 0) {
              LockSupport.parkNanos(100_000);
            }
          };
      Thread other = Thread.ofPlatform().start(() -> Workers.run(meet, 0, 2, 2));
      Workers.run(meet, 0, 2, 2);
      other.join();
      return threads.size();
    }

    private static String affinityAroundOpenMp() throws IOException {
      List<String> before = linesWith("/proc/thread-self/status", "Cpus_allowed");
      List<Boolean> loaded = new ArrayList<>();
      for (Selector selector : List.of(Selector.FEATURES, Selector.BASELINE)) {
        try (Plan plan =
            Plan.tune(Examples.band(5000, 10), Options.defaults().selector(selector))) {
          plan.multiply(new double[5000], new double[5000]);
        }
        loaded.add(!linesWith("/proc/self/maps", "sparsetune-openmp").isEmpty());
      }
      boolean kept = linesWith("/proc/thread-self/status", "Cpus_allowed").equals(before);
      return "loaded %s, then %s; affinity %s"
          .formatted(loaded.get(0), loaded.get(1), kept ? "kept" : "changed");
    }

    private static List<String> linesWith(String file, String word) throws IOException {
      return Files.readAllLines(Path.of(file)).stream()
          .filter(line -> line.contains(word))
          .toList();
    }
  }
}
