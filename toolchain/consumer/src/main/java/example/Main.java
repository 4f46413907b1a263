package example;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.sparsetune.Plan;
import org.sparsetune.graph.Betweenness;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.layout.Localisation;
import org.sparsetune.layout.Program;
import org.sparsetune.solver.Eigensolver;
import org.sparsetune.solver.Solver;

/** Writes, reads and solves a system, and fails unless the named back end gives the solution. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    Path file = Path.of("target/poisson.mtx.xz");
    MatrixFiles.write(file, Generators.generate("gen:poisson3d:16"));
    try (Plan plan = Plan.tune(MatrixFiles.read(file))) {
      double[] ones = new double[plan.cols()];
      double[] b = new double[plan.rows()];
      double[] x = new double[plan.cols()];
      Arrays.fill(ones, 1);
      plan.multiply(ones, b);
      System.out.println(plan.explanation().backend() + ": " + Solver.cg(plan).solve(b, x));
      if (!plan.explanation().backend().name().equals(args[0])
          || !Arrays.stream(x).allMatch(value -> Math.abs(value - 1) < 1e-6)) {
        throw new AssertionError("expected a solution of ones from " + args[0]);
      }
    }
    // A cube's lowest value is 3, and the dense module is found without being required.
    double lowest = Eigensolver.of(Generators.generate("gen:poisson3d:2")).smallest(1).values()[0];
    if (Math.abs(lowest - 3) > 1e-9) {
      throw new AssertionError("the eigensolver gave " + lowest);
    }
    double[] cube = Betweenness.of(Generators.generate("gen:poisson3d:2")).compute().scores();
    Program loops = Program.parse("double A[9]; parallel for (i = 0; i < 9; i++) A[i] = i;");
    if (Math.abs(cube[0] - 5) > 1e-9 || !Localisation.of(loops).localisable()) {
      throw new AssertionError("the graph or the layout module gave a wrong answer");
    }
  }
}
