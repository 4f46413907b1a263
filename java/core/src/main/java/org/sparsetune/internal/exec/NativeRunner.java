package org.sparsetune.internal.exec;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.bindings.st_worker;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.dense.ViewPasses;
import org.sparsetune.internal.format.TaskList;
import org.sparsetune.internal.format.tile.Schedule;
import org.sparsetune.internal.runtime.Downcalls;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.OpenMp;
import org.sparsetune.internal.runtime.Workers;

/** Runs tasks on the C kernels. */
final class NativeRunner extends TaskRunner {
  /** Bounds the time for which one OpenMP region holds up garbage collection. */
  private static final int REGION_TASKS_PER_THREAD = 8;

  private static final long WORKER_BYTES = st_worker.sizeof();

  private static final MethodHandle TASK =
      Downcalls.critical(Abi.st_run_task$address(), Abi.st_run_task$descriptor());

  /** Linked on first use, which must follow the loading of the OpenMP library. */
  private static final class OnOpenMp {
    static final MethodHandle TEAM =
        Downcalls.critical(Abi.st_run_team$address(), Abi.st_run_team$descriptor());
  }

  /** That of the vectors' numbers, of which a complex entry has two. */
  private final Precision precision;

  private final MemorySegment[] tasks;

  /** A pointer to each member's {@code st_worker}. They lie in one array. */
  private final MemorySegment[] workers;

  private final List<OffHeap> scratch = new ArrayList<>();
  private final MemorySegment structs;
  private final MemorySegment work;
  private boolean hasSums;
  private @Nullable ViewPasses passes;
  private final DenseVector roundedX = new DenseVector("x");

  private @Nullable Operands bound;

  // The operands are copied here, so that a worker fetches one object from the caller's cache.
  // They are arrays of doubles, or else of floats, or else segments.
  private double @Nullable [] xDoubles;
  private double @Nullable [] yDoubles;
  private float @Nullable [] xFloats;
  private float @Nullable [] yFloats;
  private @Nullable MemorySegment xSegment;
  private @Nullable MemorySegment ySegment;
  private long xOffset;
  private long yOffset;
  private int flags;

  /** Set only where the epilogue has them, since they need not be free of allocation. */
  private MemorySegment b = MemorySegment.NULL;

  private MemorySegment d = MemorySegment.NULL;

  NativeRunner(NativeTasks stored, TaskList list) {
    super(list);
    precision = stored.kernels.precision().part();
    tasks = new MemorySegment[list.tasks().size()];
    Arrays.setAll(tasks, stored::task);
    workers = new MemorySegment[Workers.members(list.threads())];
    work = allocate((long) list.workLength() * parts * precision.bytes());
    structs = allocate(workers.length * WORKER_BYTES);
    for (int member = 0; member < workers.length; member++) {
      MemorySegment struct = structs.asSlice(member * WORKER_BYTES, WORKER_BYTES);
      struct.set(JAVA_INT, st_worker.isa$offset(), stored.kernels.instructionSet().code());
      struct.set(JAVA_INT, st_worker.precision$offset(), stored.kernels.precision().code());
      workers[member] = MemorySegment.ofAddress(struct.address());
    }
    point(st_worker.work$offset(), work, 0);
  }

  private MemorySegment allocate(long bytes) {
    scratch.add(OffHeap.allocate(bytes));
    return scratch.getLast().segment();
  }

  /** Sets a pointer in each member's struct, {@code stride} bytes on from the one before. */
  private void point(long field, MemorySegment memory, long stride) {
    for (int member = 0; member < workers.length; member++) {
      structs.set(JAVA_LONG, member * WORKER_BYTES + field, memory.address() + member * stride);
    }
  }

  @Override
  void allocate(DenseVector view, int length) {
    view.wrap(allocate((long) length * precision.bytes()), precision);
  }

  /**
   * C must not see a misaligned number, nor a mapped file, whose truncation would crash it. A long
   * task runs on copies, so that its downcall need not hold up the garbage collector.
   */
  @Override
  boolean takes(DenseVector vector) {
    MemorySegment segment = vector.segment();
    if (list.hasLongTask() || !vector.isContiguous()) {
      return false;
    }
    return segment == null
        ? vector.precision() == precision || precision == Precision.FLOAT
        : vector.precision() == precision
            && segment.maxByteAlignment() >= precision.bytes()
            && !segment.isMapped();
  }

  @Override
  void bind(Operands operands) {
    bound = operands;
    DenseVector x = operands.x();
    DenseVector y = operands.y();
    xDoubles = x.doubles();
    yDoubles = y.doubles();
    xFloats = x.floats();
    yFloats = y.floats();
    xOffset = (long) x.offset() * x.precision().bytes();
    yOffset = (long) y.offset() * y.precision().bytes();
    bindSegments(x.segment(), y.segment());
    flags = epilogue.flags;
    if (epilogue.readsB()) {
      b = operands.b().whole();
      d = epilogue == Epilogue.RELAX ? operands.d().whole() : b;
    }
    if (x.precision() != precision) {
      round(x);
    }
    if (!hasSums && !(writesSums() && x.precision() == precision)) {
      long stride = OffHeap.align((long) list.mostTaskRows() * parts * precision.bytes());
      point(st_worker.sums$offset(), allocate(workers.length * stride), stride);
      hasSums = true;
    }
  }

  /**
   * A shared segment is passed as it is, so that the downcall keeps it open. A confined one goes by
   * address: only its owner could close it, and the owner is waiting for this multiply.
   */
  private void bindSegments(@Nullable MemorySegment x, @Nullable MemorySegment y) {
    if (x != null && y != null) {
      xSegment = Workers.mayAccess(x) ? x : MemorySegment.NULL;
      ySegment = Workers.mayAccess(y) ? y : MemorySegment.NULL;
      xOffset = Workers.mayAccess(x) ? 0 : x.address();
      yOffset = Workers.mayAccess(y) ? 0 : y.address();
    }
  }

  /** Has the float kernels read a rounded copy of x, and write doubles in their epilogue. */
  private void round(DenseVector x) {
    if (passes == null) {
      allocate(roundedX, list.cols());
      point(st_worker.rounded_x$offset(), roundedX.whole(), 0);
      passes = new ViewPasses(list.threads());
    }
    passes.copy(x, roundedX);
    flags |= Epilogue.DOUBLES_FLAG;
  }

  @Override
  void unbind() {
    xDoubles = null;
    yDoubles = null;
    xFloats = null;
    yFloats = null;
    xSegment = null;
    ySegment = null;
    b = MemorySegment.NULL;
    d = MemorySegment.NULL;
  }

  @Override
  double work(int position) {
    return precision == Precision.FLOAT
        ? work.getAtIndex(JAVA_FLOAT, position)
        : work.getAtIndex(JAVA_DOUBLE, position);
  }

  /**
   * Each kind of operand has a downcall of its own, next to where its arrays are wrapped. Only then
   * does the JIT compiler always remove the wrappers.
   */
  @Override
  double runTask(int number, int member) {
    MemorySegment task = tasks[number];
    MemorySegment worker = workers[member];
    try {
      if (xDoubles != null && yDoubles != null) {
        MemorySegment x = MemorySegment.ofArray(xDoubles);
        MemorySegment y = MemorySegment.ofArray(yDoubles);
        return (double)
            TASK.invokeExact(task, worker, flags, alpha, beta, x, xOffset, y, yOffset, b, d);
      }
      if (xFloats != null && yFloats != null) {
        MemorySegment x = MemorySegment.ofArray(xFloats);
        MemorySegment y = MemorySegment.ofArray(yFloats);
        return (double)
            TASK.invokeExact(task, worker, flags, alpha, beta, x, xOffset, y, yOffset, b, d);
      }
      MemorySegment x = requireNonNull(xSegment);
      MemorySegment y = requireNonNull(ySegment);
      return list.hasLongTask()
          ? Abi.st_run_task(task, worker, flags, alpha, beta, x, xOffset, y, yOffset, b, d)
          : (double)
              TASK.invokeExact(task, worker, flags, alpha, beta, x, xOffset, y, yOffset, b, d);
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
  }

  @Override
  void runPhases(int[] starts, int threads) {
    Schedule schedule = list.recipe().schedule();
    if (schedule == Schedule.WORK_STEALING
        || workers.length == 1
        || flags != 0
        || list.hasLongTask()
        || !OpenMp.admitsCurrentThread()) {
      super.runPhases(starts, threads);
      return;
    }
    for (int phase = 0; phase + 1 < starts.length; phase++) {
      for (int first = starts[phase], count; first < starts[phase + 1]; first += count) {
        count = Math.min(starts[phase + 1] - first, REGION_TASKS_PER_THREAD * workers.length);
        if (!runOnOpenMp(first, count, schedule)) {
          Workers.run(this, first, count, threads);
        }
      }
    }
  }

  private boolean runOnOpenMp(int first, int count, Schedule schedule) {
    MemorySegment x = xSegment != null ? xSegment : requireNonNull(bound).x().whole();
    MemorySegment y = ySegment != null ? ySegment : requireNonNull(bound).y().whole();
    try {
      return 0
          != (int)
              OnOpenMp.TEAM.invokeExact(
                  Abi.st_run_task$address(),
                  tasks[first],
                  count,
                  schedule.openMpKind(),
                  workers[0],
                  workers.length,
                  alpha,
                  beta,
                  x,
                  xOffset,
                  y,
                  yOffset);
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
  }

  @Override
  public void close() {
    scratch.forEach(OffHeap::close);
  }
}
