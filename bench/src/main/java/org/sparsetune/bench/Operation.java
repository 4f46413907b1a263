package org.sparsetune.bench;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.sparsetune.ComplexPlan;
import org.sparsetune.CsrMatrix;
import org.sparsetune.FloatPlan;
import org.sparsetune.Options;
import org.sparsetune.Plan;

/** What the contenders of a comparison compute. Each real form ends in the same product, A x. */
enum Operation {
  PLAIN,
  /** The transposed multiply of the transpose. */
  TRANSPOSED,
  /** Eight interleaved vectors, of which the last is checked. */
  EIGHT,
  FLOAT,
  /** With the imaginary parts of {@link Problem#complex}, and a complex x. */
  COMPLEX;

  static final int VECTORS = 8;

  double epsilon() {
    return this == FLOAT ? Math.ulp(1f) : Math.ulp(1.0);
  }

  /** Returns the matrix that a contender must be built on. */
  Problem stored(Problem problem) {
    return this == TRANSPOSED ? new Problem(problem.matrix.transpose()) : problem;
  }

  /** Returns x in this operation's form: an array of doubles or of floats. */
  MemorySegment x(Problem problem) {
    return switch (this) {
      case PLAIN, TRANSPOSED -> MemorySegment.ofArray(problem.x);
      case EIGHT ->
          MemorySegment.ofArray(
              IntStream.range(0, VECTORS * problem.cols)
                  .mapToDouble(k -> problem.x[k / VECTORS] * (k % VECTORS + 1) / VECTORS)
                  .toArray());
      case FLOAT -> MemorySegment.ofArray(floats(problem.x));
      case COMPLEX -> MemorySegment.ofArray(Problem.standardX(2 * problem.cols));
    };
  }

  MemorySegment y(Problem problem) {
    return switch (this) {
      case PLAIN, TRANSPOSED -> MemorySegment.ofArray(problem.y);
      case EIGHT -> MemorySegment.ofArray(new double[VECTORS * problem.rows]);
      case FLOAT -> MemorySegment.ofArray(new float[problem.rows]);
      case COMPLEX -> MemorySegment.ofArray(new double[2 * problem.rows]);
    };
  }

  double[] product(Problem problem, MemorySegment y) {
    return IntStream.range(0, this == COMPLEX ? 2 * problem.rows : problem.rows)
        .mapToDouble(
            i ->
                this == FLOAT
                    ? y.getAtIndex(JAVA_FLOAT, i)
                    : y.getAtIndex(JAVA_DOUBLE, this == EIGHT ? (i + 1L) * VECTORS - 1 : i))
        .toArray();
  }

  /** Throws unless a product is right to within rounding. */
  void verify(String contender, Problem problem, double[] product) {
    if (this == COMPLEX) {
      problem.complex().verify(contender, x(problem).toArray(JAVA_DOUBLE), product);
    } else {
      problem.verify(contender, product, epsilon());
    }
  }

  static float[] floats(double[] values) {
    float[] narrow = new float[values.length];
    IntStream.range(0, values.length).forEach(k -> narrow[k] = (float) values[k]);
    return narrow;
  }

  Contender plan(String name, Problem problem, Options options) {
    CsrMatrix matrix = stored(problem).matrix;
    MemorySegment result = y(problem);
    Object x = x(problem).heapBase().orElseThrow();
    Object y = result.heapBase().orElseThrow();
    long start = System.nanoTime();
    if (this == FLOAT) {
      FloatPlan plan = FloatPlan.tune(matrix, options);
      return new Contender(
          name,
          () -> plan.multiply((float[]) x, (float[]) y),
          () -> product(problem, result),
          plan::close,
          (System.nanoTime() - start) * 1e-9,
          plan.explanation());
    }
    if (this == COMPLEX) {
      ComplexPlan plan = ComplexPlan.tune(problem.complex().matrix(), options);
      return new Contender(
          name,
          () -> plan.multiply((double[]) x, (double[]) y),
          () -> product(problem, result),
          plan::close,
          (System.nanoTime() - start) * 1e-9,
          plan.explanation());
    }
    Plan plan = Plan.tune(matrix, options);
    Runnable multiply =
        switch (this) {
          case TRANSPOSED -> () -> plan.multiplyTransposed((double[]) x, (double[]) y);
          case EIGHT -> () -> plan.multiplyInterleaved(VECTORS, (double[]) x, (double[]) y);
          default -> () -> plan.multiply((double[]) x, (double[]) y);
        };
    return new Contender(
        name,
        multiply,
        () -> product(problem, result),
        plan::close,
        (System.nanoTime() - start) * 1e-9,
        plan.explanation());
  }
}
