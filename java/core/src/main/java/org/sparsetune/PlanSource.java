package org.sparsetune;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.backend.Engine;
import org.sparsetune.internal.backend.Executable;
import org.sparsetune.internal.backend.Recipe;
import org.sparsetune.internal.backend.Template;
import org.sparsetune.internal.matrix.CsrStorage;

/**
 * A plan's matrix, and the template through which new values are poured. Each is made on first use:
 * a tuned plan starts with the matrix, and one for new values with the template.
 */
final class PlanSource {
  private final Executable executable;

  // Both are null once the plan is closed. They are set under this object's lock.
  private volatile @Nullable CsrStorage matrix;
  private @Nullable Template template;

  PlanSource(Executable executable, @Nullable CsrStorage matrix, @Nullable Template template) {
    this.executable = executable;
    this.matrix = matrix;
    this.template = template;
  }

  CsrStorage matrix() {
    CsrStorage known = matrix;
    return known != null ? known : recoverMatrix();
  }

  private synchronized CsrStorage recoverMatrix() {
    if (matrix == null) {
      if (template == null) {
        throw new IllegalStateException("the plan is closed");
      }
      matrix = template.matrixOf(executable);
    }
    return matrix;
  }

  synchronized Template template(Recipe recipe, Engine engine) {
    if (template == null) {
      template = new Template(matrix(), recipe, engine);
    }
    return template;
  }

  synchronized void close() {
    matrix = null;
    template = null;
  }
}
