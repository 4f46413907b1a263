package org.sparsetune.layout.internal.model;

import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.sparsetune.layout.Mesh;
import org.sparsetune.layout.Traffic;

/** The paths of lines through a mesh: along the row, and then along the column. */
final class Routes {
  /** A tile's links lead up, left, right and down. */
  static final int DIRECTIONS = 4;

  private final int columns;
  private final int tiles;
  private final int[] steps;

  Routes(Mesh mesh) {
    columns = mesh.columns();
    tiles = mesh.banks().count();
    steps = new int[] {-columns, -1, 1, columns};
  }

  /** Adds the lines that a reader fetches from each bank to the links that they cross. */
  void load(int reader, double[] byBank, double[] links) {
    for (int bank = 0; bank < tiles; bank++) {
      for (int at = bank; at != reader && byBank[bank] > 0; ) {
        int across = reader % columns - at % columns;
        int direction = across != 0 ? (across < 0 ? 1 : 2) : reader < at ? 0 : 3;
        links[at * DIRECTIONS + direction] += byBank[bank];
        at += steps[direction];
      }
    }
  }

  /** Takes the misses by reader and bank. */
  Traffic traffic(long accesses, long remoteAccesses, long remoteLines, double[][] misses) {
    double[] load = new double[tiles * DIRECTIONS];
    double remoteMisses = 0;
    for (int reader = 0; reader < tiles; reader++) {
      load(reader, misses[reader], load);
      remoteMisses += DoubleStream.of(misses[reader]).sum() - misses[reader][reader];
    }
    List<Traffic.Link> links =
        IntStream.range(0, load.length)
            .filter(link -> Math.round(load[link]) > 0)
            .mapToObj(
                link ->
                    new Traffic.Link(
                        link / DIRECTIONS,
                        link / DIRECTIONS + steps[link % DIRECTIONS],
                        Math.round(load[link])))
            .toList();
    return new Traffic(
        accesses,
        remoteAccesses,
        remoteLines,
        Math.round(remoteMisses),
        links.stream().mapToLong(Traffic.Link::lines).sum(),
        links);
  }
}
