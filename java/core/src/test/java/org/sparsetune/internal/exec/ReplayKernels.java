package org.sparsetune.internal.exec;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.internal.bindings.st_task;
import org.sparsetune.internal.bindings.st_tile;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.format.TaskList;
import org.sparsetune.internal.format.csr.CsrLayout;
import org.sparsetune.internal.format.tile.PackedTile;
import org.sparsetune.internal.format.tile.Task;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.ValueMap;
import org.sparsetune.internal.format.tile.ValueReader;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.runtime.Isa;

/** The C kernels in another process, {@code native/tests/replay.c}: sanitized, or emulated. */
record ReplayKernels(String isa, Isa instructionSet, Precision precision, Process process)
    implements Kernels {
  /** A build by {@code toolchain/check-kernels}. {@code ./test} lists those that it has made. */
  enum Route {
    SANITIZED,
    CLANG,
    NEON,
    AVX512;

    static List<Route> built() {
      return Stream.of(System.getProperty("kernel.routes", "").split(" ", -1))
          .filter(name -> !name.isEmpty())
          .map(name -> valueOf(name.toUpperCase(Locale.ROOT)))
          .toList();
    }

    /** Starts its process, and returns a back end for each instruction set that it is to test. */
    List<ReplayKernels> start() {
      String program = "../../build/" + name().toLowerCase(Locale.ROOT) + "/replay";
      Process process =
          this == NEON
              ? launch("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program)
              : launch(program);
      List<Isa> sets =
          switch (this) {
            case SANITIZED, CLANG -> Isa.supported();
            case NEON -> List.of(Isa.NEON);
            case AVX512 -> List.of(Isa.AVX512);
          };
      return sets.stream()
          .map(
              isa ->
                  new ReplayKernels(
                      isa.label() + " by route " + this, isa, Precision.DOUBLE, process))
          .toList();
    }

    private static Process launch(String... command) {
      try {
        return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  public Kind kind() {
    return Kind.NATIVE;
  }

  @Override
  public Set<String> names() {
    Set<String> names = new HashSet<>(new NativeKernels(instructionSet, precision).names());
    names.remove(CsrLayout.IN_PLACE.kernel()); // its pointers hold only in this process
    return names;
  }

  @Override
  public Kernels in(Precision wanted) {
    return new ReplayKernels(isa, instructionSet, wanted, process);
  }

  @Override
  public StoredTasks newStore(long nonzeros) {
    return new Remote();
  }

  private static void writeInt(ByteArrayOutputStream to, int value) {
    to.writeBytes(MemorySegment.ofArray(new int[] {value}).toArray(JAVA_BYTE));
  }

  private static void writeBlock(ByteArrayOutputStream to, MemorySegment block) {
    writeInt(to, (int) block.byteSize());
    to.writeBytes(block.toArray(JAVA_BYTE));
  }

  private final class Remote implements StoredTasks {
    private final Map<Integer, NativeTile> headers = new ConcurrentHashMap<>();
    private final Map<Integer, byte[]> tiles = new ConcurrentHashMap<>();

    @Override
    public void store(int first, List<Tile> run, ValueReader reader) {
      for (int t = 0; t < run.size(); t++) {
        try (Arena arena = Arena.ofConfined()) {
          PackedTile packed = new PackedTile(run.get(t), reader, precision);

          MemorySegment index = arena.allocate(packed.indexBytes(), Long.BYTES);
          MemorySegment values = arena.allocate(packed.valueBytes(), Long.BYTES);
          headers.put(first + t, NativeTile.of(run.get(t), packed, 0));
          packed.writeIndex(index);
          reader.write(run.get(t).sources(), packed.stored(), values);
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();

          writeBlock(bytes, index);
          writeBlock(bytes, values);
          tiles.put(first + t, bytes.toByteArray());
        }
      }
    }

    void write(Task task, ByteArrayOutputStream to) {
      MemorySegment struct = MemorySegment.ofArray(new long[(int) st_task.sizeof() / Long.BYTES]);
      st_task.tile_count(struct, task.tiles().size());
      st_task.row(struct, task.row());
      st_task.rows(struct, task.rows());
      st_task.to_work(struct, task.toWork() ? 1 : 0);
      to.writeBytes(struct.toArray(JAVA_BYTE));
      for (int tile : task.tiles()) {
        MemorySegment header = MemorySegment.ofArray(new long[(int) st_tile.sizeof() / Long.BYTES]);
        headers.get(tile).write(header, 0, task);
        to.writeBytes(header.toArray(JAVA_BYTE));
        to.writeBytes(tiles.get(tile));
      }
    }

    @Override
    public void seal(TaskList list) {}

    @Override
    public long bytes() {
      return 0;
    }

    @Override
    public StoredTasks withoutValues() {
      throw new UnsupportedOperationException();
    }

    @Override
    public StoredTasks withValues(TaskList list, ValueMap map, AnyCsr matrix) {
      throw new UnsupportedOperationException();
    }

    @Override
    public TaskRunner newRunner(TaskList list) {
      return new RemoteRunner(this, list);
    }

    @Override
    public void close() {}
  }

  /** Works on copies of exactly the vectors' lengths, so that the sanitizers see a stray access. */
  private final class RemoteRunner extends TaskRunner {
    private final Remote stored;
    private final DenseVector work = new DenseVector("work");
    private final double[] dots;
    private Operands operands;

    RemoteRunner(Remote stored, TaskList list) {
      super(list);
      this.stored = stored;
      allocate(work, list.workLength() * precision.parts());
      dots = new double[list.multiplyTasks().size()];
    }

    @Override
    boolean takes(DenseVector vector) {
      return false;
    }

    @Override
    void allocate(DenseVector view, int length) {
      view.wrap(
          MemorySegment.ofArray(new byte[length * precision.part().bytes()]), precision.part());
    }

    @Override
    void bind(Operands bound) {
      operands = bound;
    }

    @Override
    void unbind() {}

    @Override
    double work(int position) {
      return work.get(position);
    }

    @Override
    double runTask(int task, int member) {
      return dots[task];
    }

    /** Sends all tasks at once. They run in order, so the phases do too. */
    @Override
    void runPhases(int[] starts, int threads) {
      ByteArrayOutputStream request = new ByteArrayOutputStream();
      IntStream.of(instructionSet.code(), precision.code(), epilogue.flags, dots.length)
          .forEach(field -> writeInt(request, field));
      request.writeBytes(MemorySegment.ofArray(new double[] {alpha, beta}).toArray(JAVA_BYTE));
      list.multiplyTasks().forEach(task -> stored.write(task, request));
      Stream.of(operands.x(), operands.b(), operands.d(), operands.y(), work)
          .forEach(view -> writeBlock(request, view.isSet() ? view.whole() : MemorySegment.NULL));
      try {
        request.writeTo(process.getOutputStream());
        process.getOutputStream().flush();
        receive(operands.y().whole());
        receive(work.whole());
        receive(MemorySegment.ofArray(dots));
      } catch (IOException e) {
        throw new UncheckedIOException("the kernels died; their report is on stderr", e);
      }
      super.runPhases(starts, 1);
    }

    private void receive(MemorySegment to) throws IOException {
      byte[] bytes = new byte[(int) to.byteSize()];
      new DataInputStream(process.getInputStream()).readFully(bytes);
      to.copyFrom(MemorySegment.ofArray(bytes));
    }
  }
}
