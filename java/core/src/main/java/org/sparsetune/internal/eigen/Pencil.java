package org.sparsetune.internal.eigen;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.eigen.block.Blocks;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * The matrices of A x = λ M x, and what a caller knows of them. All stay the caller's.
 *
 * @param isBuckling whether A is a stiffness and M a geometric stiffness
 */
@SuppressWarnings("ArrayRecordComponent")
public record Pencil(
    Operator matrix,
    @Nullable Operator mass,
    boolean isBuckling,
    Pencil.@Nullable GivenInverse inverse,
    @Nullable NearNullVectors modes,
    double[][] guesses) {

  /** Iteration on a singular mass needs a rank of so many times the vectors that it keeps. */
  private static final int RANK_PER_VECTOR = 20;

  /** A caller's approximate inverse of A - σ M, and what the result calls it. */
  public record GivenInverse(String name, Operator operator) {}

  /** Checks the matrices, and finds the wanted pairs in ascending order. */
  public Findings search(Wanted wanted, SearchSettings settings) {
    settings.checkCount(wanted.isBand() ? 0 : wanted.count(), matrix);
    Findings found =
        search(
            wanted.withCount(settings.parts * wanted.count()), settings, new Steps(settings), null);
    return settings.parts == 1
        ? found
        : ComplexPairs.of(found, wanted, matrix, mass, settings.resources);
  }

  /** Takes the problem of which this is an unconnected part, if it is one. */
  Findings search(Wanted wanted, SearchSettings settings, Steps steps, @Nullable Problem whole) {
    int count = wanted.isBand() ? 0 : wanted.count();
    Room.require(
        () -> String.format(Locale.ROOT, "%,d eigenpairs", count / settings.parts),
        count,
        matrix.rows(),
        count);
    Resources resources = settings.resources;
    boolean mayMove = inverse == null && (mass == null || mass instanceof TunedOperator);
    boolean isAlone = mass == null && modes == null && guesses.length == 0;
    try (CacheOrder order =
            new CacheOrder(matrix, true, mayMove, isAlone ? count : 0, modes, resources);
        Blocks blocks = new Blocks(order.matrix.rows(), resources)) {
      Operator orderedMass = mass == null ? null : order.renumbered(mass);
      ProbedMatrix a = probe(blocks, order.matrix, wanted.sign());
      MatrixChecks.requireSymmetric(
          isBuckling ? "the stiffness" : "the matrix", matrix, a, settings.parts);
      ProbedMatrix m = orderedMass == null ? null : probe(blocks, orderedMass, 1);
      if (mass != null && m != null) {
        MatrixChecks.requireSymmetric(
            isBuckling ? "the geometric stiffness" : "the mass", mass, m, settings.parts);
      }
      try (StoredPencil stored =
          order.matrix instanceof TunedOperator entries
                  && (mass == null || orderedMass instanceof TunedOperator)
              ? new StoredPencil(
                  entries,
                  a.factor(),
                  (TunedOperator) orderedMass,
                  m == null ? 1 : m.factor(),
                  resources)
              : null) {
        MassCheck.Rank rank =
            mass == null || m == null || isBuckling
                ? new MassCheck.Rank(blocks.rows(), Status.CONVERGED)
                : new MassCheck(mass, order.inGivenOrder(m.rowNorms), stored, settings).run();
        if (wanted.count() == 0 || blocks.rows() == 0) {
          return Findings.none();
        }
        Problem problem =
            Problem.of(blocks, a, m, stored, whole, rank.rank(), isBuckling, count, settings);
        Findings found = solve(problem, stored, order, wanted, settings, steps);
        order.restoreRows(found.right());
        return (found.converged() ? found.withStatus(rank.status()) : found).sorted(1);
      } catch (MatrixChecks.SingularPencil e) {
        throw e.inCallersTerms(order.givenRow(e.row) / settings.parts);
      }
    }
  }

  private static ProbedMatrix probe(Blocks blocks, Operator operator, int sign) {
    return new ProbedMatrix(blocks, blocks, new BlockProduct(blocks, blocks, operator), sign);
  }

  /** Chooses between a split, factors and iteration. */
  private Findings solve(
      Problem problem,
      @Nullable StoredPencil stored,
      CacheOrder order,
      Wanted wanted,
      SearchSettings settings,
      Steps steps) {
    if (problem.wanted() > problem.rank()) {
      throw MatrixChecks.tooFewValues(problem, problem.rank());
    }
    double[][] start = order.renumbered(guesses);

    boolean canIterate =
        wanted.isEnd()
            && (!problem.hasInfiniteValues()
                || (wanted.sign() > 0
                    && problem.rank() / RANK_PER_VECTOR >= problem.kept()
                    && (stored == null || stored.mayBeSemidefinite(problem.matrix()))));
    if (stored == null && !canIterate) {
      throw new IllegalArgumentException(
          (wanted.isEnd()
                  ? "with this singular mass, the values"
                  : "values near a shift or in a band")
              + " are found on factors, so both matrices must be a CsrMatrix or a Plan");
    }
    FactorOption factors =
        stored == null ? null : new FactorOption(problem, wanted.scaledFor(problem), stored);
    if (stored != null
        && inverse == null
        && !problem.hasInfiniteValues()
        && (problem.matrix().spansManyOrders()
            || (canIterate && requireNonNull(factors).isExpander()))) {
      PartGroups groups = new PartGroups(stored, problem);
      if (groups.isSplit()) {
        return groups.search(wanted, settings, steps);
      }
    }
    try (ShiftedMultigrid multigrid =
        new ShiftedMultigrid(problem, stored, order.renumbered(modes))) {
      if (inverse != null) {
        multigrid.replaceBy(inverse.name, inverse.operator);
      }
      return canIterate
          ? new EigenSearch(problem, settings, steps, multigrid, factors).run(start)
          : requireNonNull(factors).search(steps, null, start);
    } catch (CancellationException e) {
      steps.absorb(e);
      return new EigenSearch(problem, settings, steps, null, null).unstarted(start);
    }
  }
}
