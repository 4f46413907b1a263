package org.sparsetune.internal.backend;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.encode.SplitRows;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.hardware.Stopwatch;
import org.sparsetune.internal.matrix.CsrStorage;
import org.sparsetune.internal.threads.Crew;

/** An encoded matrix, ready to multiply. It trusts the lengths and offsets that it is given. */
public final class Executable implements AutoCloseable {
  private final int rows;
  private final int cols;
  private final int threads;
  private final int tasks;
  private final int packTasks;
  private final int workLength;
  private final SplitRows splitRows;
  private final Map<Layout, Long> entriesByLayout;
  private final Program program;
  private final CallPool calls;

  /** Keeps the arrays alive that in-place tiles point into. */
  private final @Nullable CsrStorage borrowed;

  public Executable(CsrStorage matrix, Recipe recipe, Engine engine) {
    rows = matrix.rows();
    cols = matrix.cols();
    threads = recipe.threads();
    borrowed = recipe.strategy().needs() == Layout.IN_PLACE ? matrix : null;
    program = engine.newProgram(recipe.schedule());
    Loader loader;
    try {
      loader = new Loader(matrix, recipe, program);
    } catch (RuntimeException | Error e) {
      program.close();
      throw e;
    }
    tasks = loader.encoding.taskCount();
    packTasks = loader.packTasks;
    workLength = loader.encoding.workLength();
    splitRows = loader.encoding.splitRows();
    entriesByLayout = loader.entriesByLayout;
    int taskRows = loader.taskRows;
    calls = new CallPool(() -> program.newCall(workLength, taskRows, Crew.SHARED.members(threads)));
  }

  /** Returns the bytes of the encoded matrix and of one call's work buffer. */
  public long bytes() {
    return streamBytes() + (long) workLength * Double.BYTES;
  }

  /**
   * Returns the bytes that a multiply must move: the streams, x and y once, the work buffer twice.
   */
  public long trafficBytes() {
    return streamBytes() + ((long) rows + cols + 2L * workLength) * Double.BYTES;
  }

  private long streamBytes() {
    return program.bytes() + (borrowed == null ? 0 : 12 * borrowed.nonzeros() + 8L * rows);
  }

  /** Returns the share of the nonzeros for which x is read entry by entry. */
  public double gatheredShare() {
    long all = 0;
    long gathered = 0;
    for (Map.Entry<Layout, Long> layout : entriesByLayout.entrySet()) {
      all += layout.getValue();
      gathered += layout.getKey().gathers() ? layout.getValue() : 0;
    }
    return (double) gathered / Math.max(1, all);
  }

  public Map<Layout, Long> entriesByLayout() {
    return Collections.unmodifiableMap(entriesByLayout);
  }

  public int splitRowCount() {
    return splitRows.count();
  }

  public void multiply(
      double alpha, double[] x, int xOffset, double beta, double[] y, int yOffset) {
    Call call = calls.borrow();
    try {
      runOnArrays(call, alpha, x, xOffset, beta, y, yOffset);
    } finally {
      calls.giveBack(call);
      Reference.reachabilityFence(this);
    }
  }

  public void multiply(double alpha, MemorySegment x, double beta, MemorySegment y) {
    Call call = calls.borrow();
    try {
      if (alpha != 0 && call.takes(x) && call.takes(y)) {
        call.xSegment = x;
        call.ySegment = y;
        run(call, alpha, beta);
      } else {
        runOnCopies(call, alpha, x, beta, y);
      }
    } finally {
      calls.giveBack(call);
      Reference.reachabilityFence(this);
    }
  }

  private void runOnCopies(Call call, double alpha, MemorySegment x, double beta, MemorySegment y) {
    if (call.xCopy.length != cols || call.yCopy.length != rows) {
      call.xCopy = new double[cols];
      call.yCopy = new double[rows];
    }
    if (alpha != 0) {
      MemorySegment.copy(x, ValueLayout.JAVA_DOUBLE_UNALIGNED, 0, call.xCopy, 0, cols);
    }
    if (beta != 0) {
      MemorySegment.copy(y, ValueLayout.JAVA_DOUBLE_UNALIGNED, 0, call.yCopy, 0, rows);
    }
    runOnArrays(call, alpha, call.xCopy, 0, beta, call.yCopy, 0);
    MemorySegment.copy(call.yCopy, 0, y, ValueLayout.JAVA_DOUBLE_UNALIGNED, 0, rows);
  }

  private void runOnArrays(
      Call call, double alpha, double[] x, int xOffset, double beta, double[] y, int yOffset) {
    if (alpha == 0) {
      for (int i = yOffset; i < yOffset + rows; i++) {
        y[i] = beta == 0 ? 0 : beta * y[i];
      }
      return;
    }
    call.x = x;
    call.xOffset = xOffset;
    call.y = y;
    call.yOffset = yOffset;
    run(call, alpha, beta);
  }

  private void run(Call call, double alpha, double beta) {
    call.alpha = alpha;
    call.beta = beta;
    if (call.isScaled()) {
      call.prepareScaling();
    }
    if (packTasks > 0) {
      call.runTasks(tasks, packTasks, threads);
    }
    call.runTasks(0, tasks, threads);
    for (int g = 0; g < splitRows.groupCount(); g++) {
      addPieces(call, splitRows.group(g));
    }
  }

  private void addPieces(Call call, SplitRows.Group group) {
    for (int i = 0; i < group.count(); i++) {
      double sum = 0;
      for (int piece = 0; piece < group.pieces(); piece++) {
        sum += call.work(group.slot() + piece * group.stride() + i);
      }
      call.addToY(splitRows.row(group.first() + i), call.alpha * sum);
    }
  }

  /** Times each thread's share of y = A x, one after the other, for the profiler. */
  public double[] shareSeconds(double[] x, double[] y, int batches) {
    Call call = calls.borrow();
    try {
      runOnArrays(call, 1, x, 0, 0, y, 0);
      double[] seconds = new double[threads];
      for (int share = 0; share < threads; share++) {
        int first = tasks / threads * share;
        seconds[share] = Stopwatch.best(batches, () -> call.runTasks(first, tasks / threads, 1));
      }
      return seconds;
    } finally {
      calls.giveBack(call);
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public void close() {
    calls.close(program::close);
  }
}
