package org.sparsetune.solver;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A system or a fit whose answer is known, drawn from one of the families that defeat a test on the
 * residual.
 *
 * @param free orthonormal directions in which the matrix is singular within rounding
 * @param isEasy whether it is well conditioned, in suitable units
 * @param isSolvable false if b lies outside the range of a square matrix
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record KnownSystem(
    double[][] a,
    double[] b,
    double[] x,
    double[][] free,
    boolean isSymmetric,
    boolean isEasy,
    boolean isSolvable) {
  enum Family {
    /** Dense, with singular values spread evenly in their logarithm. */
    GRADED,
    /** Dense, with one to three small singular values. */
    ISOLATED,
    SCALED,
    /** Grids that hang on each other by one small conductance. */
    WEAK_LINKS,
    /** A grid with patches that conduct far better. */
    CONTRAST,
    /** A singular matrix, with b inside its range or just outside. */
    SINGULAR,
    FIT_GRADED,
    FIT_SCALED,
    FIT_WEIGHTED,
    FIT_DEFICIENT;

    boolean isFit() {
      return name().startsWith("FIT");
    }
  }

  /** Singular values under this share of the largest, or under n ε, are the entries' rounding. */
  private static final double ROUNDING = 1e-15;

  private static final double[][] NONE = {};

  /** The difficulty is a power of ten: of the condition number, a scale or a weight. */
  static KnownSystem draw(Family family, int order, double decades, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    boolean symmetric = random.nextBoolean();
    return switch (family) {
      case GRADED -> dense(order, graded(order, decades), symmetric, 0, random);
      case ISOLATED -> dense(order, isolated(order, decades, random), symmetric, 0, random);
      case SCALED ->
          dense(order, graded(order, 1), symmetric, 0, random).scaled(decades, true, random);
      case WEAK_LINKS -> weakLinks(order, decades, random);
      case CONTRAST -> contrast(order, decades, random);
      case SINGULAR -> singular(order, decades, symmetric, random);
      case FIT_GRADED -> {
        double[] values =
            random.nextBoolean() ? graded(order, decades) : isolated(order, decades, random);
        yield dense(2 * order + 1, values, false, misfit(random), random);
      }
      case FIT_SCALED ->
          dense(2 * order + 1, graded(order, 1), false, misfit(random), random)
              .scaled(decades, false, random);
      case FIT_WEIGHTED -> weighted(order, decades, random);
      case FIT_DEFICIENT -> deficient(order, decades / 2, random);
    };
  }

  private static double misfit(SplittableRandom random) {
    return random.nextBoolean() ? 0 : Math.pow(10, random.nextDouble(-8, 0));
  }

  private static double[] graded(int order, double decades) {
    return IntStream.range(0, order)
        .mapToDouble(k -> Math.pow(10, -decades * k / (order - 1)))
        .toArray();
  }

  private static double[] isolated(int order, double decades, SplittableRandom random) {
    double[] values = graded(order, Math.min(decades, 0.5));
    for (int k = Math.max(1, order - 1 - random.nextInt(3)); k < order; k++) {
      values[k] = Math.pow(10, -decades);
    }
    return values;
  }

  private static double[][] orthogonal(int order, SplittableRandom random) {
    double[][] q = new double[order][];
    for (int k = 0; k < order; k++) {
      q[k] = DoubleStream.generate(random::nextGaussian).limit(order).toArray();
      project(q[k], Arrays.copyOf(q, k));
      project(q[k], Arrays.copyOf(q, k));
      double norm = Math.sqrt(dot(q[k], q[k]));
      q[k] = Systems.map(q[k], entry -> entry / norm);
    }
    return q;
  }

  private static double dot(double[] u, double[] v) {
    return IntStream.range(0, u.length).mapToDouble(i -> u[i] * v[i]).sum();
  }

  private static void project(double[] v, double[][] orthonormal) {
    for (double[] q : orthonormal) {
      double share = dot(q, v);
      Arrays.setAll(v, i -> v[i] - share * q[i]);
    }
  }

  private static double[] times(double[][] a, double[] x) {
    return Arrays.stream(a).mapToDouble(row -> dot(row, x)).toArray();
  }

  /** Returns U Σ Vᵀ, with a b that has a misfit along the last column of U. */
  private static KnownSystem dense(
      int rows, double[] values, boolean symmetric, double misfit, SplittableRandom random) {
    int cols = values.length;
    double[][] v = orthogonal(cols, random);
    double[][] u = symmetric ? v : orthogonal(rows, random);
    double[][] a = new double[rows][cols];
    for (int i = 0; i < rows; i++) {
      int row = i;
      Arrays.setAll(
          a[i],
          j -> IntStream.range(0, cols).mapToDouble(k -> values[k] * (u[k][row] * v[k][j])).sum());
    }
    double[] x = random.doubles(cols, -1, 1).toArray();
    double[] b = times(a, x);
    double size = misfit * Math.sqrt(dot(b, b));
    Arrays.setAll(b, i -> b[i] + size * u[rows - 1][i]);
    double[][] free =
        IntStream.range(0, cols)
            .filter(k -> values[k] < Math.max(ROUNDING, cols * Math.ulp(1.0)))
            .mapToObj(k -> v[k])
            .toArray(double[][]::new);
    boolean isEasy = Arrays.stream(values).allMatch(value -> value == 0 || value > 0.03);
    return new KnownSystem(a, b, x, free, symmetric, isEasy, rows > cols || misfit == 0);
  }

  private static KnownSystem singular(
      int order, double decades, boolean symmetric, SplittableRandom random) {
    double outside = decades < 6 ? Math.pow(10, -decades) : 0;
    if (random.nextBoolean()) {
      double[] values = graded(order, 1);
      Arrays.fill(values, Math.max(1, order - 1 - random.nextInt(3)), order, 0);
      return dense(order, values, symmetric, outside, random);
    }
    double[][] a = new double[4 * order][4 * order];
    addGrid(a, 0, a.length, 4, _ -> random.nextDouble(0.1, 1));
    double[] x = random.doubles(a.length, -1, 1).toArray();
    double[] b = times(a, x);
    double[] constant = Systems.map(x, _ -> 1 / Math.sqrt(x.length));
    double size = outside * Math.sqrt(dot(b, b));
    Arrays.setAll(b, i -> b[i] + size * constant[i]);
    return new KnownSystem(a, b, x, new double[][] {constant}, true, true, outside == 0);
  }

  /** Scales the columns, and of a square matrix also the rows. */
  private KnownSystem scaled(double decades, boolean scalesRows, SplittableRandom random) {
    double[] c = random.doubles(x.length, -0.5, 0.5).map(e -> Math.pow(10, decades * e)).toArray();
    double[] r =
        isSymmetric
            ? c
            : random
                .doubles(b.length, -0.5, 0.5)
                .map(e -> scalesRows ? Math.pow(10, decades * e) : 1)
                .toArray();
    // Unknowns of one size in the caller's units make those of the small columns hard to see.
    boolean keepsX = random.nextBoolean();
    double[] fitted = times(a, x);
    double[] y =
        IntStream.range(0, x.length).mapToDouble(j -> x[j] / (keepsX ? 1 : c[j])).toArray();
    double[][] scaled = new double[b.length][x.length];
    for (int i = 0; i < b.length; i++) {
      for (int j = 0; j < x.length; j++) {
        scaled[i][j] = a[i][j] * (r[i] * c[j]);
      }
    }
    double[] load = times(scaled, y);
    Arrays.setAll(load, i -> load[i] + r[i] * (scalesRows ? 0 : b[i] - fitted[i]));
    return new KnownSystem(scaled, load, y, NONE, isSymmetric, !keepsX, true);
  }

  private static void link(double[][] a, int i, int j, double conductance) {
    a[i][i] += conductance;
    a[j][j] += conductance;
    a[i][j] -= conductance;
    a[j][i] -= conductance;
  }

  private static void addGrid(
      double[][] a, int first, int count, int width, IntToDoubleFunction conductance) {
    for (int i = 1; i < count; i++) {
      for (int j : new int[] {i % width == 0 ? -1 : i - 1, i - width}) {
        if (j >= 0) {
          double weaker = Math.min(conductance.applyAsDouble(i), conductance.applyAsDouble(j));
          link(a, first + i, first + j, weaker);
        }
      }
    }
  }

  private static KnownSystem network(double[][] a, double decades, SplittableRandom random) {
    a[0][0] += 1;
    double roughness = random.nextBoolean() ? 0 : 0.5;
    double[] x = random.doubles(a.length, -1, 1).map(e -> 1 + roughness * e).toArray();
    return new KnownSystem(a, times(a, x), x, NONE, true, decades < 1, true);
  }

  private static KnownSystem weakLinks(int order, double decades, SplittableRandom random) {
    int parts = 2 + random.nextInt(2);
    double[][] a = new double[parts * 2 * order][parts * 2 * order];
    for (int part = 0, size = 2 * order; part < parts; part++) {
      addGrid(a, part * size, size, 4, _ -> 1);
      if (part > 0) {
        link(a, random.nextInt(part * size), part * size, Math.pow(10, -decades));
      }
    }
    return network(a, decades, random);
  }

  /** Beyond a contrast of 1e13, a patch's diagonal has no digits left for its surroundings. */
  private static KnownSystem contrast(int order, double decades, SplittableRandom random) {
    double[][] a = new double[8 * order][8 * order];
    boolean[] isStiff = new boolean[a.length];
    IntStream.range(1, a.length).forEach(patch -> isStiff[patch] = random.nextInt(3) == 0);
    double stiff = Math.pow(10, decades * 13 / 16);
    addGrid(a, 0, a.length, 8, i -> isStiff[i / 16 * 4 + i % 8 / 2] ? stiff : 1);
    return network(a, decades, random);
  }

  /** Returns [B; B] for weighted rows B. With b = [B x + e; B x - e], the best fit is x. */
  private static KnownSystem weighted(int order, double decades, SplittableRandom random) {
    KnownSystem square = dense(order, graded(order, 1), false, 0, random);
    double[][] a = new double[2 * order][];
    double[] b = new double[2 * order];
    double misfit = misfit(random);
    for (int i = 0; i < order; i++) {
      double weight = random.nextInt(4) == 0 ? Math.pow(10, decades) : 1;
      a[i] = Systems.map(square.a[i], entry -> weight * entry);
      a[order + i] = a[i];
      double error = misfit * random.nextDouble(-1, 1);
      b[i] = weight * (square.b[i] + error);
      b[order + i] = weight * (square.b[i] - error);
    }
    return new KnownSystem(a, b, square.x, NONE, false, decades < 1, true);
  }

  /** Repeats the first column, in other units. The shortest x shares its part between the two. */
  private static KnownSystem deficient(int order, double decades, SplittableRandom random) {
    KnownSystem full =
        dense(2 * order + 1, graded(order, 1), false, misfit(random), random)
            .scaled(decades, false, random);
    double factor = Math.scalb(1.0, random.nextInt(-12, 12));
    double[][] a = new double[full.b.length][];
    for (int i = 0; i < a.length; i++) {
      a[i] = Arrays.copyOf(full.a[i], order + 1);
      a[i][order] = factor * a[i][0];
    }
    double[] x = Arrays.copyOf(full.x, order + 1);
    x[0] /= 1 + factor * factor;
    x[order] = factor * x[0];
    return new KnownSystem(a, full.b, x, NONE, false, full.isEasy, true);
  }

  /** Returns the distance to the nearest solution, in the caller's units or on scaled columns. */
  double error(double[] found) {
    double[] gap = IntStream.range(0, x.length).mapToDouble(j -> found[j] - x[j]).toArray();
    project(gap, free);
    double[] ones = Systems.map(x, _ -> 1);
    double[] columns = new double[x.length];
    for (double[] row : a) {
      double size = a.length > x.length ? 1 : Arrays.stream(row).map(Math::abs).sum();
      Arrays.setAll(columns, j -> Math.hypot(columns[j], row[j] / size));
    }
    return Math.max(
        largest(ones, gap) / Math.max(largest(ones, x), largest(ones, found)),
        largest(columns, gap) / Math.max(largest(columns, x), largest(columns, found)));
  }

  private static double largest(double[] weights, double[] v) {
    return IntStream.range(0, v.length)
        .mapToDouble(j -> Math.abs(weights[j] * v[j]))
        .max()
        .orElse(0);
  }
}
