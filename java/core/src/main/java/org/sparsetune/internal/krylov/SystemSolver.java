package org.sparsetune.internal.krylov;

import java.util.List;
import org.sparsetune.internal.exec.Operator;

/** Solves systems with one operator at a time, and keeps what it has learnt of that operator. */
public interface SystemSolver extends AutoCloseable {
  /** One method with one preconditioner, by their names, and what came of it. */
  record Trial(String method, String preconditioner, Verdict verdict) {}

  /** Takes the operator, which stays the caller's, and the most threads for passes over vectors. */
  void setOperator(Operator next, int threads);

  /** Improves each x for its b, and returns the verdicts in order. It also lists all its trials. */
  List<Verdict> solve(double[][] b, double[][] x, Controls controls, List<Trial> trials);

  /** Frees the work vectors, and all else that it made. */
  @Override
  void close();
}
