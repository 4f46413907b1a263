package org.sparsetune.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.sparsetune.Backend;
import org.sparsetune.internal.bindings.st_task;
import org.sparsetune.internal.bindings.st_tile;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.format.Task;
import org.sparsetune.internal.library.Isa;

/** The C kernels in another process, {@code native/tests/replay.c}: sanitized, or emulated. */
record ReplayEngine(String isa, Isa instructionSet, Process process) implements Engine {
  static Process start(String... command) {
    try {
      ProcessBuilder builder = new ProcessBuilder(command);
      builder.environment().put("OMP_WAIT_POLICY", "passive");
      return builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Backend backend() {
    return Backend.NATIVE;
  }

  @Override
  public Set<Layout> layouts() {
    return EnumSet.complementOf(
        EnumSet.of(Layout.IN_PLACE)); // its pointers hold only in this process
  }

  @Override
  public Engine forFloats() {
    return new ReplayEngine(isa + " in floats", Isa.FLOATS, process);
  }

  @Override
  public Program newProgram(Schedule schedule) {
    return new Remote(schedule == Schedule.CREW ? Schedule.DYNAMIC : schedule);
  }

  private static void writeInt(ByteArrayOutputStream to, int value) {
    to.writeBytes(MemorySegment.ofArray(new int[] {value}).toArray(JAVA_BYTE));
  }

  private static void writeBlock(ByteArrayOutputStream to, MemorySegment block) {
    writeInt(to, (int) block.byteSize());
    to.writeBytes(block.toArray(JAVA_BYTE));
  }

  private byte[] serialise(Task task) {
    try (Arena arena = Arena.ofConfined()) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      NativeTile[] tiles = NativeTile.of(task, instructionSet);
      MemorySegment struct = st_task.allocate(arena);
      st_task.tile_count(struct, tiles.length);
      st_task.row(struct, task.row());
      st_task.rows(struct, task.rows());
      st_task.to_work(struct, task.toWork() ? 1 : 0);
      bytes.writeBytes(struct.toArray(JAVA_BYTE));
      for (NativeTile tile : tiles) {
        MemorySegment header = st_tile.allocate(arena);
        MemorySegment index = arena.allocate(tile.indexBytes(), Long.BYTES);
        MemorySegment values = arena.allocate(tile.valueBytes(), Long.BYTES);
        tile.write(header, index, values);
        bytes.writeBytes(header.toArray(JAVA_BYTE));
        writeBlock(bytes, index);
        writeBlock(bytes, values);
      }
      return bytes.toByteArray();
    }
  }

  private final class Remote implements Program {
    private final Map<Integer, byte[]> tasks = new HashMap<>();
    private final Schedule schedule;

    Remote(Schedule schedule) {
      this.schedule = schedule;
    }

    @Override
    public void store(Task[] batch, int first, int stride, int threads) {
      for (int i = 0; i < batch.length; i++) {
        tasks.put(first + i * stride, serialise(batch[i]));
      }
    }

    @Override
    public void seal(int taskCount) {}

    @Override
    public Program poured(double[] values, int threads) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void drain(Program poured, double[] values) {
      throw new UnsupportedOperationException();
    }

    @Override
    public long bytes() {
      return 0;
    }

    @Override
    public Call newCall(Outline outline) {
      return new RemoteCall(this, outline);
    }

    @Override
    public void close() {}
  }

  private final class RemoteCall extends Call {
    private final Remote program;
    private final double[] work;

    RemoteCall(Remote program, Outline outline) {
      super(outline);
      this.program = program;
      work = new double[outline.workLength()];
    }

    @Override
    boolean takes(MemorySegment segment) {
      return false;
    }

    @Override
    void prepareScaling() {}

    @Override
    double work(int position) {
      return isSingle()
          ? MemorySegment.ofArray(work).getAtIndex(JAVA_FLOAT, position)
          : work[position];
    }

    @Override
    boolean isSingle() {
      return instructionSet == Isa.FLOATS;
    }

    @Override
    public void run(int task, int member) {
      runTasks(task, 1, 1);
    }

    @Override
    void runTasks(int first, int count, int threads) {
      ByteArrayOutputStream request = new ByteArrayOutputStream();
      IntStream.of(instructionSet.code(), program.schedule.ordinal(), count, outline.taskRows())
          .forEach(field -> writeInt(request, field));
      request.writeBytes(MemorySegment.ofArray(new double[] {alpha, beta}).toArray(JAVA_BYTE));
      IntStream.range(first, first + count).forEach(t -> request.writeBytes(program.tasks.get(t)));
      MemorySegment result =
          isSingle()
              ? MemorySegment.ofArray(yFloats)
              : MemorySegment.ofArray(y).asSlice(8L * yOffset);
      writeBlock(
          request,
          isSingle()
              ? MemorySegment.ofArray(xFloats)
              : MemorySegment.ofArray(x).asSlice(8L * xOffset));
      writeBlock(request, result);
      writeBlock(request, MemorySegment.ofArray(work));
      try {
        request.writeTo(process.getOutputStream());
        process.getOutputStream().flush();
        receive(result);
        receive(MemorySegment.ofArray(work));
      } catch (IOException e) {
        throw new UncheckedIOException("the kernels died; their report is on stderr", e);
      }
    }

    private void receive(MemorySegment to) throws IOException {
      byte[] bytes = new byte[(int) to.byteSize()];
      new DataInputStream(process.getInputStream()).readFully(bytes);
      to.copyFrom(MemorySegment.ofArray(bytes));
    }
  }
}
