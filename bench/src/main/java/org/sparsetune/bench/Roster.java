package org.sparsetune.bench;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Backend;
import org.sparsetune.Hardware;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.RenumberedPlan;
import org.sparsetune.Selector;
import picocli.CommandLine.Option;

/** The contenders that a run can name, and where the native peers are. */
final class Roster {
  @Option(names = "--mkl", paramLabel = "FILE", description = "The path of libmkl_rt.so.")
  private @Nullable Path mklPath;

  @Option(names = "--mkl-avx2", description = "Keep MKL to its AVX2 kernels.")
  private boolean mklAvx2;

  @Option(names = "--rsb", paramLabel = "FILE", description = "The path of librsb.so.")
  private @Nullable Path rsbPath;

  @Option(
      names = "--release",
      paramLabel = "FILE",
      description = "The core jar of another version of sparsetune.")
  private @Nullable Path releasePath;

  @Option(
      names = "--with",
      split = ",",
      paramLabel = "NAME",
      description =
          "The contenders; ratios are for the first. From: native, renumbered, segment, vector, scalar,"
              + " reproducible, profiler, csr, release, mkl, rsb, java, ejml, mtj, ojalgo.")
  private List<String> chosen = List.of();

  @Option(
      names = "--operation",
      description = "One of ${COMPLETION-CANDIDATES}; all but PLAIN are for plans and mkl only.")
  Operation operation = Operation.PLAIN;

  private @Nullable Mkl mkl;
  private @Nullable Rsb rsb;
  private @Nullable Release release;

  List<String> names() {
    return names(List.of("native", "vector", "scalar", "csr", "java", "ejml"));
  }

  /** Returns the options for each fork that a contender gets: with AVX-512, MKL gets two. */
  List<List<String>> forkOptions(String name) {
    List<String> options = new ArrayList<>(List.of("--with=" + name, "--operation=" + operation));
    Stream.of("--mkl=" + mklPath, "--rsb=" + rsbPath, "--release=" + releasePath)
        .filter(option -> !option.endsWith("=null"))
        .forEach(options::add);
    if (!name.equals("mkl")
        || !(mklAvx2 || Hardware.current().instructionSets().contains("avx512"))) {
      return List.of(options);
    }
    List<String> limited = Stream.concat(options.stream(), Stream.of("--mkl-avx2")).toList();
    return mklAvx2 ? List.of(limited) : List.of(options, limited);
  }

  /** Returns those that were chosen, or else the usual ones and the native peers. */
  List<String> names(List<String> usual) {
    if (!chosen.isEmpty()) {
      return chosen;
    }
    List<String> names = new ArrayList<>(usual);
    if (mklPath != null) {
      names.add("mkl");
    }
    if (rsbPath != null) {
      names.add("rsb");
    }
    return names;
  }

  List<Contender> enter(Problem problem, int threads) {
    Options options = Options.defaults().threads(threads).backend(Backend.NATIVE);
    List<Contender> entered = new ArrayList<>();
    for (String name : names()) {
      switch (name) {
        case "native" -> entered.add(operation.plan(name, problem, options));
        case "renumbered" -> entered.add(inPlanNumbering(name, problem, options));
        case "segment" -> entered.add(onSegments(name, problem, options));
        case "vector" ->
            entered.add(operation.plan(name, problem, options.backend(Backend.VECTOR)));
        case "scalar" ->
            entered.add(operation.plan(name, problem, options.backend(Backend.SCALAR)));
        case "reproducible" ->
            entered.add(operation.plan(name, problem, options.reproducible(true)));
        case "profiler" ->
            entered.add(operation.plan(name, problem, options.selector(Selector.PROFILER)));
        case "csr" ->
            entered.add(operation.plan(name, problem, options.selector(Selector.BASELINE)));
        case "release" -> entered.add(release().enter(problem, threads, operation));
        case "mkl" -> entered.addAll(mkl().variants(problem, threads, operation));
        case "rsb" -> entered.addAll(rsb().variants(problem, threads));
        case "java" -> entered.add(JvmPeers.loop(problem, threads));
        case "ejml" -> entered.addAll(JvmPeers.ejml(problem));
        case "mtj" -> entered.add(JvmPeers.mtj(problem));
        case "ojalgo" -> entered.add(JvmPeers.ojAlgo(problem));
        default -> throw new IllegalArgumentException("no contender is called " + name);
      }
    }
    return entered;
  }

  Mkl mkl() {
    if (mkl == null) {
      mkl = new Mkl(new Library(requireNonNull(mklPath, "the contender mkl needs --mkl")));
      if (mklAvx2) {
        mkl.limitToAvx2();
      }
    }
    return mkl;
  }

  private Release release() {
    if (release == null) {
      release = new Release(requireNonNull(releasePath, "the contender release needs --release"));
    }
    return release;
  }

  private Rsb rsb() {
    if (rsb == null) {
      rsb = new Rsb(new Library(requireNonNull(rsbPath, "the contender rsb needs --rsb")));
    }
    return rsb;
  }

  /** The vectors are moved once, outside the timing, as in a solver. */
  private static Contender inPlanNumbering(String name, Problem problem, Options options) {
    Plan plan = Plan.tune(problem.matrix, options);
    RenumberedPlan own = plan.renumbered();
    double[] x = new double[problem.cols];
    double[] y = new double[problem.rows];
    own.toPlan(problem.x, x);
    Supplier<double[]> product =
        () -> {
          own.fromPlan(y, problem.y);
          return problem.y;
        };
    return new Contender(
        name, () -> own.multiply(x, y), product, plan::close, 0, plan.explanation());
  }

  private static Contender onSegments(String name, Problem problem, Options options) {
    Plan plan = Plan.tune(problem.matrix, options);
    Arena arena = Arena.ofConfined();
    MemorySegment x = arena.allocateFrom(JAVA_DOUBLE, problem.x);
    MemorySegment y = arena.allocate(JAVA_DOUBLE, problem.rows);
    Runnable close =
        () -> {
          plan.close();
          arena.close();
        };
    return new Contender(
        name,
        () -> plan.multiply(x, y),
        () -> y.toArray(JAVA_DOUBLE),
        close,
        0,
        plan.explanation());
  }
}
