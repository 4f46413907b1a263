package org.sparsetune.internal.direct.kernel;

import static org.sparsetune.internal.direct.kernel.Trapezoid.STRIP;
import static org.sparsetune.internal.direct.kernel.Trapezoid.stripEnd;
import static org.sparsetune.internal.direct.kernel.Trapezoid.stripStart;

import java.util.Arrays;

/** The kernels in Java. They copy strips into arrays, on which loops are quick from the start. */
final class FrontKernelsInJava implements FrontKernels {
  private static final int TILE = STRIP * STRIP;
  private static final int BLOCK_ROWS = 192;
  private static final int DEPTH = 128;

  private final TileProduct product;
  private final double[] strip = new double[DEPTH * STRIP];
  private final double[] tile = new double[TILE];
  private final double[] target = new double[TILE];
  private final double[][] diagonals = new double[2][TILE];
  private final double[][] squares = new double[2][STRIP];
  private double[] block = {};

  FrontKernelsInJava(TileProduct product) {
    this.product = product;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // one trapezoid serves as both factors
  public void update(
      Trapezoid c,
      Region region,
      Trapezoid a,
      Trapezoid b,
      double[] pivots,
      int depthFrom,
      int depthTo,
      boolean overwrites) {
    int left = stripStart(region.columnFrom());
    for (int first = Math.max(region.rowFrom(), left);
        first < region.rowTo();
        first += BLOCK_ROWS) {
      int end = Math.min(first + BLOCK_ROWS, stripEnd(region.rowTo()));
      int k = depthFrom;
      do {
        int depth = Math.min(DEPTH, depthTo - k);
        readBlock(a, first, end, k, depth);
        for (int j = left; j < Math.min(region.columnTo(), end); j += STRIP) {
          b.read(j, k, depth, strip, 0);
          if (a == b) {
            applySigns(pivots, k, depth);
          }
          for (int top = Math.max(first, j); top < end; top += STRIP) {
            product.multiply(block, (top - first) * depth, STRIP, strip, depth, tile);
            subtractTile(c, region, top, j, overwrites && k == depthFrom);
          }
        }
        k += depth;
      } while (k < depthTo);
    }
  }

  private void readBlock(Trapezoid a, int first, int end, int column, int depth) {
    if (block.length < (end - first) * depth) {
      block = new double[Math.min(2 * (end - first) * depth, BLOCK_ROWS * DEPTH)];
    }
    for (int top = first; top < end; top += STRIP) {
      a.read(top, column, depth, block, (top - first) * depth);
    }
  }

  private void applySigns(double[] pivots, int first, int depth) {
    for (int k = 0; k < depth; k++) {
      for (int i = 0; pivots[first + k] < 0 && i < STRIP; i++) {
        strip[k * STRIP + i] = -strip[k * STRIP + i];
      }
    }
  }

  private void subtractTile(Trapezoid c, Region region, int top, int left, boolean overwrites) {
    int from = Math.max(left, region.columnFrom());
    int columns = Math.min(left + STRIP, region.columnTo()) - from;
    int offset = (from - left) * STRIP;
    if (overwrites) {
      Arrays.fill(target, 0);
    } else {
      c.read(top, from, columns, target, offset);
    }
    for (int i = 0; i < TILE; i++) {
      target[i] -= tile[i];
    }
    c.write(top, from, columns, target, offset);
  }

  @Override
  public int eliminate(PivotBlock front, Region region, int pending) {
    for (int j = region.columnFrom(); j < region.columnTo(); j += STRIP) {
      int end = Math.min(j + STRIP, region.columnTo());
      Region tiles = new Region(Math.max(region.rowFrom(), j), region.rowTo(), j, end);
      for (int side = 0; side < front.sides(); side++) {
        Trapezoid factor = front.side(side);
        for (int top = tiles.rowFrom(); top < tiles.rowTo(); top += STRIP) {
          front.save(region, side, top, j, end - j);
        }
        if (j > pending) {
          update(factor, tiles, factor, front.side(1 - side), front.pivots(), pending, j, false);
        }
      }
      int good = eliminateTiles(front, tiles);
      if (good < end) {
        return good;
      }
    }
    return region.columnTo();
  }

  /** Eliminates one column of tiles, which is up to date. */
  private int eliminateTiles(PivotBlock front, Region tiles) {
    int left = tiles.columnFrom();
    int count = tiles.columnTo() - left;
    int sides = front.sides();
    for (int side = 0; side < sides; side++) {
      front.side(side).read(left, left, count, diagonals[side], 0);
    }
    Arrays.fill(squares[0], 0);
    int good = tiles.rowFrom() == left ? factorTile(front, left, count) : count;
    for (int side = 0; side < sides; side++) {
      for (int top = Math.max(tiles.rowFrom(), left + STRIP); top < tiles.rowTo(); top += STRIP) {
        front.side(side).read(top, left, good, target, 0);
        divideTile(diagonals[sides - 1 - side], good, squares[side]);
        front.side(side).write(top, left, good, signed(front, left, good), 0);
      }
    }
    for (int k = 0; k < good; k++) {
      double sum = squares[0][k];
      double least = sum * PivotBlock.THRESHOLD * PivotBlock.THRESHOLD;
      if (!(sum <= front.maxGrowth() || least <= Math.abs(front.pivots()[left + k]))) {
        return left + k;
      }
    }
    return left + good;
  }

  private double[] signed(PivotBlock front, int left, int count) {
    for (int j = 0; j < count && front.sides() == 1; j++) {
      if (front.pivots()[left + j] < 0) {
        scaleColumn(target, j, -1);
      }
    }
    return target;
  }

  private int factorTile(PivotBlock front, int left, int count) {
    double[] lower = diagonals[0];
    double[] upper = diagonals[front.sides() - 1];
    int j = 0;
    for (; j < count && Math.abs(lower[j * STRIP + j]) >= PivotBlock.SMALL_PIVOT; j++) {
      double pivot = lower[j * STRIP + j];
      double root = Math.sqrt(Math.abs(1 / pivot));
      for (int later = j + 1; later < count; later++) {
        subtractColumn(lower, later, j, upper[j * STRIP + later] / pivot);
        if (front.sides() == 2) {
          subtractColumn(upper, later, j, lower[j * STRIP + later] / pivot);
        }
      }
      if (front.sides() == 2) {
        scaleColumn(upper, j, root);
        upper[j * STRIP + j] = Math.copySign(root, pivot);
      }
      scaleColumn(lower, j, Math.copySign(root, pivot));
      lower[j * STRIP + j] = root;
      squares[0][j] = sumOfSquares(lower, j * STRIP + j + 1, (j + 1) * STRIP);
      front.pivots()[left + j] = pivot;
    }
    for (int side = 0; side < front.sides(); side++) {
      front.side(side).write(left, left, count, diagonals[side], 0);
    }
    return j;
  }

  private void divideTile(double[] diagonal, int count, double[] sums) {
    for (int j = 0; j < count; j++) {
      for (int k = 0; k < j; k++) {
        subtractColumn(target, j, k, diagonal[k * STRIP + j]);
      }
      scaleColumn(target, j, diagonal[j * STRIP + j]);
      sums[j] += sumOfSquares(target, j * STRIP, (j + 1) * STRIP);
    }
  }

  private static void subtractColumn(double[] entries, int column, int other, double factor) {
    for (int i = 0; i < STRIP; i++) {
      entries[column * STRIP + i] -= entries[other * STRIP + i] * factor;
    }
  }

  private static void scaleColumn(double[] entries, int column, double factor) {
    for (int i = 0; i < STRIP; i++) {
      entries[column * STRIP + i] *= factor;
    }
  }

  private static double sumOfSquares(double[] entries, int from, int to) {
    double sum = 0;
    for (int i = from; i < to; i++) {
      sum += entries[i] * entries[i];
    }
    return sum;
  }

  @Override
  public void extendAdd(Trapezoid to, Trapezoid from, Region region, int[] map, int mapOrigin) {
    for (int top = stripStart(region.rowFrom()); top < region.rowTo(); top += STRIP) {
      int bottom = Math.min(top + STRIP, region.rowTo());
      int end = Math.min(region.columnTo(), bottom);
      for (int j = region.columnFrom(); j < end; j += DEPTH) {
        int count = Math.min(DEPTH, end - j);
        from.read(top, j, count, strip, 0);
        for (int row = Math.max(top, region.rowFrom()); row < bottom; row++) {
          int columns = Math.min(count, row + 1 - j);
          to.addToRow(map[row - mapOrigin], map, j - mapOrigin, columns, strip, row - top);
        }
      }
    }
  }

  @Override
  public void forward(Trapezoid factor, Region region, double[] w, int lanes) {
    for (int top = stripStart(region.rowFrom()); top < region.rowTo(); top += STRIP) {
      int first = Math.max(top, region.rowFrom());
      int left = Math.min(first, region.columnTo());
      for (int j = region.columnFrom(); j < left; j += DEPTH) {
        int depth = Math.min(DEPTH, left - j);
        factor.read(top, j, depth, strip, 0);
        subtractProduct(w, lanes, j, depth, top, first - top, STRIP);
      }
      int pivots = Math.min(STRIP, region.columnTo() - first);
      if (pivots > 0) {
        factor.read(top, top, pivots, tile, 0);
      }
      for (int j = 0; j < pivots; j++) {
        scaleRow(w, lanes, top + j, tile[j * STRIP + j]);
        for (int i = j + 1; i < STRIP; i++) {
          subtractRow(w, lanes, top + i, top + j, tile[j * STRIP + i]);
        }
      }
    }
  }

  @Override
  public void backward(Trapezoid factor, Region region, double[] w, int lanes) {
    for (int left = stripStart(region.columnTo() - 1); left >= region.columnFrom(); left -= STRIP) {
      int count = Math.min(STRIP, region.columnTo() - left);
      int below = Math.max(region.rowFrom(), left + STRIP);
      for (int top = below; lanes == 1 && top < region.rowTo(); top += STRIP) {
        factor.read(top, left, count, tile, 0);
        subtractDots(w, top, left, count);
      }
      for (int top = below; lanes > 1 && top < region.rowTo(); top += DEPTH) {
        int depth = Math.min(DEPTH, stripEnd(region.rowTo()) - top);
        for (int k = 0; k < depth; k += STRIP) {
          factor.read(top + k, left, count, tile, 0);
          transposeTile(k * STRIP);
        }
        subtractProduct(w, lanes, top, depth, left, 0, count);
      }
      if (left >= region.rowFrom()) {
        factor.read(left, left, count, tile, 0);
        for (int j = count - 1; j >= 0; j--) {
          for (int i = j + 1; i < STRIP; i++) {
            subtractRow(w, lanes, left + j, left + i, tile[j * STRIP + i]);
          }
          scaleRow(w, lanes, left + j, tile[j * STRIP + j]);
        }
      }
    }
  }

  /**
   * Subtracts the product of each of the tile's columns with a strip of w from that column's row.
   */
  private void subtractDots(double[] w, int top, int left, int count) {
    for (int j = 0; j != count; j++) {
      double sum = 0;
      for (int i = 0; i < STRIP; i++) {
        sum += tile[j * STRIP + i] * w[top + i];
      }
      w[left + j] -= sum;
    }
  }

  private void transposeTile(int to) {
    for (int i = 0; i < TILE; i++) {
      strip[to + i] = tile[i % STRIP * STRIP + i / STRIP];
    }
  }

  /**
   * Subtracts the strip times some rows of w from its rows {@code top + from} to {@code top + to}.
   */
  private void subtractProduct(
      double[] w, int lanes, int source, int depth, int top, int from, int to) {
    if (lanes == 1) {
      multiplyStrip(w, source, depth);
      for (int i = from; i < to; i++) {
        w[top + i] -= target[i];
      }
      return;
    }
    for (int lane = 0; lane < lanes; lane += STRIP) {
      product.multiply(w, source * lanes + lane, lanes, strip, depth, target);
      for (int i = from * STRIP; i < to * STRIP; i++) {
        w[(top + i / STRIP) * lanes + lane + i % STRIP] -= target[i];
      }
    }
  }

  /** Sets the target's first column to the strip times some rows of a single vector. */
  private void multiplyStrip(double[] w, int source, int depth) {
    for (int lane = 0; lane < STRIP; lane += 4) {
      double sum0 = 0;
      double sum1 = 0;
      double sum2 = 0;
      double sum3 = 0;
      for (int k = 0; k != depth; k++) {
        double factor = w[source + k];
        sum0 += strip[k * STRIP + lane] * factor;
        sum1 += strip[k * STRIP + lane + 1] * factor;
        sum2 += strip[k * STRIP + lane + 2] * factor;
        sum3 += strip[k * STRIP + lane + 3] * factor;
      }
      target[lane] = sum0;
      target[lane + 1] = sum1;
      target[lane + 2] = sum2;
      target[lane + 3] = sum3;
    }
  }

  private static void subtractRow(double[] w, int lanes, int row, int other, double factor) {
    if (lanes == 1) {
      w[row] -= w[other] * factor;
      return;
    }
    for (int lane = 0; lane < lanes; lane++) {
      w[row * lanes + lane] -= w[other * lanes + lane] * factor;
    }
  }

  private static void scaleRow(double[] w, int lanes, int row, double factor) {
    for (int lane = 0; lane < lanes; lane++) {
      w[row * lanes + lane] *= factor;
    }
  }
}
