package org.sparsetune.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** AMD's AOCL-Sparse, with 32-bit indices. The constants are those of its header of types. */
record Aocl(Library library) {
  private static final int OPERATION_NONE = 111;
  private static final int GENERAL = 0;
  private static final int SYMMETRIC = 1;
  private static final int UPPER = 1;
  private static final String SET_THREADS = "omp_set_num_threads";

  /** Returns plain and optimised, and for a symmetric matrix optimised on one triangle too. */
  List<Supplier<Contender>> makers(Problem problem, int threads, int calls) {
    setThreads(threads);
    List<Supplier<Contender>> makers = new ArrayList<>();
    makers.add(() -> variant(problem, problem, GENERAL, 0));
    makers.add(() -> variant(problem, problem, GENERAL, calls));
    if (problem.matrix.isSymmetric()) {
      Problem upper = problem.upperTriangle();
      makers.add(() -> variant(problem, upper, SYMMETRIC, calls));
    }
    return makers;
  }

  /** MKL may have loaded another OpenMP runtime for the whole process, which AOCL then runs on. */
  private void setThreads(int threads) {
    library.call(JAVA_INT, SET_THREADS, threads);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment global =
          (MemorySegment)
              new Library(Linker.nativeLinker().defaultLookup())
                  .call(ADDRESS, "dlsym", MemorySegment.NULL, arena.allocateFrom(SET_THREADS));
      if (global.address() != 0) {
        new Library(_ -> Optional.of(global)).call(JAVA_INT, SET_THREADS, threads);
      }
    }
  }

  /** With no calls to expect, it is not optimised. */
  private Contender variant(Problem problem, Problem stored, int type, int calls) {
    Arena arena = Arena.ofConfined();
    MemorySegment created = arena.allocate(ADDRESS);
    library.check("aoclsparse_create_mat_descr", created);
    MemorySegment descriptor = created.get(ADDRESS, 0);
    library.check("aoclsparse_set_mat_type", descriptor, type);
    library.check("aoclsparse_set_mat_fill_mode", descriptor, UPPER);
    library.check(
        "aoclsparse_create_dcsr",
        created,
        0,
        stored.rows,
        stored.cols,
        stored.rowPtr[stored.rows],
        arena.allocateFrom(JAVA_INT, stored.rowPtr),
        Library.aligned(arena, MemorySegment.ofArray(stored.colIdx)),
        Library.aligned(arena, MemorySegment.ofArray(stored.values)));
    MemorySegment handle = created.get(ADDRESS, 0);
    double seconds = calls > 0 ? optimise(handle, descriptor, calls) : 0;
    Runnable run =
        library.bind(
            "aoclsparse_dmv",
            OPERATION_NONE,
            arena.allocateFrom(JAVA_DOUBLE, 1),
            handle,
            descriptor,
            MemorySegment.ofArray(problem.x),
            arena.allocateFrom(JAVA_DOUBLE, 0),
            MemorySegment.ofArray(problem.y));
    Runnable close =
        () -> {
          library.check("aoclsparse_destroy", created);
          library.check("aoclsparse_destroy_mat_descr", descriptor);
          arena.close();
        };
    return new Contender("aocl", run, () -> problem.y, close, seconds, null);
  }

  private double optimise(MemorySegment handle, MemorySegment descriptor, int calls) {
    library.check("aoclsparse_set_mv_hint", handle, OPERATION_NONE, descriptor, calls);
    Runnable optimise = library.bind("aoclsparse_optimize", handle);
    long start = System.nanoTime();
    optimise.run();
    return (System.nanoTime() - start) * 1e-9;
  }
}
