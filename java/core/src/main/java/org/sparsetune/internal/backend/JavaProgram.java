package org.sparsetune.internal.backend;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.sparsetune.internal.format.Task;
import org.sparsetune.internal.format.Tile;

/** Tasks on the heap, as the encoder left them. Arrays are what the JIT compiler reads fastest. */
final class JavaProgram implements Program {
  private final JavaEngine.Kernel kernel;
  private final Map<Integer, Task> stored = new HashMap<>();
  private Task[] tasks = {};
  private long bytes;

  JavaProgram(JavaEngine.Kernel kernel) {
    this.kernel = kernel;
  }

  @Override
  public void store(Task[] batch, int first, int stride, int threads) {
    for (int i = 0; i < batch.length; i++) {
      stored.put(first + i * stride, batch[i]);
      for (Tile tile : batch[i].tiles()) {
        bytes += (long) tile.index().length * Integer.BYTES;
        bytes += (long) tile.values().length * Double.BYTES;
      }
    }
  }

  @Override
  public void seal(int taskCount) {
    tasks = IntStream.range(0, taskCount).mapToObj(stored::remove).toArray(Task[]::new);
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public Call newCall(int workLength, int taskRows, int members) {
    return new JavaCall(workLength, taskRows, members);
  }

  @Override
  public void close() {
    stored.clear();
    tasks = new Task[0];
  }

  private final class JavaCall extends Call {
    private final double[] work;
    private final int taskRows;
    private double[][] sums;

    JavaCall(int workLength, int taskRows, int members) {
      work = new double[workLength];
      this.taskRows = taskRows;
      sums = new double[members][0];
    }

    @Override
    boolean takes(MemorySegment segment) {
      return false;
    }

    @Override
    void prepareScaling() {
      if (sums[0].length < taskRows) {
        sums = new double[sums.length][taskRows];
      }
    }

    @Override
    double work(int position) {
      return work[position];
    }

    @Override
    public void run(int number, int member) {
      Task task = tasks[number];
      if (task.toWork()) {
        runTiles(task, work, task.row());
      } else if (isScaled()) {
        runTiles(task, sums[member], 0);
        scaleIntoY(sums[member], yOffset + task.row(), task.rows());
      } else {
        runTiles(task, y, yOffset + task.row());
      }
    }

    private void runTiles(Task task, double[] out, int outOffset) {
      List<Tile> tiles = task.tiles();
      for (int t = 0; t < tiles.size(); t++) {
        Tile tile = tiles.get(t);
        boolean fromWork = tile.has(Tile.FROM_WORK);
        int from = (fromWork ? 0 : xOffset) + tile.column();
        kernel.run(tile, fromWork ? work : x, from, out, outOffset + tile.row());
      }
    }

    private void scaleIntoY(double[] plain, int first, int rows) {
      for (int i = 0; i < rows; i++) {
        y[first + i] = beta == 0 ? alpha * plain[i] : alpha * plain[i] + beta * y[first + i];
      }
    }
  }
}
