package org.sparsetune.internal.exec;

import static java.util.Objects.requireNonNull;

import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.format.TaskList;
import org.sparsetune.internal.format.tile.Task;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.runtime.Workers;

/** Runs tasks on the Java kernels, with an epilogue like that of {@code epilogue.h}. */
final class JavaRunner extends TaskRunner {
  private static final double[] NONE = {};

  private final JavaTile[][] tasks;
  private final double[] work;
  private double[][] sums = {};

  private double[] x = NONE;
  private double[] y = NONE;
  private double[] b = NONE;
  private double[] d = NONE;

  JavaRunner(JavaTile[][] tasks, TaskList list) {
    super(list);
    this.tasks = tasks;
    work = new double[Math.multiplyExact(list.workLength(), parts)];
  }

  @Override
  boolean takes(DenseVector vector) {
    return vector.doubles() != null && vector.isContiguous() && vector.offset() == 0;
  }

  @Override
  void allocate(DenseVector view, int length) {
    view.wrap(new double[length]);
  }

  @Override
  void bind(Operands operands) {
    x = requireNonNull(operands.x().doubles());
    y = requireNonNull(operands.y().doubles());
    b = epilogue.readsB() ? requireNonNull(operands.b().doubles()) : y;
    d = epilogue == Epilogue.RELAX ? requireNonNull(operands.d().doubles()) : NONE;

    if (!writesSums() && sums.length == 0) {
      sums = new double[Workers.members(list.threads())][list.mostTaskRows() * parts];
    }
  }

  @Override
  void unbind() {
    x = NONE;
    y = NONE;
    b = NONE;
    d = NONE;
  }

  @Override
  double work(int position) {
    return work[position];
  }

  @Override
  double runTask(int number, int member) {
    Task task = list.tasks().get(number);
    if (task.toWork()) {
      runTiles(number, work, task.row());
      return 0;
    }
    int first = task.row();
    if (writesSums()) {
      runTiles(number, y, first);
    } else {
      runTiles(number, sums[member], 0);
      combine(sums[member], first * parts, task.rows() * parts);
    }
    return epilogue == Epilogue.DOT
        ? Passes.dot(x, y, first * parts, (first + task.rows()) * parts)
        : 0;
  }

  private void runTiles(int task, double[] out, int outOffset) {
    for (JavaTile tile : tasks[task]) {
      boolean fromWork = tile.has(Tile.FROM_WORK) || list.tasks().get(task).fromWork();

      tile.kernel().run(tile, fromWork ? work : x, tile.column(), out, outOffset + tile.row());
    }
  }

  private void combine(double[] plain, int first, int rows) {
    boolean relaxes = epilogue == Epilogue.RELAX;
    for (int i = first; i < first + rows; i++) {
      double result = beta == 0 ? alpha * plain[i - first] : alpha * plain[i - first] + beta * b[i];
      y[i] = relaxes ? x[i] + d[i] * result : result;
    }
  }
}
