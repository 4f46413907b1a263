package org.sparsetune.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.sparsetune.solver.Multigrid;
import org.sparsetune.solver.Outcome;
import org.sparsetune.solver.SolveResult;

/**
 * The sections of a page that say how a solve ended, and how it got there.
 *
 * @param parts how many doubles make an entry of x
 */
record SolveReport(List<LoadCase> cases, int parts, double tolerance, double seconds) {
  LoadCase worst() {
    return cases.get(LoadCase.worstOf(cases));
  }

  boolean converged() {
    return worst().result().converged();
  }

  /** Adds the verdict, each load case's result, and what each step did for the worst of them. */
  void addVerdictTo(Page page) {
    SolveResult result = worst().result();
    List<String> sentences = new ArrayList<>();
    if (cases.size() > 1) {
      sentences.add(
          "%d of %d load cases converged. This page describes the worst, which is number %d."
              .formatted(
                  cases.stream().filter(each -> each.result().converged()).count(),
                  cases.size(),
                  LoadCase.worstOf(cases) + 1));
    }
    sentences.add(meaning(result.outcome()));
    sentences.add(
        (Double.isFinite(result.errorEstimate())
                ? "The estimated error of x, relative to its largest entry, is %s. "
                    .formatted(figure(result.errorEstimate()))
                : "The error of x is not known. ")
            + String.format(
                Locale.ROOT,
                "The relative residual is %s, and solving took %.3f s.",
                figure(result.residual()),
                seconds));
    page.verdict(
        converged(), converged() ? "Converged" : "Not solved: " + words(result), sentences);

    List<Convergence.Step> steps = worst().steps();
    page.section("Steps", worst().findings().isEmpty() ? "" : worst().findings() + ".")
        .table(
            header("Step"),
            steps.stream()
                .map(step -> cells(step.attempt().name(), step.attempt().result()))
                .toList());
    if (cases.size() > 1) {
      page.section("Load cases", "Each is one column of b.")
          .table(
              header("Case"),
              IntStream.range(0, cases.size())
                  .mapToObj(k -> cells(String.valueOf(k + 1), cases.get(k).result()))
                  .toList());
    }
  }

  private static List<String> header(String first) {
    return List.of(first, "Verdict", "Iterations", "Residual", "Estimated error", "Note");
  }

  private static List<String> cells(String name, SolveResult result) {
    return List.of(
        name,
        words(result),
        String.format(Locale.ROOT, "%,d", result.iterations()),
        figure(result.residual()),
        figure(result.errorEstimate()),
        result.note());
  }

  private static String figure(double value) {
    return Double.isFinite(value) ? String.format(Locale.ROOT, "%.1e", value) : "unknown";
  }

  private static String words(SolveResult result) {
    return Attempt.label(result.outcome()).replace('_', ' ');
  }

  private static String meaning(Outcome outcome) {
    return switch (outcome) {
      case CONVERGED -> "x solves the system.";
      case ZERO_RIGHT_HAND_SIDE -> "b is zero, and so is x.";
      case SINGULAR ->
          "The matrix is singular, and no x balances b. Look for a missing support, ground or"
              + " boundary value.";
      case ILL_CONDITIONED ->
          "The residual is small, but rounding leaves x uncertain. Look for very stiff or very weak"
              + " links, and for equations that nearly repeat each other.";
      case ITERATION_LIMIT ->
          "The iterations ran out. Raise --max-iterations, or try --method direct.";
      case STAGNATED, BREAKDOWN, CANCELLED ->
          "The iteration stopped making progress. Try --method direct, which also tells whether the"
              + " matrix is singular.";
      case NOT_FINITE -> "The matrix or b holds a NaN or an infinity, or one arose by overflow.";
      case ZERO_PIVOT, NOT_POSITIVE_DEFINITE, PRECONDITIONER_NOT_POSITIVE_DEFINITE ->
          "The method or the preconditioner does not suit this matrix. Leave the choice to solve.";
      case INTERRUPTED -> "The solve was interrupted.";
    };
  }

  /** Adds the curves of the steps that iterated, and the levels of any multigrid. */
  void addDetailsTo(Page page) {
    List<Chart.Series> series = new ArrayList<>();
    double last = 0;
    for (Convergence.Step step : worst().steps()) {
      if (!step.curve().isEmpty()) {
        String name = step.attempt().name() + ": " + words(step.attempt().result());
        series.add(new Chart.Series(name, step.curve()));
        last = Math.max(last, step.curve().getLast().x());
      }
    }
    if (last > 1) {
      if (tolerance > 0 && Double.isFinite(tolerance)) {
        series.add(
            new Chart.Series(
                "tolerance",
                List.of(new Chart.Point(0, tolerance), new Chart.Point(last, tolerance))));
      }
      page.section(
              "Convergence",
              "Each curve is a method's own estimate of the residual, and is never drawn below the"
                  + " true residual that its step reached. A step has converged only if its error"
                  + " is small too.")
          .chart(
              Chart.lines(
                  new Chart.Axis("iteration", false),
                  new Chart.Axis("relative residual", true),
                  series));
    }

    if (!worst().levels().isEmpty()) {
      page.section("Multigrid", "The levels, from the matrix itself down to the coarsest.")
          .table(
              List.of("Rows", "Nonzeros", "Visits a cycle", "Treatment"),
              worst().levels().stream().map(SolveReport::cells).toList());
    }
  }

  private static List<String> cells(Multigrid.Level level) {
    return List.of(
        String.format(Locale.ROOT, "%,d", level.rows()),
        String.format(Locale.ROOT, "%,d", level.nonzeros()),
        String.valueOf(level.visits()),
        level.solvedDirectly() ? "solved directly" : "smoothed");
  }
}
