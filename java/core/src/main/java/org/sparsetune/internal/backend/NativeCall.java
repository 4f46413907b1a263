package org.sparsetune.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.library.Isa;
import org.sparsetune.internal.memory.NativeMemory;
import org.sparsetune.internal.memory.OffHeap;
import org.sparsetune.internal.threads.Crew;

/** A multiply on the C kernels. */
final class NativeCall extends Call {
  /** Bounds the time for which one OpenMP region holds up garbage collection. */
  private static final int TEAM_TASKS_PER_THREAD = 8;

  /** Owns no segment, so it tells confined ones from shared ones. */
  private static final Thread STRANGER =
      Thread.ofPlatform().inheritInheritableThreadLocals(false).unstarted(() -> {});

  private final NativeProgram program;
  private final int isa;
  private final OffHeap workBlock;
  private final MemorySegment work;
  private final long sumsStride;
  private final MemorySegment[] sums;
  private @Nullable OffHeap sumsBlock;
  private final @Nullable Staging staging;

  NativeCall(NativeProgram program, Outline outline) {
    super(outline);
    this.program = program;
    isa = program.isa.code();
    workBlock = NativeMemory.allocate((long) outline.workLength() * Double.BYTES);
    work = NativeMemory.pointer(workBlock, 0);
    sumsStride = OffHeap.align((long) outline.taskRows() * Double.BYTES) / Double.BYTES;
    sums = new MemorySegment[Crew.SHARED.members(outline.threads())];
    Arrays.fill(sums, work); // never read until prepareScaling replaces it
    staging = outline.hasLongTask() ? new Staging(outline) : null;
  }

  static boolean isShared(MemorySegment segment) {
    return segment.isAccessibleBy(STRANGER);
  }

  /** C must not see a misaligned double, nor a mapped file, whose truncation would crash it. */
  @Override
  boolean takes(MemorySegment segment) {
    return segment.maxByteAlignment() >= Double.BYTES && !segment.isMapped();
  }

  @Override
  void prepareScaling() {
    if (sumsBlock == null) {
      OffHeap block = NativeMemory.allocate(sums.length * sumsStride * Double.BYTES);
      Arrays.setAll(
          sums, member -> NativeMemory.pointer(block, member * sumsStride * Double.BYTES));
      sumsBlock = block;
    }
  }

  @Override
  double work(int position) {
    MemorySegment buffer = workBlock.segment();
    return isSingle()
        ? buffer.getAtIndex(JAVA_FLOAT, position)
        : buffer.getAtIndex(JAVA_DOUBLE, position);
  }

  @Override
  boolean isSingle() {
    return program.isa == Isa.FLOATS;
  }

  @Override
  public void run(int task, int member) {
    MemorySegment struct = program.tasks[task];
    MemorySegment from = xSegment;
    MemorySegment to = ySegment;
    if (staging != null) {
      Abi.st_run_task(isa, struct, alpha, staging.x(), 0, beta, staging.y(), 0, work, sums[member]);
    } else if (isSingle()) {
      runOnFloats(struct, sums[member]);
    } else if (from == null || to == null) {
      runOnArrays(struct, sums[member]);
    } else {
      runOnSegments(struct, from, to, sums[member]);
    }
  }

  private void runOnFloats(MemorySegment task, MemorySegment scratch) {
    Downcalls.runTask(
        isa,
        task,
        this,
        MemorySegment.ofArray(xFloats),
        0,
        MemorySegment.ofArray(yFloats),
        0,
        work,
        scratch);
  }

  private void runOnArrays(MemorySegment task, MemorySegment scratch) {
    Downcalls.runTask(
        isa,
        task,
        this,
        MemorySegment.ofArray(x),
        xOffset,
        MemorySegment.ofArray(y),
        yOffset,
        work,
        scratch);
  }

  /**
   * A shared segment is passed as it is, so that the downcall keeps it open. A confined one goes by
   * address: only its owner could close it, and the owner is waiting for this call.
   */
  private void runOnSegments(
      MemorySegment task, MemorySegment from, MemorySegment to, MemorySegment scratch) {
    boolean xShared = isShared(from);
    boolean yShared = isShared(to);
    Downcalls.runTask(
        isa,
        task,
        this,
        xShared ? from : MemorySegment.NULL,
        xShared ? 0 : from.address() / Double.BYTES,
        yShared ? to : MemorySegment.NULL,
        yShared ? 0 : to.address() / Double.BYTES,
        work,
        scratch);
  }

  @Override
  void runTasks(int first, int count, int threads) {
    if (staging != null) {
      runStaged(staging, first, count, threads);
      return;
    }
    if (program.schedule == Schedule.CREW
        || threads == 1
        || isSingle()
        || !TeamLeaders.admitsCurrentThread()) {
      super.runTasks(first, count, threads);
      return;
    }
    int team = Math.min(threads, sums.length);
    for (int done = 0, n; done < count; done += n) {
      n = Math.min(count - done, TEAM_TASKS_PER_THREAD * team);
      Downcalls.runTeam(
          isa,
          program.tasks[first + done],
          n,
          program.schedule.ordinal(),
          team,
          this,
          xSegment == null ? MemorySegment.ofArray(x) : xSegment,
          xSegment == null ? xOffset : 0,
          ySegment == null ? MemorySegment.ofArray(y) : ySegment,
          ySegment == null ? yOffset : 0,
          work,
          sums[0],
          sumsBlock == null ? 0 : sumsStride);
    }
  }

  /** Such a plan is reproducible, so it has one phase and works on doubles. */
  private void runStaged(Staging copies, int first, int count, int threads) {
    MemorySegment source =
        xSegment == null
            ? MemorySegment.ofArray(x).asSlice((long) xOffset * Double.BYTES)
            : xSegment;
    MemorySegment target =
        ySegment == null
            ? MemorySegment.ofArray(y).asSlice((long) yOffset * Double.BYTES)
            : ySegment;
    copies.copy(source, copies.x());
    if (beta != 0) {
      copies.copy(target, copies.y());
    }
    super.runTasks(first, count, threads);
    copies.copy(copies.y(), target);
  }

  @Override
  public void close() {
    if (staging != null) {
      staging.close();
    }
    workBlock.close();
    if (sumsBlock != null) {
      sumsBlock.close();
    }
  }
}
