package org.sparsetune.cli.spark;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.cli.Common;
import org.sparsetune.cli.Equations;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.spark.SparkMatrix;
import org.sparsetune.spark.SparkMultigrid;

/** A system whose matrix lies on the executors. */
final class Distributed implements Equations, AutoCloseable {
  private final SparkMatrix operator;
  private final Common common;
  private @Nullable SparkMultigrid multigrid;

  Distributed(SparkMatrix operator, Common common) {
    this.operator = operator;
    this.common = common;
  }

  @Override
  public SparkMatrix operator() {
    return operator;
  }

  @Override
  public boolean suitsDistributedMultigrid() {
    return operator.rows() == operator.cols() && multigrid().suits();
  }

  @Override
  public Preconditioner preconditioner(String name) {
    if (!name.equals("amg")) {
      throw new IllegalArgumentException(
          name + " needs the whole matrix on one machine; use jacobi or none, or amg");
    }
    return multigrid();
  }

  private SparkMultigrid multigrid() {
    if (multigrid == null) {
      common.progress("building multigrid");
      multigrid = operator.multigrid();
      if (!multigrid.suits()) {
        common.progress(multigrid.note());
      }
    }
    return multigrid;
  }

  @Override
  public void close() {
    if (multigrid != null) {
      multigrid.close();
    }
  }

  @Override
  public double[] diagonal() {
    return operator.diagonal();
  }

  /** Compares u'Av with v'Au for random vectors. A wrong yes only has CG tried before GMRES. */
  @Override
  public boolean isSymmetric() {
    SplittableRandom random = new SplittableRandom(1);
    double[] u = random.doubles(operator.rows(), -1, 1).toArray();
    double[] v = random.doubles(operator.rows(), -1, 1).toArray();
    double[] au = new double[u.length];
    double[] av = new double[u.length];
    operator.multiply(u, au);
    operator.multiply(v, av);
    double difference =
        IntStream.range(0, u.length).mapToDouble(i -> u[i] * av[i] - v[i] * au[i]).sum();
    return Math.abs(difference) <= ROUNDING * DoubleStream.of(av).map(Math::abs).sum();
  }
}
