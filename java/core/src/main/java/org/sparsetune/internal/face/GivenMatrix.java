package org.sparsetune.internal.face;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import java.util.function.Supplier;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.internal.algebra.ComplexAlgebra;
import org.sparsetune.internal.algebra.RealForm;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.tune.TunedOperator;

/** A caller's matrix, plan or other operator, which a search opens only while it runs. */
public record GivenMatrix(
    int rows, int cols, boolean hasCostlyCalls, Function<Resources, Operator> opener) {
  public static GivenMatrix of(CsrMatrix matrix) {
    return stored(
        requireNonNull(matrix, "matrix").rows(), matrix.cols(), () -> Insides.borrow(matrix));
  }

  public static GivenMatrix of(LinearOperator operator) {
    Operator inside = Insides.of(requireNonNull(operator, "operator"));
    return inside instanceof TunedOperator plan
        ? stored(plan.rows(), plan.cols(), plan::shareMatrix)
        : new GivenMatrix(
            inside.rows(),
            inside.cols(),
            operator.hasCostlyCalls(),
            _ -> new UserOperator(operator, false));
  }

  /** Returns the real form of a complex matrix, which has twice the rows. */
  public static GivenMatrix of(ComplexMatrix matrix) {
    return realForm(
        requireNonNull(matrix, "matrix").rows(), matrix.cols(), () -> Insides.borrow(matrix));
  }

  /** Returns the real form of a real matrix that acts on complex vectors. */
  public static GivenMatrix widened(CsrMatrix matrix) {
    return realForm(
        requireNonNull(matrix, "matrix").rows(),
        matrix.cols(),
        () -> {
          try (Csr real = Insides.borrow(matrix)) {
            return ComplexAlgebra.fromReal(real);
          }
        });
  }

  private static GivenMatrix realForm(int rows, int cols, Supplier<ComplexCsr> share) {
    return new GivenMatrix(
        Math.multiplyExact(2, rows),
        Math.multiplyExact(2, cols),
        false,
        resources -> {
          try (ComplexCsr complex = share.get();
              Csr form = RealForm.of(complex, resources.threads())) {
            return BlockProduct.operatorOf(form, resources);
          }
        });
  }

  private static GivenMatrix stored(int rows, int cols, Supplier<Csr> share) {
    return new GivenMatrix(
        rows,
        cols,
        false,
        resources -> {
          try (Csr matrix = share.get()) {
            return BlockProduct.operatorOf(matrix, resources);
          }
        });
  }

  /** Returns the default options, with a plan's own threads. */
  public static Options defaultsFor(LinearOperator operator) {
    return Options.defaults().threads(Insides.threadsOf(operator));
  }

  /** Returns the operator, for the caller to close. */
  public Operator open(Resources resources) {
    return opener.apply(resources);
  }
}
