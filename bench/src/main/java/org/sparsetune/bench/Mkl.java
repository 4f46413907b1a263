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
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.sparsetune.ComplexMatrix;

/** Intel MKL's inspector-executor multiply. The constants are those of {@code mkl_spblas.h}. */
final class Mkl implements PeerCg.Blas {
  private static final int THREADING_GNU = 3;
  private static final int ENABLE_AVX2 = 2;
  static final int NON_TRANSPOSE = 10;
  static final int TRANSPOSE = 11;
  private static final int ROW_MAJOR = 101;
  private static final int GENERAL = 20;
  private static final int SYMMETRIC = 21;
  private static final int HERMITIAN = 22;
  private static final int UPPER = 41;
  private static final int NON_UNIT = 50;
  private static final int MEMORY_AGGRESSIVE = 81;
  private static final MemoryLayout DESCRIPTOR =
      MemoryLayout.structLayout(JAVA_INT, JAVA_INT, JAVA_INT);

  private static final MemoryLayout COMPLEX = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_DOUBLE);

  private final Library library;
  private final MethodHandle dot;
  private final MethodHandle axpby;

  Mkl(Library library) {
    this.library = library;
    library.call(JAVA_INT, "MKL_Set_Threading_Layer", THREADING_GNU);
    dot =
        library.critical(
            "cblas_ddot",
            FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT, ADDRESS, JAVA_INT, ADDRESS, JAVA_INT));
    axpby =
        library.critical(
            "cblas_daxpby",
            FunctionDescriptor.ofVoid(
                JAVA_INT, JAVA_DOUBLE, ADDRESS, JAVA_INT, JAVA_DOUBLE, ADDRESS, JAVA_INT));
  }

  Library withThreads(int threads) {
    library.call(JAVA_INT, "MKL_Set_Num_Threads_Local", threads);
    return library;
  }

  /**
   * Keeps MKL to its AVX2 kernels, which on some Xeons beat its AVX-512 ones. It must come first.
   */
  void limitToAvx2() {
    library.call(JAVA_INT, "MKL_Enable_Instructions", ENABLE_AVX2);
  }

  /** One way to hand MKL a matrix. A side above 1 asks for its block format. */
  private record Form(Problem entries, int type, int side) {}

  List<Contender> variants(Problem problem, int threads, Operation operation) {
    return makers(problem, threads, operation, Contender.MANY_CALLS).stream()
        .map(Supplier::get)
        .toList();
  }

  /**
   * Returns plain and optimised, for a symmetric matrix both again on one triangle, and for one
   * with blocks all of those again in blocks.
   */
  List<Supplier<Contender>> makers(Problem problem, int threads, Operation operation, int calls) {
    withThreads(threads);
    Problem whole = operation.stored(problem);
    int mirrored = typeOf(problem, operation);
    Problem upper = mirrored == GENERAL ? null : problem.upperTriangle();
    List<Supplier<Contender>> makers = new ArrayList<>();
    for (int side : IntStream.of(1, whole.blockSide()).distinct().toArray()) {
      for (int hint : new int[] {0, calls}) {
        makers.add(() -> variant(problem, new Form(whole, GENERAL, side), operation, hint));
        if (upper != null) {
          makers.add(() -> variant(problem, new Form(upper, mirrored, side), operation, hint));
        }
      }
    }
    return makers;
  }

  private static int typeOf(Problem problem, Operation operation) {
    if (operation != Operation.COMPLEX) {
      return problem.matrix.isSymmetric() ? SYMMETRIC : GENERAL;
    }
    try (ComplexMatrix matrix = problem.complex().matrix()) {
      return matrix.isSymmetric() ? SYMMETRIC : matrix.isHermitian() ? HERMITIAN : GENERAL;
    }
  }

  /** Returns the variant that multiplies fastest, and closes the others. */
  Contender fastest(Problem problem, int threads) {
    return Contender.fastest(variants(problem, threads, Operation.PLAIN));
  }

  /** Replaces a handle by one of the same matrix in blocks. */
  private MemorySegment inBlocks(Arena arena, MemorySegment csr, int side) {
    MemorySegment converted = arena.allocate(ADDRESS);
    library.check("mkl_sparse_convert_bsr", csr, side, ROW_MAJOR, NON_TRANSPOSE, converted);
    library.check("mkl_sparse_destroy", csr);
    return converted.get(ADDRESS, 0);
  }

  /** With no calls to expect, it is not optimised. */
  private Contender variant(Problem problem, Form stored, Operation operation, int calls) {
    Arena arena = Arena.ofConfined();
    MemorySegment csr = create(arena, stored.entries(), operation);
    long start = System.nanoTime();
    MemorySegment handle = stored.side() == 1 ? csr : inBlocks(arena, csr, stored.side());
    double converting = (System.nanoTime() - start) * 1e-9;
    Library.Struct descriptor =
        new Library.Struct(
            DESCRIPTOR, arena.allocateFrom(JAVA_INT, stored.type(), UPPER, NON_UNIT));
    int form = operation == Operation.TRANSPOSED ? TRANSPOSE : NON_TRANSPOSE;
    double seconds =
        converting + (calls > 0 ? optimise(handle, descriptor, form, operation, calls) : 0);
    MemorySegment x = operation.x(problem);
    MemorySegment y = operation.y(problem);
    int n = Operation.VECTORS;
    Runnable run =
        switch (operation) {
          case FLOAT -> library.bind("mkl_sparse_s_mv", form, 1f, handle, descriptor, x, 0f, y);
          case COMPLEX ->
              library.bind(
                  "mkl_sparse_z_mv",
                  form,
                  complex(arena, 1),
                  handle,
                  descriptor,
                  x,
                  complex(arena, 0),
                  y);
          case EIGHT ->
              library.bind(
                  "mkl_sparse_d_mm", form, 1.0, handle, descriptor, ROW_MAJOR, x, n, n, 0.0, y, n);
          case PLAIN, TRANSPOSED ->
              library.bind("mkl_sparse_d_mv", form, 1.0, handle, descriptor, x, 0.0, y);
        };
    Runnable close =
        () -> {
          library.check("mkl_sparse_destroy", handle);
          arena.close();
        };
    return new Contender("mkl", run, () -> operation.product(problem, y), close, seconds, null);
  }

  private static Library.Struct complex(Arena arena, double real) {
    return new Library.Struct(COMPLEX, arena.allocateFrom(JAVA_DOUBLE, real, 0));
  }

  /** Returns the handle of a copy of a matrix. */
  MemorySegment create(Arena arena, Problem stored, Operation operation) {
    boolean single = operation == Operation.FLOAT;
    boolean complex = operation == Operation.COMPLEX;
    MemorySegment rowPtr = arena.allocateFrom(JAVA_INT, stored.rowPtr);
    MemorySegment created = arena.allocate(ADDRESS);
    library.check(
        single
            ? "mkl_sparse_s_create_csr"
            : complex ? "mkl_sparse_z_create_csr" : "mkl_sparse_d_create_csr",
        created,
        0,
        stored.rows,
        stored.cols,
        rowPtr,
        rowPtr.asSlice(Integer.BYTES),
        Library.aligned(arena, MemorySegment.ofArray(stored.colIdx)),
        Library.aligned(
            arena,
            single
                ? MemorySegment.ofArray(Operation.floats(stored.values))
                : MemorySegment.ofArray(complex ? stored.complex().values() : stored.values)));
    return created.get(ADDRESS, 0);
  }

  private double optimise(
      MemorySegment handle, Library.Struct descriptor, int form, Operation operation, int calls) {
    if (operation == Operation.EIGHT) {
      library.check(
          "mkl_sparse_set_mm_hint", handle, form, descriptor, ROW_MAJOR, Operation.VECTORS, calls);
    } else {
      library.check("mkl_sparse_set_mv_hint", handle, form, descriptor, calls);
    }
    library.check("mkl_sparse_set_memory_hint", handle, MEMORY_AGGRESSIVE);
    Runnable optimise = library.bind("mkl_sparse_optimize", handle);
    long start = System.nanoTime();
    optimise.run();
    return (System.nanoTime() - start) * 1e-9;
  }

  @Override
  public double dot(double[] x, double[] y) {
    try {
      return (double)
          dot.invokeExact(x.length, MemorySegment.ofArray(x), 1, MemorySegment.ofArray(y), 1);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void axpby(double a, double[] x, double b, double[] y) {
    try {
      axpby.invokeExact(x.length, a, MemorySegment.ofArray(x), 1, b, MemorySegment.ofArray(y), 1);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
