package org.sparsetune.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;

/** librsb, after its own autotuning. The constants are those of {@code rsb.h}. */
final class Rsb {
  private static final int NO_TRANSPOSE = 'N';
  private static final byte DOUBLE = 'D';
  private static final int WANT_EXECUTING_THREADS = 0x9;
  private static final int COLUMN_MAJOR = 0x4000000;
  private static final int DEFAULT_MATRIX_FLAGS = 0x6102;
  private static final int UPPER_SYMMETRIC = 0x400020;
  private static final int TUNING_ROUNDS = 4;
  private static final double ROUND_SECONDS = 0.02;

  private final Library library;
  private final MethodHandle multiply;

  Rsb(Library library) {
    this.library = library;
    library.check("rsb_lib_init", MemorySegment.NULL);
    multiply =
        library.critical(
            "rsb_spmv",
            FunctionDescriptor.of(
                JAVA_INT, JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_INT, ADDRESS, ADDRESS,
                JAVA_INT));
  }

  /** Returns the whole matrix, and for a symmetric one also its upper triangle. */
  List<Contender> variants(Problem problem, int threads) {
    try (Arena arena = Arena.ofConfined()) {
      library.check(
          "rsb_lib_set_opt", WANT_EXECUTING_THREADS, arena.allocateFrom(JAVA_INT, threads));
    }
    Contender whole = tuned(problem, problem, 0);
    return problem.matrix.isSymmetric()
        ? List.of(whole, tuned(problem, problem.upperTriangle(), UPPER_SYMMETRIC))
        : List.of(whole);
  }

  private Contender tuned(Problem problem, Problem stored, int flags) {
    MemorySegment one = Arena.ofAuto().allocateFrom(JAVA_DOUBLE, 1.0);
    MemorySegment zero = Arena.ofAuto().allocateFrom(JAVA_DOUBLE, 0.0);
    MemorySegment handle;
    long start = System.nanoTime();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment holder = arena.allocateFrom(ADDRESS, create(arena, stored, flags));
      MemorySegment none = MemorySegment.NULL;
      library.check(
          "rsb_tune_spmm",
          holder,
          none,
          none,
          TUNING_ROUNDS,
          ROUND_SECONDS,
          NO_TRANSPOSE,
          one,
          none,
          1,
          COLUMN_MAJOR,
          arena.allocateFrom(JAVA_DOUBLE, problem.x),
          problem.cols,
          zero,
          arena.allocate(JAVA_DOUBLE, problem.rows),
          problem.rows);
      handle = holder.get(ADDRESS, 0);
    }
    double seconds = (System.nanoTime() - start) * 1e-9;
    MemorySegment x = MemorySegment.ofArray(problem.x);
    MemorySegment y = MemorySegment.ofArray(problem.y);
    Runnable run =
        () -> {
          int status;
          try {
            status = (int) multiply.invokeExact(NO_TRANSPOSE, one, handle, x, 1, zero, y, 1);
          } catch (Throwable e) {
            throw new IllegalStateException(e);
          }
          Library.requireSuccess("rsb_spmv", status);
        };
    Runnable close = () -> library.call(ADDRESS, "rsb_mtx_free", handle);
    return new Contender("rsb", run, () -> problem.y, close, seconds, null);
  }

  private MemorySegment create(Arena arena, Problem stored, int flags) {
    MemorySegment status = arena.allocate(JAVA_INT);
    Object handle =
        library.call(
            ADDRESS,
            "rsb_mtx_alloc_from_csr_const",
            arena.allocateFrom(JAVA_DOUBLE, stored.values),
            arena.allocateFrom(JAVA_INT, stored.rowPtr),
            arena.allocateFrom(JAVA_INT, stored.colIdx),
            stored.values.length,
            DOUBLE,
            stored.rows,
            stored.cols,
            1,
            1,
            DEFAULT_MATRIX_FLAGS | flags,
            status);
    Library.requireSuccess("rsb_mtx_alloc_from_csr_const", status.get(JAVA_INT, 0));
    return (MemorySegment) handle;
  }
}
