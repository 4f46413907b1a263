package org.sparsetune.bench;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import javax.management.JMException;
import javax.management.ObjectName;

/** Warms code up until the JIT compiler is done with it. A busy compiler takes a core. */
final class Jit {
  private static final CompilationMXBean COMPILER = ManagementFactory.getCompilationMXBean();
  private static final long TURN_NANOS = 20_000_000;
  private static final long MOST_NANOS = 5_000_000_000L;
  private static final long POLL_NANOS = 5_000_000;

  /** The polling is compiled too, so a round with no compiling at all would be long in coming. */
  private static final long QUIET_MILLIS = 3;

  private Jit() {}

  /** Runs the actions in turn until a round leaves the compiler next to nothing to do. */
  static void settle(List<Runnable> actions) {
    long start = System.nanoTime();
    long compiled;
    do {
      compiled = COMPILER.getTotalCompilationTime();
      actions.forEach(action -> repeat(action, TURN_NANOS));
      while (isBusy() && System.nanoTime() - start < MOST_NANOS) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    } while (COMPILER.getTotalCompilationTime() - compiled > QUIET_MILLIS
        && System.nanoTime() - start < MOST_NANOS);
  }

  /** Runs an action at least once, and for at least some time. */
  static void repeat(Runnable action, long nanos) {
    long start = System.nanoTime();
    do {
      action.run();
    } while (System.nanoTime() - start < nanos);
  }

  /** Asks as {@code jcmd Compiler.queue} does, which lists each method as Class::name. */
  private static boolean isBusy() {
    try {
      ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
      return ManagementFactory.getPlatformMBeanServer()
          .invoke(commands, "compilerQueue", null, null)
          .toString()
          .contains("::");
    } catch (JMException e) {
      throw new IllegalStateException(e);
    }
  }
}
