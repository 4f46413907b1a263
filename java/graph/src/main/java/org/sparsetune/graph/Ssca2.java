package org.sparsetune.graph;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.graph.internal.Shuffle;
import org.sparsetune.internal.runtime.Workers;

/** The graph of the SSCA#2 benchmark, version 2.2, and its kernel 4. */
public final class Ssca2 {
  private static final int LARGEST_SCALE = 26;
  private static final int EDGES_PER_VERTEX = 8;
  private static final int LOG2_CHUNK = 16;

  private final int scale;
  private final int[] from;
  private final int[] to;
  private final int[] weight;
  private final int[] sourceOrder;

  /**
   * A timed run of kernel 4.
   *
   * @param seconds with filtering and all allocation
   */
  public record Result(Centrality centrality, double seconds) {
    /** Returns the benchmark's traversed edges a second, which counts 7 edges a vertex. */
    public double teps() {
      return 7.0 * centrality.scores().length * centrality.sources() / seconds;
    }
  }

  /**
   * Generates 2<sup>scale</sup> vertices, and 8 weighted R-MAT edges for each. One seed gives one
   * graph.
   */
  public Ssca2(int scale, long seed) {
    if (scale < 1 || scale > LARGEST_SCALE) {
      throw new IllegalArgumentException(
          "the scale must be in 1.." + LARGEST_SCALE + ", but is " + scale);
    }
    this.scale = scale;
    from = new int[EDGES_PER_VERTEX << scale];
    to = new int[from.length];
    weight = new int[from.length];
    SplittableRandom random = new SplittableRandom(seed);
    int[] label = Shuffle.all(IntStream.range(0, 1 << scale).toArray(), random);
    List<SplittableRandom> streams =
        Stream.generate(random::split).limit(Math.ceilDiv(from.length, 1 << LOG2_CHUNK)).toList();
    Workers.run(
        (chunk, _) -> {
          for (int edge = chunk << LOG2_CHUNK;
              edge < Math.min(from.length, (chunk + 1) << LOG2_CHUNK);
              edge++) {
            drawEdge(edge, label, streams.get(chunk));
          }
        },
        0,
        streams.size(),
        Options.defaults().threads());
    BitSet hasEdgeOut = new BitSet();
    IntStream.of(from).forEach(hasEdgeOut::set);
    sourceOrder = Shuffle.all(hasEdgeOut.stream().toArray(), random);
  }

  private void drawEdge(int edge, int[] label, SplittableRandom random) {
    double a = 0.55;
    double b = 0.10;
    double c = 0.10;
    double d = 0.25;
    int source = 0;
    int target = 0;
    for (int bit = 0; bit < scale; bit++) {
      double draw = random.nextDouble() * (a + b + c + d);
      int quadrant = (draw >= a ? 1 : 0) + (draw >= a + b ? 1 : 0) + (draw >= a + b + c ? 1 : 0);
      source = source << 1 | quadrant >> 1;
      target = target << 1 | (quadrant & 1);
      a *= 0.95 + 0.1 * random.nextDouble();
      b *= 0.95 + 0.1 * random.nextDouble();
      c *= 0.95 + 0.1 * random.nextDouble();
      d *= 0.95 + 0.1 * random.nextDouble();
    }
    from[edge] = label[source];
    to[edge] = label[target];
    weight[edge] = 1 + random.nextInt(1 << scale);
  }

  /** Returns the number of sources that the benchmark takes by default. */
  public int defaultSources() {
    return 1 << Math.min(scale, 10);
  }

  /**
   * Returns the edges whose weight is no multiple of 8. Each value is a number of parallel edges.
   */
  public CsrMatrix filtered() {
    CsrMatrix.Builder builder = CsrMatrix.builder(1 << scale, 1 << scale);
    for (int edge = 0; edge < from.length; edge++) {
      if (weight[edge] % 8 != 0) {
        builder.add(from[edge], to[edge], 1);
      }
    }
    return builder.finish(Options.defaults().threads());
  }

  /**
   * Runs kernel 4 from {@code sources} vertices, or from all that have an edge out if those are
   * fewer.
   */
  public Result kernel4(int sources, Options options, DoubleConsumer progress) {
    if (sources < 1) {
      throw new IllegalArgumentException(
          "there must be at least one source, but there are " + sources);
    }
    int[] chosen = Arrays.copyOf(sourceOrder, Math.min(sources, sourceOrder.length));
    long start = System.nanoTime();
    try (CsrMatrix graph = filtered()) {
      Centrality centrality =
          Betweenness.of(graph)
              .repeatedEdges(true)
              .sources(chosen)
              .options(options)
              .progress(progress)
              .compute();
      return new Result(centrality, (System.nanoTime() - start) * 1e-9);
    }
  }
}
