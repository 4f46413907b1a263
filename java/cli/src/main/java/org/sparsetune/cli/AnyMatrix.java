package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CandidateSpeed;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.ComplexPlan;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.AnyMatrixFile;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.DirectSolver;
import org.sparsetune.solver.Solver;

/**
 * A command's matrix, which may be complex.
 *
 * @param real the matrix or its real part, which has the same pattern
 * @param complex null for a real matrix
 */
record AnyMatrix(CsrMatrix real, @Nullable ComplexMatrix complex) {
  static AnyMatrix of(AnyMatrixFile file) {
    return of(file, /* meetsComplex= */ false);
  }

  /** A real matrix that meets complex vectors counts as complex. */
  static AnyMatrix of(AnyMatrixFile file, boolean meetsComplex) {
    if (file instanceof MatrixFile plain && !meetsComplex) {
      return new AnyMatrix(plain.matrix(), null);
    }
    ComplexMatrix matrix = file.asComplex().matrix();
    return new AnyMatrix(matrix.real(), matrix);
  }

  /** Returns how many doubles of a vector belong to one row or column. */
  int parts() {
    return complex == null ? 1 : 2;
  }

  /** Returns the floating-point operations of a multiply. */
  double flops() {
    return (complex == null ? 2.0 : 8.0) * real.nonzeros();
  }

  AnyPlan tune(Options options) {
    if (complex == null) {
      Plan plan = Plan.tune(real, options);
      return new AnyPlan(
          plan::multiply, plan.explanation(), plan.savedRecipe(), plan::panels, plan::close);
    }
    ComplexPlan plan = ComplexPlan.tune(complex, options);
    return new AnyPlan(
        plan::multiply, plan.explanation(), plan.savedRecipe(), plan::panels, plan::close);
  }

  List<CandidateSpeed> candidates(Options options) {
    return complex == null
        ? CandidateSpeed.measure(real, options)
        : CandidateSpeed.measure(complex, options);
  }

  Solver automatic(Options options) {
    return complex == null ? Solver.auto(real, options) : Solver.auto(complex, options);
  }

  DirectSolver.Builder direct() {
    return complex == null ? DirectSolver.builder(real) : DirectSolver.builder(complex);
  }

  void write(Path file) throws IOException {
    if (complex == null) {
      MatrixFiles.write(file, real);
    } else {
      MatrixFiles.write(file, complex);
    }
  }
}
