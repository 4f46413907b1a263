package org.sparsetune.cli.spark;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.sparsetune.cli.Equations;
import org.sparsetune.spark.SparkMatrix;

/** A system whose matrix lies on the executors. */
record Distributed(SparkMatrix operator) implements Equations {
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
