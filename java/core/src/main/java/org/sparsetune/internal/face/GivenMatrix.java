package org.sparsetune.internal.face;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import java.util.function.Supplier;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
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
