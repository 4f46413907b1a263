package org.sparsetune.internal.auto;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.krylov.Controls;
import org.sparsetune.internal.krylov.LeastSquares;
import org.sparsetune.internal.krylov.Verdict;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.precond.WorkModel;
import org.sparsetune.internal.tune.Trial;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Chooses the method for a matrix that is not square. LSQR goes first. Nothing foretells how long
 * it will take, so the {@link AugmentedSystem} takes over once that costs less than LSQR has had.
 * If it leaves a fit in doubt, LSQR starts again and runs to the full limit.
 */
public final class AutomaticFit implements AutomaticChoice {
  /** The check of LSQR's error takes about as long as its solve. */
  private static final double SOLVES_PER_FIT = 2;

  private static final int MIN_PATIENCE = 50;

  /** It takes the caller's settings too. */
  public final LeastSquares lsqr;

  private final Resources resources;
  private TunedOperator matrix;
  private @Nullable AugmentedSystem augmented;
  private boolean prefersAugmented;

  public AutomaticFit(TunedOperator matrix, Resources resources) {
    this.matrix = matrix;
    this.resources = resources;
    lsqr = new LeastSquares(matrix, matrix.threads());
  }

  @Override
  public void setOperator(Operator next, int threads) {
    lsqr.setOperator(next, threads);
    matrix = (TunedOperator) next;
    dropAugmented();
  }

  @Override
  public void forget() {
    prefersAugmented = false;
  }

  @Override
  public String findings() {
    return "not square, so the residual is minimised"
        + (prefersAugmented
            ? "; it chose complete factors of the augmented system, because LSQR was slow"
            : "");
  }

  private AugmentedSystem augmented() {
    if (augmented == null || augmented.damping != lsqr.damping()) {
      dropAugmented();
      augmented = new AugmentedSystem(matrix, lsqr.damping(), resources);
    }
    return augmented;
  }

  private void dropAugmented() {
    if (augmented != null) {
      augmented.close();
      augmented = null;
    }
  }

  @Override
  public List<Verdict> solve(double[][] b, double[][] x, Controls controls, List<Trial> log) {
    List<Fit> all = new ArrayList<>();
    for (int k = 0; k < b.length; k++) {
      all.add(new Fit(b[k], x[k]));
    }
    Fits fits = new Fits(all, controls, log);
    if (!prefersAugmented) {
      fits.race();
    }
    fits.factorise(prefersAugmented ? Double.POSITIVE_INFINITY : fits.spent());
    fits.iterate(Integer.MAX_VALUE, Referee.Rule.NONE);
    fits.factorise(Double.POSITIVE_INFINITY);
    return all.stream().map(fit -> requireNonNull(fit.verdict)).toList();
  }

  @Override
  public void close() {
    dropAugmented();
    lsqr.close();
  }

  /** One right-hand side. Each trial starts from its guess, which tells equal fits apart. */
  private static final class Fit {
    final double[] b;
    final double[] x;
    final double[] guess;
    @Nullable Verdict verdict;

    Fit(double[] b, double[] x) {
      this.b = b;
      this.x = x;
      guess = x.clone();
    }

    void take(Verdict next) {
      verdict =
          next.withIterations(next.iterations() + (verdict == null ? 0 : verdict.iterations()));
    }
  }

  /** The fits of one call that are still open. */
  private final class Fits {
    private final List<Fit> open;
    private final Controls controls;
    private final List<Trial> log;
    private final double iterationWork;
    private final double analysis;
    private int heard;

    Fits(List<Fit> all, Controls controls, List<Trial> log) {
      open = new ArrayList<>(all);
      this.controls = controls;
      this.log = log;
      long order = (long) matrix.rows() + matrix.cols();
      WorkModel model = new WorkModel(order, 2 * matrix.withMatrix(Csr::nonzeros));
      iterationWork = model.iteration(WorkModel.Prices.NONE, 1);
      analysis = order > Pattern.MAX_DIMENSION ? Double.POSITIVE_INFINITY : model.analysis();
    }

    /** A check may take about two analyses before factors are priced. */
    private int patience() {
      return Math.max(MIN_PATIENCE, (int) (2 * analysis / iterationWork));
    }

    /** Returns about what the race has cost, if its check was cut short. */
    double spent() {
      return SOLVES_PER_FIT * iterationWork * ((double) heard + patience());
    }

    void race() {
      iterate(
          patience(),
          (iteration, _) -> {
            double work = SOLVES_PER_FIT * iterationWork * iteration;
            return work > analysis && augmented().beats(work);
          });
    }

    void iterate(int patience, Referee.Rule factorsWin) {
      Referee referee = new Referee(controls, controls.tolerance(), heard, patience, factorsWin);
      open.forEach(fit -> System.arraycopy(fit.guess, 0, fit.x, 0, fit.x.length));
      double[][] b = open.stream().map(fit -> fit.b).toArray(double[][]::new);
      double[][] x = open.stream().map(fit -> fit.x).toArray(double[][]::new);
      List<Verdict> found = lsqr.solve(b, x, referee.trial, new ArrayList<>());
      heard = referee.heard;
      for (int k = 0; k < found.size(); k++) {
        Verdict verdict = found.get(k);
        verdict = referee.caused(verdict) ? verdict.asTooSlow() : verdict;
        log.add(new Trial("lsqr", "none", verdict));
        open.get(k).take(verdict);
      }
      open.removeIf(fit -> isOver(requireNonNull(fit.verdict)));
    }

    private boolean isOver(Verdict verdict) {
      return verdict.converged()
          || verdict.status().isCalledOff()
          || verdict.status() == Status.NOT_FINITE
          || controls.areUsedUp(heard);
    }

    /** Solves the open fits with factors, if those cost less than some other work. */
    void factorise(double otherWork) {
      if (open.isEmpty() || !(otherWork > analysis) || !augmented().beats(otherWork)) {
        return;
      }
      for (Iterator<Fit> each = open.iterator(); each.hasNext(); ) {
        Fit fit = each.next();
        Verdict verdict = augmented().solve(fit.b, fit.guess, fit.x, controls);
        if (verdict != null) {
          prefersAugmented = true;
          log.add(new Trial("direct", "none", verdict));
          fit.take(verdict);
          controls.listener().proceed(heard + 1, verdict.residual());
          each.remove();
        }
      }
    }
  }
}
