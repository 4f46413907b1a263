package org.sparsetune.internal.assembly;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Product;
import org.sparsetune.internal.algebra.Transpose;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.runtime.Cells;
import org.sparsetune.internal.runtime.Workers;

/** The symbolic half of assembling a mesh. All matrices that it makes share one pattern. */
public final class Assembly implements AutoCloseable {
  /** The caller's element code. */
  public interface Elements {
    /** Fills an element's matrix and vector, which hold zeros. */
    void compute(int element, double[] matrix, double[] vector);
  }

  private final Pattern pattern;
  private final Patch[] patches;
  private final int[] phases;

  /** Finds the pattern, which is that of Eᵀ E for the incidence matrix E. */
  public Assembly(Connectivity mesh, int threads) {
    try (Csr incidence = mesh.incidence(threads);
        Csr elementsOf = Transpose.of(incidence, threads);
        Csr coupled = Product.of(elementsOf, incidence, threads)) {
      if (coupled.nonzeros() > Integer.MAX_VALUE) {
        throw new IllegalArgumentException(
            "the matrix has %,d entries, but an assembler holds fewer than 2^31; use a builder"
                .formatted(coupled.nonzeros()));
      }

      PatchSchedule cut = new PatchSchedule(mesh, new CsrCells(elementsOf));
      CsrCells cells = new CsrCells(coupled);
      Patch[] made = new Patch[cut.elements.length];
      Workers.run(
          (p, _) -> made[p] = new Patch(mesh, cut.elements[p], cells), 0, made.length, threads);
      patches = made;
      phases = cut.phases;
      pattern = coupled.pattern().share();
    }
  }

  /** Returns the sum of the elements' matrices, and sets the sum of their vectors, if asked. */
  public Csr assemble(Elements code, double @Nullable [] sums, int threads) {
    if (sums != null) {
      Arrays.fill(sums, 0);
    }

    AtomicBoolean failed = new AtomicBoolean();
    return Csr.on(
        pattern,
        values ->
            Workers.runPhases(
                (p, _) -> {
                  try {
                    if (!failed.get()) {
                      patches[p].assemble(code, new Cells(values), sums);
                    }
                  } catch (Throwable e) {
                    failed.set(true);
                    throw e;
                  }
                },
                phases,
                threads));
  }

  @Override
  public void close() {
    pattern.close();
  }
}
