package org.sparsetune.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;

/** Runs other programs' betweenness on one graph. Their times leave out reading and building it. */
final class GraphPeers {
  static final String TEXTBOOK = "textbook";

  /**
   * A peer's best time.
   *
   * @param scores sums over the sources, for ordered pairs; empty if the peer picks its own sources
   */
  @SuppressWarnings("ArrayRecordComponent") // results are not compared
  record Result(double seconds, double[] scores) {}

  private final Path folder;
  private final String textbook;
  private final String script;
  private final @Nullable String python;
  private final int threads;

  GraphPeers(PeerPrograms programs, @Nullable String python, int threads)
      throws IOException, InterruptedException {
    this.python = python;
    this.threads = threads;
    folder = programs.folder;
    textbook = programs.compile("brandes");
    script = programs.extract("betweenness.py");
  }

  /** The textbook program takes no lengths. */
  List<String> names(boolean weighted) {
    return Stream.of(TEXTBOOK, "igraph", "networkit")
        .filter(name -> name.equals(TEXTBOOK) ? !weighted : python != null)
        .toList();
  }

  /** Takes a graph without self-loops. An undirected one has each edge both ways. */
  void load(CsrMatrix graph) throws IOException {
    Problem arrays = new Problem(graph);
    write("starts", MemorySegment.ofArray(arrays.rowPtr));
    write("neighbours", MemorySegment.ofArray(arrays.colIdx));
    write("lengths", MemorySegment.ofArray(arrays.values));
  }

  private void write(String name, MemorySegment array) throws IOException {
    Files.write(folder.resolve(name), array.toArray(JAVA_BYTE));
  }

  Result run(String peer, int[] sources, boolean undirected, boolean weighted, int rounds)
      throws IOException, InterruptedException {
    write("sources", MemorySegment.ofArray(sources));
    List<String> command =
        new ArrayList<>(
            peer.equals(TEXTBOOK) ? List.of(textbook) : List.of(requireNonNull(python), script));
    command.addAll(
        List.of(
            folder.toString(),
            String.valueOf(threads),
            String.valueOf(rounds),
            peer,
            String.valueOf(undirected),
            String.valueOf(weighted)));
    double seconds = Double.parseDouble(Processes.output(command));
    byte[] scores = Files.readAllBytes(folder.resolve("scores"));
    double[] values = new double[scores.length / Double.BYTES];
    ByteBuffer.wrap(scores).order(ByteOrder.nativeOrder()).asDoubleBuffer().get(values);
    return new Result(seconds, values);
  }
}
