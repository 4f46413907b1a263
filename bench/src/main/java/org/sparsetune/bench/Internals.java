package org.sparsetune.bench;

import org.sparsetune.Options;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.KernelChoice;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.matrix.ArrayInput;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.tune.Model;
import org.sparsetune.internal.tune.Settings;

/** What training and the studies of single techniques need, to work below the public API. */
final class Internals {
  private Internals() {}

  static Csr copyOf(Problem problem) {
    return ArrayInput.copy(
        problem.rows,
        problem.cols,
        problem.rowPtr,
        problem.colIdx,
        problem.values,
        Options.defaults().threads());
  }

  /** Returns the feature selector on the native kernels, with the options' threads and model. */
  static Settings settings(Options options) {
    return new Settings(
        options.threads(),
        options.expectedCalls(),
        options.keepsNumbering(),
        false,
        Settings.Method.FEATURES,
        Model.parse(options.model().toString()),
        null,
        null,
        KernelChoice.of(Kernels.Kind.NATIVE),
        Precision.DOUBLE);
  }
}
