package org.sparsetune.internal.eigen;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.exec.Status;

/** Counts the steps of one call of a solver, tells the listener, and knows when it must stop. */
final class Steps {
  private final SearchSettings settings;
  private final List<String> methods = new ArrayList<>();
  private int count;
  private @Nullable Status stop;

  Steps(SearchSettings settings) {
    this.settings = settings;
  }

  int count() {
    return count;
  }

  /** Notes a step, and the largest relative residual after it. */
  void add(double residual) {
    if (!settings.listener.proceed(++count, residual)) {
      stop = Status.CANCELLED;
    }
  }

  /** Returns whether another step is allowed, and notes the reason if it is not. */
  boolean mayGoOn() {
    if (Thread.currentThread().isInterrupted()) {
      stop = Status.INTERRUPTED;
    } else if (stop == null && count >= settings.maxIterations) {
      stop = Status.ITERATION_LIMIT;
    }
    return stop == null;
  }

  /** Notes an interrupt, or rethrows an exception that comes from the caller's own code. */
  void absorb(CancellationException e) {
    if (!Thread.currentThread().isInterrupted()) {
      throw e;
    }
    stop = Status.INTERRUPTED;
  }

  /** Returns why the search must end, once it must. */
  @Nullable Status stop() {
    return stop;
  }

  void noteMethod(String method) {
    if (!methods.contains(method)) {
      methods.add(method);
    }
  }

  String methods() {
    return methods.isEmpty() ? "none" : String.join(", then ", methods);
  }
}
