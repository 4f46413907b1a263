package org.sparsetune.spark.internal.multigrid;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.spark.internal.cluster.OrderedShuffle;
import org.sparsetune.spark.internal.load.Router;
import org.sparsetune.spark.internal.local.CsrRows;
import org.sparsetune.spark.internal.local.RowReader;
import org.sparsetune.spark.internal.tuned.TunedBlock;

/**
 * Cuts a block's rows into pieces, one for each subdomain whose columns they use. A piece is tagged
 * with its row, or with {@link #OWN} in the row's own subdomain. Rows and columns keep their order,
 * so that nothing has to be sorted.
 */
final class RowSplitter {
  static final int OWN = -1;

  private final TunedBlock block;
  private final IntBuffer places;
  private final int[] firstPlaces;
  private final RowReader row;
  private final CsrRows[] open;
  private final int full;

  // For each of the block's columns, its subdomain and its number there.
  private final int[] partOf;
  private final int[] within;

  private final int[] touched;
  private int nextRow;

  private RowSplitter(TunedBlock block, IntBuffer places, int[] firstPlaces) {
    this.block = block;
    this.places = places;
    this.firstPlaces = firstPlaces;
    row = new RowReader(block.matrix);
    open = Stream.generate(CsrRows::new).limit(firstPlaces.length - 1L).toArray(CsrRows[]::new);
    full = Router.fullSize(open.length);
    touched = new int[open.length];
    within = block.columns.toArray();
    partOf = new int[within.length];
    for (int k = 0; k < within.length; k++) {
      int place = places.get(within[k]);
      partOf[k] = Router.blockOf(firstPlaces, place);
      within[k] = place - firstPlaces[partOf[k]];
    }
  }

  /** Takes the fields of a {@link Decomposition}. */
  static Iterator<OrderedShuffle.Parcel> split(
      TunedBlock block, IntBuffer places, int[] firstPlaces) {
    return OrderedShuffle.drain(new RowSplitter(block, places, firstPlaces)::nextParcels);
  }

  private List<OrderedShuffle.Parcel> nextParcels() {
    List<OrderedShuffle.Parcel> ready = new ArrayList<>();
    while (ready.isEmpty() && nextRow < block.matrix.rows()) {
      splitRow(nextRow++, ready);
    }
    if (ready.isEmpty()) {
      IntStream.range(0, open.length)
          .filter(part -> open[part].rows > 0)
          .forEach(part -> send(part, ready));
    }
    return ready;
  }

  private void splitRow(int i, List<OrderedShuffle.Parcel> ready) {
    int own = Router.blockOf(firstPlaces, places.get(block.firstRow + i));
    int count = 0;
    touched[count++] = own;
    for (int k = 0, length = row.read(i); k < length; k++) {
      int part = partOf[row.columns[k]];
      if (part != own && open[part].isRowEmpty()) {
        touched[count++] = part;
      }
      open[part].add(within[row.columns[k]], row.values[k]);
    }
    for (int k = 0; k < count; k++) {
      CsrRows pieces = open[touched[k]];
      pieces.endRow(k == 0 ? OWN : block.firstRow + i);
      if (pieces.entries + pieces.rows >= full) {
        send(touched[k], ready);
      }
    }
  }

  private void send(int part, List<OrderedShuffle.Parcel> ready) {
    ready.add(new OrderedShuffle.Parcel(part, open[part].pack()));
    open[part].clear();
  }
}
