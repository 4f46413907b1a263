package org.sparsetune.internal.select;

import org.sparsetune.Options;
import org.sparsetune.internal.backend.Engine;
import org.sparsetune.internal.encode.Target;
import org.sparsetune.internal.hardware.Caches;
import org.sparsetune.internal.matrix.CsrStorage;

/** Fits a matrix to the machine: how many threads it can use, and where it will be cached. */
public final class Targets {
  /** A thread's share must outlast a fork and join. */
  private static final long LEAST_WORK_PER_THREAD = 4000;

  private Targets() {}

  public static Target of(CsrStorage matrix, Options options, Engine engine, boolean fewValues) {
    long work = matrix.nonzeros() + matrix.rows();
    int used = Math.clamp(work / LEAST_WORK_PER_THREAD, 1, options.threads());
    Caches caches = Caches.current();
    long bytes = matrix.nonzeros() * (fewValues ? 2 : 10);
    // Other programs, or other guests of a host, also fill the shared cache.
    Target.Residence residence =
        bytes <= caches.l2Bytes() * used
            ? Target.Residence.PRIVATE_CACHE
            : bytes <= caches.usableBytes() / 4
                ? Target.Residence.SHARED_CACHE
                : Target.Residence.MEMORY;
    return new Target(
        used,
        caches,
        engine.layouts(),
        Target.TASK_ENTRIES,
        residence,
        fewValues,
        options.reproducible());
  }

  /** Returns the bytes of the matrix as CSR, with x and y. */
  public static long workingSet(CsrStorage matrix) {
    return 12 * matrix.nonzeros() + 16L * matrix.rows() + 8L * matrix.cols();
  }
}
