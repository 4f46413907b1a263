package org.sparsetune.internal.krylov;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.tune.Trial;

/** Minimises ‖b - A x‖² + λ² ‖x‖² by LSQR, for several right-hand sides in step. */
public final class LeastSquares implements SystemSolver {
  /** The interleaved entries of so many vectors fill a cache line. */
  private static final int MAX_IN_STEP = 8;

  /** A damping with this share of the largest column's norm bounds the error closely enough. */
  private static final double FIRM_DAMPING = 1e-4;

  /** One random null vector shows only a part of the drift in a larger null space. */
  private static final double DRIFT_CAUTION = 3;

  private final Workspace work = new Workspace();
  private Operator operator;
  private Vectors vectors;
  private double damping;

  /** Null leaves it to the columns' norms. */
  private @Nullable Boolean scalesColumns;

  /** Null until the next solve has looked at the operator. */
  private @Nullable Fit fit;

  public LeastSquares(Operator operator, int threads) {
    this.operator = operator;
    vectors = new Vectors(threads);
  }

  @Override
  public void setOperator(Operator next, int threads) {
    operator = next;
    vectors = new Vectors(threads);
    fit = null;
  }

  public void setDamping(double lambda) {
    damping = lambda;
    fit = null;
  }

  public double damping() {
    return damping;
  }

  public void setColumnScaling(boolean isOn) {
    scalesColumns = isOn;
  }

  @Override
  public List<Verdict> solve(double[][] b, double[][] x, Controls controls, List<Trial> trials) {
    Verdict[] verdicts = new Verdict[b.length];
    List<Integer> group = new ArrayList<>();
    for (int k = 0; k < b.length; k++) {
      double bNorm = vectors.norm(b[k]);
      if (Verdict.isTrivial(bNorm)) {
        verdicts[k] = Verdict.ofTrivial(bNorm, x[k]);
      } else {
        group.add(k);
      }
      if (group.size() == MAX_IN_STEP || (k == b.length - 1 && !group.isEmpty())) {
        fit = fit == null || fit.scales.isStale(fit.terms) ? new Fit() : fit;
        fit.solve(group, b, x, controls, verdicts);
        group.clear();
      }
    }
    for (Verdict verdict : verdicts) {
      trials.add(new Trial("lsqr", "none", verdict));
    }
    return List.of(verdicts);
  }

  @Override
  public void close() {
    work.clear();
    fit = null;
  }

  /** What is known of the present operator with the present damping. */
  private final class Fit {
    final TermSizes terms =
        new TermSizes(new DampedOperator(operator, damping, vectors, work), vectors, work);
    final Equilibration scales = Equilibration.ofLeastSquares(terms, operator.rows(), damping);

    /** That of the matrix without its damping. */
    private final KeptProbe probe = new KeptProbe();

    void solve(
        List<Integer> group, double[][] b, double[][] x, Controls controls, Verdict[] verdicts) {
      Lsqr method = new Lsqr(columnWeights(controls));
      LinearSystem system = new LinearSystem(terms, scales, method, null);
      try (Workspace.Scope scope = work.open()) {
        List<ConvergenceTest> tests = new ArrayList<>();
        BitSet mustBeShortest = new BitSet();
        for (int k : group) {
          double[] padded = damping > 0 ? scope.zeros(system.operator.rows()) : b[k];
          System.arraycopy(b[k], 0, padded, 0, damping > 0 ? b[k].length : 0);
          boolean avoidsNullSpace = vectors.norm(x[k]) == 0 && !Boolean.TRUE.equals(scalesColumns);
          mustBeShortest.set(k, avoidsNullSpace);
          tests.add(
              new ConvergenceTest(
                  system, new Rank(avoidsNullSpace), padded, x[k], controls, scope));
        }
        List<Verdict> found = ConvergenceTest.solve(tests);
        for (int i = 0; i < tests.size(); i++) {
          int k = group.get(i);
          Verdict own = damping > 0 ? withoutDamping(found.get(i), tests.get(i).run) : found.get(i);
          verdicts[k] = mustBeShortest.get(k) ? unlessDrifted(own, x[k], controls) : own;
        }
      }
    }

    /** Beyond a condition of about 1e7, rounding can send LSQR far along a null vector. */
    private Verdict unlessDrifted(Verdict verdict, double[] x, Controls controls) {
      double[] d = probe.found().nullVector();
      if (d == null || !verdict.converged()) {
        return verdict;
      }
      double part = Math.abs(vectors.passes.dot(d, x)) / vectors.passes.dot(d, d);
      double drift = DRIFT_CAUTION * part * vectors.largest(null, d) / vectors.largest(null, x);
      if (!(drift > controls.errorBound())) {
        return drift > verdict.errorEstimate() ? verdict.withErrorEstimate(drift) : verdict;
      }
      return new Verdict(
          Status.ILL_CONDITIONED,
          verdict.iterations(),
          verdict.residual(),
          "x fits, but rounding has moved it away from the shortest x that does",
          drift,
          Verdict.Remedy.OTHER_METHOD);
    }

    /** Returns the verdict with the residual of A's own rows. */
    private Verdict withoutDamping(Verdict verdict, Run run) {
      run.operator.apply(run.x, run.r);
      Arrays.fill(run.r, operator.rows(), run.r.length, 0);
      return verdict.withResidual(vectors.subtractFrom(run.b, run.r) / run.whole.plain());
    }

    private boolean isFirmlyDamped() {
      return damping >= FIRM_DAMPING * scales.columns.largest;
    }

    /** The rank is judged on scaled columns, whatever the solve itself does. */
    private Conditioning probe(Controls controls) {
      TermSizes undamped = new TermSizes(operator, vectors, work);
      Lsqr scaled = new Lsqr(scales.columns.weights);
      LinearSystem system =
          new LinearSystem(undamped, scales.ofFirstRows(operator.rows()), scaled, null);
      return probe.run(() -> ProbeSolve.run(system, controls), controls);
    }

    /**
     * Returns what LSQR should multiply the columns by, if anything. Weights change which of
     * several equally good fits is the shortest. So unless the caller asked for them, all columns
     * that take part in a null vector get the same.
     */
    private double @Nullable [] columnWeights(Controls controls) {
      if (scalesColumns != null) {
        return scalesColumns ? scales.columns.weights : null;
      }
      double[] weights = scales.columns.weightsIfFarApart();
      if (weights == null || operator.rows() < operator.cols()) {
        return null;
      }
      Conditioning rank = isFirmlyDamped() ? Conditioning.UNKNOWN : probe(controls);
      double[] d = rank.nullVector();
      if (d == null) {
        return weights;
      }
      double condition = Math.max(1, rank.gain().euclidean() * scales.columns.largest);
      double noise = Goal.ROUNDING * condition * vectors.norm(scales.units, d);
      IntPredicate takesPart = j -> Math.abs(d[j]) / weights[j] > noise;
      double common =
          IntStream.range(0, d.length)
              .filter(takesPart)
              .mapToDouble(j -> weights[j])
              .min()
              .orElse(1);
      return IntStream.range(0, d.length)
          .mapToDouble(j -> takesPart.test(j) ? common : weights[j])
          .toArray();
    }

    /** The evidence for one solve. No error exceeds the residual over the damping. */
    private final class Rank implements Evidence {
      /** Whether x stays orthogonal to the null space, as the damped solution is. */
      private final boolean avoidsNullSpace;

      Rank(boolean avoidsNullSpace) {
        this.avoidsNullSpace = avoidsNullSpace;
      }

      @Override
      public Conditioning atHand() {
        Conditioning probed = probe.found();
        return isFirmlyDamped() || probed.source() != Conditioning.Source.NONE
            ? withDamping(probed)
            : probed;
      }

      @Override
      public Conditioning established(Run solve, Controls controls) {
        return probed(controls);
      }

      @Override
      public Conditioning probed(Controls controls) {
        return isFirmlyDamped() ? atHand() : withDamping(probe(controls));
      }

      private Conditioning withDamping(Conditioning undamped) {
        if (damping == 0) {
          return undamped;
        }
        boolean holds =
            undamped.source() == Conditioning.Source.PROBE
                && (undamped.nullVector() == null || avoidsNullSpace);
        Size bound = Size.all(1 / damping);
        return Conditioning.of(
            Conditioning.Source.PROBE, holds ? bound.min(undamped.gain()) : bound, 0);
      }
    }
  }
}
