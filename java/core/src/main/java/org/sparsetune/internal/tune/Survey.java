package org.sparsetune.internal.tune;

import java.util.HashSet;
import java.util.Set;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.format.csr.CsrLayout;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.runtime.Caches;
import org.sparsetune.internal.runtime.Workers;

/**
 * A matrix fitted to this machine: a sample of it, the threads it can use, and where it is cached.
 */
public record Survey(Sample sample, Target target) {
  /** The share of each of two threads must outlast their fork and join. */
  private static final long MIN_WORK_PER_THREAD = 4000;

  // What an entry takes in an encoding, with and without a dictionary.
  private static final int CODED_ENTRY_BYTES = 2;
  private static final int PLAIN_ENTRY_BYTES = 10;

  public static Survey of(AnyCsr matrix, Settings settings) {
    return of(
        matrix,
        settings.threads(),
        settings.kernels(),
        settings.precision(),
        settings.reproducible());
  }

  static Survey of(
      AnyCsr matrix, int mostThreads, Kernels kernels, Precision precision, boolean ordered) {
    long work = (matrix.nonzeros() + matrix.rows()) * matrix.parts();
    int threads = Workers.threadsFor(work, MIN_WORK_PER_THREAD, mostThreads);
    Sample sample = new Sample(matrix, threads);
    boolean fewValues = sample.get(MatrixFeature.FEW_VALUES) > 0;
    Caches caches = Caches.current();
    long bytes =
        matrix.nonzeros() * (fewValues ? CODED_ENTRY_BYTES : PLAIN_ENTRY_BYTES * matrix.parts());
    // Other programs, or other guests of a host, also fill the shared cache.
    Target.Residence residence =
        bytes <= caches.l2Bytes() * threads
            ? Target.Residence.PRIVATE_CACHE
            : bytes <= caches.usableBytes(threads) / 4
                ? Target.Residence.SHARED_CACHE
                : Target.Residence.MEMORY;
    return new Survey(
        sample,
        new Target(
            threads,
            caches.forEntriesOf(matrix.parts()),
            names(kernels, precision),
            kernels.kind() == Kernels.Kind.NATIVE,
            precision,
            Target.TASK_ENTRIES,
            residence,
            fewValues,
            ordered));
  }

  /** Kernels for doubles cannot round the matrix's own values, as a plan for floats must. */
  private static Set<String> names(Kernels kernels, Precision precision) {
    if (kernels.precision() == precision) {
      return kernels.names();
    }
    Set<String> names = new HashSet<>(kernels.names());
    names.remove(CsrLayout.IN_PLACE.kernel());
    return names;
  }

  public Csr matrix() {
    return sample.matrix();
  }

  public Recipe recipe(Format format) {
    return format.recipe(sample, target);
  }

  /** Returns whether a format keeps the target's promises, and the back end runs it. */
  public boolean allows(Format format) {
    return format.isAllowed(matrix(), target) && target.runs(recipe(format).strategy().needs());
  }

  /** Returns whether a format gives the bits of the textbook loop, and of its dot product. */
  public boolean keepsRowOrder(Format format) {
    return recipe(format).target().ordered();
  }
}
