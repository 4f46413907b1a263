package org.sparsetune.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;

/** Intel MKL's inspector-executor multiply. The constants are those of {@code mkl_spblas.h}. */
final class Mkl {
  private static final int THREADING_GNU = 3;
  private static final int NON_TRANSPOSE = 10;
  private static final int GENERAL = 20;
  private static final int SYMMETRIC = 21;
  private static final int UPPER = 41;
  private static final int NON_UNIT = 50;
  private static final int MEMORY_AGGRESSIVE = 81;
  private static final int EXPECTED_CALLS = 1_000_000;
  private static final MemoryLayout DESCRIPTOR =
      MemoryLayout.structLayout(JAVA_INT, JAVA_INT, JAVA_INT);

  private final Library library;
  private final MethodHandle multiply;

  Mkl(Library library) {
    this.library = library;
    library.call(JAVA_INT, "MKL_Set_Threading_Layer", THREADING_GNU);
    multiply =
        library.critical(
            "mkl_sparse_d_mv",
            FunctionDescriptor.of(
                JAVA_INT,
                JAVA_INT,
                JAVA_DOUBLE,
                ADDRESS,
                DESCRIPTOR,
                ADDRESS,
                JAVA_DOUBLE,
                ADDRESS));
  }

  /** Returns plain and optimised, and for a symmetric matrix both again on one triangle. */
  List<Contender> variants(Problem problem, int threads) {
    library.call(JAVA_INT, "MKL_Set_Num_Threads_Local", threads);
    List<Contender> variants = new ArrayList<>();
    variants.add(variant(problem, problem, GENERAL, false));
    variants.add(variant(problem, problem, GENERAL, true));
    if (problem.isSymmetric()) {
      Problem upper = problem.upperTriangle();
      variants.add(variant(problem, upper, SYMMETRIC, false));
      variants.add(variant(problem, upper, SYMMETRIC, true));
    }
    return variants;
  }

  private Contender variant(Problem problem, Problem stored, int type, boolean optimised) {
    Arena arena = Arena.ofConfined();
    MemorySegment rowPtr = arena.allocateFrom(JAVA_INT, stored.rowPtr);
    MemorySegment created = arena.allocate(ADDRESS);
    library.check(
        "mkl_sparse_d_create_csr",
        created,
        0,
        stored.rows,
        stored.cols,
        rowPtr,
        rowPtr.asSlice(Integer.BYTES),
        aligned(arena, MemorySegment.ofArray(stored.colIdx)),
        aligned(arena, MemorySegment.ofArray(stored.values)));
    MemorySegment handle = created.get(ADDRESS, 0);
    MemorySegment descriptor = arena.allocateFrom(JAVA_INT, type, UPPER, NON_UNIT);
    double seconds = optimised ? optimise(handle, descriptor) : 0;
    MemorySegment x = MemorySegment.ofArray(problem.x);
    MemorySegment y = MemorySegment.ofArray(problem.y);
    Runnable run =
        () -> {
          int status;
          try {
            status = (int) multiply.invokeExact(NON_TRANSPOSE, 1.0, handle, descriptor, x, 0.0, y);
          } catch (Throwable e) {
            throw new IllegalStateException(e);
          }
          Library.requireSuccess("mkl_sparse_d_mv", status);
        };
    Runnable close =
        () -> {
          library.check("mkl_sparse_destroy", handle);
          arena.close();
        };
    return new Contender("mkl", run, () -> problem.y, close, seconds, null);
  }

  private static MemorySegment aligned(Arena arena, MemorySegment array) {
    return arena.allocate(array.byteSize(), 64).copyFrom(array);
  }

  private double optimise(MemorySegment handle, MemorySegment descriptor) {
    Library.Struct byValue = new Library.Struct(DESCRIPTOR, descriptor);
    library.check("mkl_sparse_set_mv_hint", handle, NON_TRANSPOSE, byValue, EXPECTED_CALLS);
    library.check("mkl_sparse_set_memory_hint", handle, MEMORY_AGGRESSIVE);
    long start = System.nanoTime();
    library.check("mkl_sparse_optimize", handle);
    return (System.nanoTime() - start) * 1e-9;
  }
}
