package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sparsetune.solver.DenseReference.error;

import java.util.Arrays;
import net.jqwik.api.Assume;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.direct.DirectSettings;
import org.sparsetune.internal.direct.DirectSystem;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.solver.DirectProperties.Draw;
import org.sparsetune.solver.DirectProperties.Form;

/** Factors in floats, which the automatic solver takes as a preconditioner. */
class FloatFactorsProperties {
  /** A given order rules out factors without fronts, which are always doubles. */
  private static DirectSystem system(double[][] a, Backend backend) {
    Kernels kernels = Insides.kernels(backend.resolve()).kernels();
    try (CsrMatrix matrix = DenseReference.sparse(a);
        Csr open = Insides.borrow(matrix)) {
      return new DirectSystem(
          open, new DirectSettings(kernels, 2, Permutation.identity(a.length), _ -> {}));
    }
  }

  private static double[] applied(DirectSystem system, double[] b) {
    double[][] x = {new double[b.length]};
    system.factors().solve(new double[][] {b}, x, false);
    return x[0];
  }

  @Property(seed = "1", tries = 150)
  void solveRoughlyInAnyUnitsUntilDoublesReplaceThem(
      @ForAll long seed, @ForAll Form form, @ForAll Backend backend) {
    Draw draw = new Draw(seed, form);
    double[][] a = draw.regular();
    double condition = DenseReference.condition(a);
    Assume.that(condition < 1e4);
    double[] units = new double[draw.n];
    Arrays.fill(units, Math.pow(10, draw.random.nextInt(-60, 60)));
    a = DenseReference.scaled(units, a, units);
    double[] expected = draw.vector(draw.n);
    double[] b = DenseReference.times(a, expected);
    try (DirectSystem system = system(a, backend).factorise(Precision.FLOAT)) {
      assertThat(system.precision()).isEqualTo(Precision.FLOAT);
      assertThat(error(applied(system, b), expected)).isLessThan(1e-5 * condition);
      if (draw.random.nextBoolean()) {
        system.factorise();
      } else {
        system.solve(new double[][] {b}, new double[1][draw.n], false);
      }
      assertThat(system.precision()).isEqualTo(Precision.DOUBLE);
      assertThat(error(applied(system, b), expected)).isLessThan(1e-13 * condition);
    }
  }

  @Example
  void giveWayToDoublesWhereAPivotIsLostInTheirRounding() {
    double[][] a = {{1, 1}, {1, 1 + 0x1p-30}};
    try (DirectSystem system = system(a, Backend.AUTO).factorise(Precision.FLOAT)) {
      assertThat(system.precision()).isEqualTo(Precision.DOUBLE);
      assertThat(error(applied(system, new double[] {0, 0x1p-30}), new double[] {-1, 1}))
          .isLessThan(1e-6);
    }
  }
}
