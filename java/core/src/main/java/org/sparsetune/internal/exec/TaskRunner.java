package org.sparsetune.internal.exec;

import java.util.List;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.format.TaskList;
import org.sparsetune.internal.format.tile.SplitRows;
import org.sparsetune.internal.runtime.Job;
import org.sparsetune.internal.runtime.Stopwatch;
import org.sparsetune.internal.runtime.Workers;

/**
 * Runs an encoding's tasks for one multiply at a time, and owns the scratch memory for that. It
 * trusts the lengths of its operands. It is reused, so that a multiply allocates nothing.
 */
public abstract class TaskRunner implements Job, AutoCloseable {
  final TaskList list;

  /** How many numbers of a vector belong to one row. */
  final int parts;

  private final double[] dots;

  Epilogue epilogue = Epilogue.SCALE_AND_ADD;
  double alpha;
  double beta;

  TaskRunner(TaskList list) {
    this.list = list;
    parts = list.recipe().target().precision().parts();
    dots = new double[list.tasks().size()];
  }

  /** Returns whether the kernels can work on a vector where it lies. */
  abstract boolean takes(DenseVector vector);

  /** Points a view at scratch memory that the kernels take, and that lasts until {@link #close}. */
  abstract void allocate(DenseVector view, int length);

  /** Gets ready to run tasks on operands that the kernels take. */
  abstract void bind(Operands operands);

  /** Lets go of the operands. */
  abstract void unbind();

  /** Runs a task and its epilogue, and returns its part of the dot product. */
  abstract double runTask(int task, int member);

  abstract double work(int position);

  /** Runs phases of tasks, as {@link Workers#runPhases} does. */
  void runPhases(int[] starts, int threads) {
    Workers.runPhases(this, starts, threads);
  }

  @Override
  public final void run(int task, int member) {
    double dot = runTask(task, member);
    if (epilogue == Epilogue.DOT) {
      dots[task] = dot;
    }
  }

  /** Returns whether the tiles can write straight to y. */
  final boolean writesSums() {
    return alpha == 1 && beta == 0 && !epilogue.readsB();
  }

  /** Multiplies, and returns the dot product if the epilogue has one. */
  final double multiply(
      int[] phases, Operands operands, Epilogue form, double newAlpha, double newBeta) {
    epilogue = form;
    alpha = newAlpha;
    beta = newBeta;
    try {
      bind(operands);
      runPhases(phases, list.threads());
    } finally {
      unbind();
    }
    double dot = 0;
    for (int task = phases[0]; form == Epilogue.DOT && task < phases[phases.length - 1]; task++) {
      dot += dots[task];
    }
    return list.splitRows().count() == 0 ? dot : dot + addSplitRows(operands);
  }

  /** The epilogue took a split row's sum as 0. It is linear, so the true sum can be added later. */
  private double addSplitRows(Operands operands) {
    List<SplitRows.Group> groups = list.splitRows().groups();
    double dot = 0;
    for (int g = 0; g < groups.size(); g++) {
      SplitRows.Group group = groups.get(g);
      for (int i = 0; i < group.count() * parts; i++) {
        double sum = 0;
        for (int piece = 0; piece < group.pieces(); piece++) {
          sum += work((group.slot() + piece * group.stride()) * parts + i);
        }
        int row = list.splitRows().row(group.first() + i / parts) * parts + i % parts;
        double factor = epilogue == Epilogue.RELAX ? alpha * operands.d().get(row) : alpha;
        operands.y().set(row, operands.y().get(row) + factor * sum);
        dot += epilogue == Epilogue.DOT ? operands.x().get(row) * operands.y().get(row) : 0;
      }
    }
    return dot;
  }

  /** Returns the seconds of each thread's share of y = A x when it runs alone. */
  final double[] shareSeconds(Operands operands, int batches) {
    multiply(list.phases(), operands, Epilogue.SCALE_AND_ADD, 1, 0);
    double[] seconds = new double[list.threads()];
    int tasks = list.tasks().size() / seconds.length;
    try {
      bind(operands);
      for (int share = 0; share < seconds.length; share++) {
        int first = tasks * share;
        seconds[share] = Stopwatch.best(batches, () -> Workers.run(this, first, tasks, 1));
      }
      return seconds;
    } finally {
      unbind();
    }
  }

  @Override
  public void close() {}
}
