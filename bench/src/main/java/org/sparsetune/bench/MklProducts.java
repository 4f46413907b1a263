package org.sparsetune.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** MKL's products of sparse matrices, each with its rows sorted. Closing it frees the operands. */
final class MklProducts implements AutoCloseable {
  private final Library library;
  private final Arena arena = Arena.ofConfined();
  private final MemorySegment a;
  private final MemorySegment p;

  MklProducts(Mkl mkl, Problem a, Problem p, int threads) {
    library = mkl.withThreads(threads);
    this.a = mkl.create(arena, a, Operation.PLAIN);
    this.p = mkl.create(arena, p, Operation.PLAIN);
  }

  /** Computes A A, and returns its number of entries. */
  long square() {
    return finish(multiply(Mkl.NON_TRANSPOSE, a, a));
  }

  /** Computes Pᵀ A P, and returns its number of entries. */
  long galerkin() {
    MemorySegment ap = multiply(Mkl.NON_TRANSPOSE, a, p);
    MemorySegment coarse = multiply(Mkl.TRANSPOSE, p, ap);
    library.check("mkl_sparse_destroy", ap);
    return finish(coarse);
  }

  private MemorySegment multiply(int form, MemorySegment left, MemorySegment right) {
    MemorySegment product = arena.allocate(ADDRESS);
    library.check("mkl_sparse_spmm", form, left, right, product);
    return product.get(ADDRESS, 0);
  }

  private long finish(MemorySegment product) {
    library.check("mkl_sparse_order", product);
    MemorySegment rows = arena.allocate(JAVA_INT);
    MemorySegment rowEnds = arena.allocate(ADDRESS);
    MemorySegment unused = arena.allocate(ADDRESS);
    library.check(
        "mkl_sparse_d_export_csr", product, unused, rows, unused, unused, rowEnds, unused, unused);
    long count = rows.get(JAVA_INT, 0);
    long entries =
        rowEnds.get(ADDRESS, 0).reinterpret(count * Integer.BYTES).getAtIndex(JAVA_INT, count - 1);
    library.check("mkl_sparse_destroy", product);
    return entries;
  }

  @Override
  public void close() {
    library.check("mkl_sparse_destroy", a);
    library.check("mkl_sparse_destroy", p);
    arena.close();
  }
}
