package org.sparsetune.bench;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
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

  @Option(names = "--aocl", paramLabel = "FILE", description = "The path of libaoclsparse.so.")
  private @Nullable Path aoclPath;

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
              + " reproducible, profiler, csr, release, mkl, aocl, rsb, java, ejml, mtj, ojalgo.")
  private List<String> chosen = List.of();

  @Option(
      names = "--operation",
      description = "One of ${COMPLETION-CANDIDATES}; all but PLAIN are for plans and mkl only.")
  Operation operation = Operation.PLAIN;

  private @Nullable Mkl mkl;
  private @Nullable Aocl aocl;
  private @Nullable Rsb rsb;
  private @Nullable Release release;

  List<String> names() {
    return names(List.of("native", "vector", "scalar", "csr", "java", "ejml"));
  }

  /**
   * Returns the options of each kind of fork for some contenders. MKL's AVX2 kernels get forks of
   * their own where it would otherwise take AVX-512, which it does only on Intel's CPUs.
   */
  List<List<String>> forkOptions(List<String> names) throws IOException {
    List<String> options =
        new ArrayList<>(List.of("--with=" + String.join(",", names), "--operation=" + operation));
    Stream.of(
            "--mkl=" + mklPath,
            "--aocl=" + aoclPath,
            "--rsb=" + rsbPath,
            "--release=" + releasePath)
        .filter(option -> !option.endsWith("=null"))
        .forEach(options::add);
    List<String> limited = Stream.concat(options.stream(), Stream.of("--mkl-avx2")).toList();
    if (mklAvx2) {
      return List.of(limited);
    }
    boolean hasAvx512 = Hardware.current().instructionSets().contains("avx512");
    return names.contains("mkl") && hasAvx512 && !isAmd()
        ? List.of(options, limited)
        : List.of(options);
  }

  private static boolean isAmd() throws IOException {
    Path cpus = Path.of("/proc/cpuinfo");
    return Files.exists(cpus) && Files.readString(cpus).contains("AuthenticAMD");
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
    if (aoclPath != null) {
      names.add("aocl");
    }
    if (rsbPath != null) {
      names.add("rsb");
    }
    return names;
  }

  List<Contender> enter(Problem problem, int threads) {
    return names().stream().flatMap(name -> enter(name, problem, threads).stream()).toList();
  }

  /** Returns all of one contender's variants. */
  List<Contender> enter(String name, Problem problem, int threads) {
    Options options = Options.defaults().threads(threads).backend(Backend.NATIVE);
    return switch (name) {
      case "renumbered" -> List.of(inPlanNumbering(name, problem, options));
      case "segment" -> List.of(onSegments(name, problem, options));
      case "release" -> List.of(release().enter(problem, threads, operation));
      case "mkl" -> mkl().variants(problem, threads, operation);
      case "aocl" ->
          aocl().makers(problem, threads, Contender.MANY_CALLS).stream()
              .map(Supplier::get)
              .toList();
      case "rsb" -> rsb().variants(problem, threads);
      case "java" -> List.of(JvmPeers.loop(problem, threads));
      case "ejml" -> JvmPeers.ejml(problem);
      case "mtj" -> List.of(JvmPeers.mtj(problem));
      case "ojalgo" -> List.of(JvmPeers.ojAlgo(problem));
      default -> List.of(operation.plan(name, problem, optionsOf(name, options)));
    };
  }

  private static Options optionsOf(String name, Options options) {
    return switch (name) {
      case "native" -> options;
      case "vector" -> options.backend(Backend.VECTOR);
      case "scalar" -> options.backend(Backend.SCALAR);
      case "reproducible" -> options.reproducible(true);
      case "profiler" -> options.selector(Selector.PROFILER);
      case "csr" -> options.selector(Selector.BASELINE);
      default -> throw new IllegalArgumentException("no contender is called " + name);
    };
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

  private Aocl aocl() {
    if (aocl == null) {
      aocl = new Aocl(new Library(requireNonNull(aoclPath, "the contender aocl needs --aocl")));
    }
    return aocl;
  }

  /** Returns every way in which MKL, and AOCL-Sparse if it is given, can set up for some calls. */
  List<Supplier<Contender>> vendorMakers(Problem problem, int threads, int calls) {
    List<Supplier<Contender>> makers =
        new ArrayList<>(mkl().makers(problem, threads, Operation.PLAIN, calls));
    if (aoclPath != null) {
      makers.addAll(aocl().makers(problem, threads, calls));
    }
    return makers;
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
    Plan plan = Plan.tune(problem.matrix, options.keepsNumbering(true));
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
