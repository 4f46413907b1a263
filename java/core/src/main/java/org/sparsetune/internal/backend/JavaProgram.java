package org.sparsetune.internal.backend;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.sparsetune.internal.format.Task;
import org.sparsetune.internal.format.Tile;
import org.sparsetune.internal.threads.Crew;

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
  public Program poured(double[] values, int threads) {
    JavaProgram copy = new JavaProgram(kernel);
    copy.bytes = bytes;
    copy.tasks = new Task[tasks.length];
    Crew.SHARED.run(
        (t, _) -> {
          Task task = tasks[t];
          List<Tile> tiles = task.tiles().stream().map(tile -> poured(tile, values)).toList();
          copy.tasks[t] = new Task(task.row(), task.rows(), task.toWork(), tiles);
        },
        0,
        tasks.length,
        threads);
    return copy;
  }

  @Override
  public void drain(Program poured, double[] values) {
    for (int t = 0; t < tasks.length; t++) {
      List<Tile> filled = ((JavaProgram) poured).tasks[t].tiles();
      for (int i = 0; i < filled.size(); i++) {
        Template.drain(tasks[t].tiles().get(i).values(), filled.get(i).values(), values);
      }
    }
  }

  private static Tile poured(Tile tile, double[] values) {
    double[] stream = new double[tile.values().length];
    Arrays.setAll(stream, slot -> Template.pour(tile.values()[slot], values));
    return tile.withStreams(tile.index(), stream);
  }

  @Override
  public Call newCall(Outline outline) {
    return new JavaCall(outline);
  }

  @Override
  public void close() {
    stored.clear();
    tasks = new Task[0];
  }

  private final class JavaCall extends Call {
    private final double[] work;

    private double[][] sums;

    JavaCall(Outline outline) {
      super(outline);
      work = new double[outline.workLength()];
      sums = new double[Crew.SHARED.members(outline.threads())][0];
    }

    @Override
    boolean takes(MemorySegment segment) {
      return false;
    }

    @Override
    void prepareScaling() {
      if (sums[0].length < outline.taskRows()) {
        sums = new double[sums.length][outline.taskRows()];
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
