package org.sparsetune.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.encode.PanelTally;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.hardware.Stopwatch;
import org.sparsetune.internal.matrix.CsrStorage;

/** An encoded matrix, ready to multiply. It trusts the lengths and offsets that it is given. */
public final class Executable implements AutoCloseable {
  private final Outline outline;
  private final Program program;
  private final CallPool calls;

  /** Keeps the arrays alive that in-place tiles point into. */
  private final @Nullable CsrStorage borrowed;

  public Executable(CsrStorage matrix, Recipe recipe, Engine engine) {
    Program program = engine.newProgram(recipe.schedule());
    Outline outline;
    try {
      outline = Loader.load(matrix, recipe, program);
    } catch (RuntimeException | Error e) {
      program.close();
      throw e;
    }
    this(outline, program, recipe.strategy().needs() == Layout.IN_PLACE ? matrix : null);
  }

  private Executable(Outline outline, Program program, @Nullable CsrStorage borrowed) {
    this.outline = outline;
    this.program = program;
    this.borrowed = borrowed;
    calls = new CallPool(() -> program.newCall(outline));
  }

  Executable poured(double[] values) {
    try {
      return new Executable(outline, program.poured(values, outline.threads()), null);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  void drain(Executable poured, double[] values) {
    try {
      program.drain(poured.program, values);
    } finally {
      Reference.reachabilityFence(this);
      Reference.reachabilityFence(poured);
    }
  }

  /** Returns the bytes of the encoded matrix and of one call's work buffer. */
  public long bytes() {
    long inPlace = borrowed == null ? 0 : 12 * borrowed.nonzeros() + 8L * borrowed.rows();
    return program.bytes() + inPlace + (long) outline.workLength() * Double.BYTES;
  }

  /**
   * Returns the bytes that a multiply must move: the streams, x and y once, the work buffer twice.
   */
  public long trafficBytes() {
    return bytes() + ((long) outline.rows() + outline.cols() + outline.workLength()) * Double.BYTES;
  }

  /** Returns the share of the nonzeros for which x is read entry by entry. */
  public double gatheredShare() {
    long all = 0;
    long gathered = 0;
    for (Map.Entry<Layout, Long> layout : entriesByLayout().entrySet()) {
      all += layout.getValue();
      gathered += layout.getKey().gathers() ? layout.getValue() : 0;
    }
    return (double) gathered / Math.max(1, all);
  }

  public Map<Layout, Long> entriesByLayout() {
    return outline.entriesByLayout();
  }

  public List<PanelTally> panels() {
    return outline.panels();
  }

  public int splitRowCount() {
    return outline.splitRows().count();
  }

  private void giveBack(Call call) {
    try {
      calls.giveBack(call);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  public void multiply(
      double alpha, double[] x, int xOffset, double beta, double[] y, int yOffset) {
    Call call = calls.borrow();
    try {
      runOnArrays(call, alpha, x, xOffset, beta, y, yOffset);
    } finally {
      giveBack(call);
    }
  }

  public double multiplyDot(double[] x, double[] y) {
    Call call = calls.borrow();
    try {
      aim(call, x, 0, y, 0);
      return call.multiply(1, 0, true);
    } finally {
      giveBack(call);
    }
  }

  public void multiply(float alpha, float[] x, float beta, float[] y) {
    Call call = calls.borrow();
    try {
      if (alpha == 0) {
        for (int i = 0; i < y.length; i++) {
          y[i] = beta == 0 ? 0 : beta * y[i];
        }
      } else if (call.isSingle()) {
        call.xFloats = x;
        call.yFloats = y;
        call.multiply(alpha, beta, false);
      } else {
        Copies copies = call.copies();
        copies.readX(x);
        runOnArrays(call, alpha, copies.x, 0, 0, copies.y, 0);
        copies.writeY(y, beta);
      }
    } finally {
      giveBack(call);
    }
  }

  public void multiply(double alpha, MemorySegment x, double beta, MemorySegment y) {
    Call call = calls.borrow();
    try {
      if (alpha != 0 && call.takes(x) && call.takes(y)) {
        call.xSegment = x;
        call.ySegment = y;
        call.multiply(alpha, beta, false);
      } else {
        runOnCopies(call, alpha, x, beta, y);
      }
    } finally {
      giveBack(call);
    }
  }

  private void runOnCopies(Call call, double alpha, MemorySegment x, double beta, MemorySegment y) {
    Copies copies = call.copies();
    if (alpha != 0) {
      MemorySegment.copy(x, JAVA_DOUBLE_UNALIGNED, 0, copies.x, 0, outline.cols());
    }
    if (beta != 0) {
      MemorySegment.copy(y, JAVA_DOUBLE_UNALIGNED, 0, copies.y, 0, outline.rows());
    }
    runOnArrays(call, alpha, copies.x, 0, beta, copies.y, 0);
    MemorySegment.copy(copies.y, 0, y, JAVA_DOUBLE_UNALIGNED, 0, outline.rows());
  }

  private void runOnArrays(
      Call call, double alpha, double[] x, int xOffset, double beta, double[] y, int yOffset) {
    if (alpha == 0) {
      for (int i = yOffset; i < yOffset + outline.rows(); i++) {
        y[i] = beta == 0 ? 0 : beta * y[i];
      }
      return;
    }
    aim(call, x, xOffset, y, yOffset);
    call.multiply(alpha, beta, false);
  }

  private static void aim(Call call, double[] x, int xOffset, double[] y, int yOffset) {
    if (call.isSingle()) {
      throw new IllegalStateException("these kernels take only floats");
    }
    call.x = x;
    call.xOffset = xOffset;
    call.y = y;
    call.yOffset = yOffset;
  }

  /** Times each thread's share of y = A x, one after the other, for the profiler. */
  public double[] shareSeconds(double[] x, double[] y, int batches) {
    Call call = calls.borrow();
    try {
      runOnArrays(call, 1, x, 0, 0, y, 0);
      double[] seconds = new double[outline.threads()];
      int tasks = outline.tasks().size() / seconds.length;
      Arrays.setAll(
          seconds, share -> Stopwatch.best(batches, () -> call.runTasks(tasks * share, tasks, 1)));
      return seconds;
    } finally {
      giveBack(call);
    }
  }

  @Override
  public void close() {
    calls.close(program::close);
  }
}
