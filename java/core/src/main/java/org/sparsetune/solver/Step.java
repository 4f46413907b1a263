package org.sparsetune.solver;

import org.jspecify.annotations.Nullable;
import org.sparsetune.Plan;

/**
 * One thing that the automatic solver tries.
 *
 * @param preconditioner builds one for the plan's present values, or gives null for none
 * @param patience about how many iterations it may need before a later step is tried instead
 * @param isResumed whether it runs again, to the full limit, if it was only slow and all else fails
 */
record Step(Method method, Step.Factory preconditioner, int patience, boolean isResumed) {
  interface Factory {
    @Nullable Preconditioner build(Plan plan);
  }

  /** Returns the same step, which is never given up for being slow. */
  Step patient() {
    return new Step(method, preconditioner, Integer.MAX_VALUE, false);
  }
}
