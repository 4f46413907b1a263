package org.sparsetune.internal.direct.kernel;

import static org.sparsetune.internal.direct.kernel.Trapezoid.STRIP;
import static org.sparsetune.internal.direct.kernel.Trapezoid.stripEnd;
import static org.sparsetune.internal.direct.kernel.Trapezoid.stripStart;

import java.util.Arrays;
import org.sparsetune.internal.direct.factors.Planes;

/**
 * The kernels in Java. They copy strips into arrays, on which loops are quick from the start. A
 * complex strip is read as a real one with twice the columns, and a product takes one pass for each
 * plane.
 */
final class FrontKernelsInJava implements FrontKernels {
  private static final int TILE = STRIP * STRIP;
  private static final int BLOCK_ROWS = 192;
  private static final int DEPTH = 128;

  private final TileProduct product;
  private final double[] strip = new double[DEPTH * STRIP];
  private final double[] tile = new double[2 * TILE];
  private final double[] target = new double[2 * TILE];
  private final double[][] diagonals = new double[2][2 * TILE];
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
      Pivots pivots,
      int depthFrom,
      int depthTo,
      boolean overwrites) {
    int planes = c.planes();
    int left = stripStart(region.columnFrom());
    for (int first = Math.max(region.rowFrom(), left);
        first < region.rowTo();
        first += BLOCK_ROWS) {
      int end = Math.min(first + BLOCK_ROWS, stripEnd(region.rowTo()));
      int k = depthFrom;
      do {
        int depth = Math.min(DEPTH / planes, depthTo - k);
        readBlock(a, first, end, k, depth);
        for (int j = left; j < Math.min(region.columnTo(), end); j += STRIP) {
          b.read(j, k, depth, strip, 0);
          if (a == b) {
            applySigns(c.type(), pivots, k, depth);
          }
          for (int plane = 0; plane < planes; plane++) {
            turnStripFor(plane, planes, depth);
            for (int top = Math.max(first, j); top < end; top += STRIP) {
              product.multiply(
                  block, (top - first) * depth * planes, STRIP, strip, depth * planes, tile);
              subtractTile(c, region, top, j, plane, overwrites && k == depthFrom && plane == 0);
            }
          }
        }
        k += depth;
      } while (k < depthTo);
    }
  }

  private void readBlock(Trapezoid a, int first, int end, int column, int depth) {
    int step = depth * a.planes();
    if (block.length < (end - first) * step) {
      block = new double[Math.min(2 * (end - first) * step, BLOCK_ROWS * DEPTH)];
    }
    for (int top = first; top < end; top += STRIP) {
      a.read(top, column, depth, block, (top - first) * step);
    }
  }

  private void applySigns(EntryType type, Pivots pivots, int first, int depth) {
    if (type == EntryType.HERMITIAN) {
      Planes.conjugate(strip, 0, 2 * depth * STRIP, STRIP);
    }
    for (int k = 0; k < depth; k++) {
      if (type == EntryType.COMPLEX || pivots.values[first + k] < 0) {
        scale(strip, STRIP, type.planes, k, pivots.sign(first + k, 0), pivots.sign(first + k, 1));
      }
    }
  }

  /**
   * Prepares a complex strip so that a real product with it gives the real parts, and after that
   * the imaginary ones.
   */
  private void turnStripFor(int plane, int planes, int depth) {
    if (planes == 2 && plane == 0) {
      Planes.conjugate(strip, 0, 2 * depth * STRIP, STRIP);
    }
    for (int k = 0; plane == 1 && k < depth; k++) {
      scale(strip, STRIP, planes, k, 0, 1);
    }
  }

  private void subtractTile(
      Trapezoid c, Region region, int top, int left, int plane, boolean overwrites) {
    int from = Math.max(left, region.columnFrom());
    int columns = Math.min(left + STRIP, region.columnTo()) - from;
    int offset = (from - left) * c.planes() * STRIP;
    if (overwrites) {
      Arrays.fill(target, 0, c.planes() * TILE, 0);
    } else {
      c.read(top, from, columns, target, offset);
    }
    for (int j = 0; j < STRIP; j++) {
      int start = (j * c.planes() + plane) * STRIP;
      for (int i = 0; i < STRIP; i++) {
        target[start + i] -= tile[j * STRIP + i];
      }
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
        divideTile(front.lower().type(), diagonals[sides - 1 - side], good, squares[side]);
        front.side(side).write(top, left, good, signed(front, left, good), 0);
      }
    }
    for (int k = 0; k < good; k++) {
      double sum = squares[0][k];
      double least = sum * PivotBlock.THRESHOLD * PivotBlock.THRESHOLD;
      if (!(sum <= front.maxGrowth() || least <= Math.abs(front.pivots().values[left + k]))) {
        return left + k;
      }
    }
    return left + good;
  }

  private double[] signed(PivotBlock front, int left, int count) {
    Pivots pivots = front.pivots();
    for (int j = 0; j < count && front.sides() == 1; j++) {
      scale(
          target,
          STRIP,
          front.lower().planes(),
          j,
          pivots.sign(left + j, 0),
          -pivots.sign(left + j, 1));
    }
    return target;
  }

  private int factorTile(PivotBlock front, int left, int count) {
    int j = 0;
    while (j < count && takePivot(front, left, j, count)) {
      j++;
    }
    for (int side = 0; side < front.sides(); side++) {
      front.side(side).write(left, left, count, diagonals[side], 0);
    }
    return j;
  }

  /** Eliminates one column of the diagonal tile, unless its pivot is small. */
  private boolean takePivot(PivotBlock front, int left, int j, int count) {
    EntryType type = front.lower().type();
    int planes = type.planes;
    double[] lower = diagonals[0];
    double[] upper = diagonals[front.sides() - 1];
    Pivots pivots = front.pivots();
    pivots.set(left + j, type, re(lower, planes, j, j), im(lower, planes, j, j));
    double size = Math.abs(pivots.values[left + j]);
    if (!(size >= PivotBlock.SMALL_PIVOT)) {
      return false;
    }
    double unsignRe = pivots.sign(left + j, 0);
    double unsignIm = -pivots.sign(left + j, 1);
    for (int side = 0; side < front.sides(); side++) {
      double[] crossing = diagonals[front.sides() - 1 - side];
      for (int later = j + 1; later < count; later++) {
        double re = re(crossing, planes, later, j) / size;
        double im = im(crossing, planes, later, j) / size * type.mirror(1);
        subtract(
            diagonals[side],
            STRIP,
            planes,
            later,
            j,
            re * unsignRe - im * unsignIm,
            re * unsignIm + im * unsignRe);
      }
    }
    double root = Math.sqrt(1 / size);
    if (front.sides() == 2) {
      scale(upper, STRIP, planes, j, root, 0);
      setDiagonal(upper, planes, j, root * unsignRe, root * unsignIm);
    }
    scale(lower, STRIP, planes, j, root * unsignRe, root * unsignIm);
    setDiagonal(lower, planes, j, root, 0);
    squares[0][j] = sumOfSquares(lower, planes, j, j + 1);
    return true;
  }

  private void divideTile(EntryType type, double[] diagonal, int count, double[] sums) {
    int planes = type.planes;
    for (int j = 0; j < count; j++) {
      for (int k = 0; k < j; k++) {
        subtract(
            target,
            STRIP,
            planes,
            j,
            k,
            re(diagonal, planes, j, k),
            im(diagonal, planes, j, k) * type.mirror(1));
      }
      scale(target, STRIP, planes, j, re(diagonal, planes, j, j), im(diagonal, planes, j, j));
      sums[j] += sumOfSquares(target, planes, j, 0);
    }
  }

  private static double re(double[] tile, int planes, int row, int column) {
    return tile[column * planes * STRIP + row];
  }

  private static double im(double[] tile, int planes, int row, int column) {
    return planes == 1 ? 0 : tile[(2 * column + 1) * STRIP + row];
  }

  private static void setDiagonal(double[] tile, int planes, int j, double re, double im) {
    for (int plane = 0; plane < planes; plane++) {
      tile[(j * planes + plane) * STRIP + j] = plane == 0 ? re : im;
    }
  }

  /**
   * Subtracts a multiple of one line from another. A line is a tile's column, or a row of lanes.
   */
  private static void subtract(
      double[] w, int run, int planes, int line, int other, double re, double im) {
    if (planes * run == 1) {
      w[line] -= w[other] * re;
      return;
    }
    int to = line * planes * run;
    int from = other * planes * run;
    for (int i = 0; i < planes * run; i++) {
      w[to + i] -= w[from + i] * re;
    }
    for (int i = 0; planes == 2 && i != run; i++) {
      w[to + i] += w[from + run + i] * im;
      w[to + run + i] -= w[from + i] * im;
    }
  }

  private static void scale(double[] w, int run, int planes, int line, double re, double im) {
    if (planes == 2) {
      Planes.multiply(w, 2 * line * run, run, re, im);
      return;
    }
    for (int i = 0; i < run; i++) {
      w[line * run + i] *= re;
    }
  }

  private static double sumOfSquares(double[] tile, int planes, int column, int rowFrom) {
    double sum = 0;
    for (int line = column * planes; line < (column + 1) * planes; line++) {
      for (int i = rowFrom; i < STRIP; i++) {
        sum += tile[line * STRIP + i] * tile[line * STRIP + i];
      }
    }
    return sum;
  }

  @Override
  public void extendAdd(Trapezoid to, Trapezoid from, Region region, int[] map, int mapOrigin) {
    for (int top = stripStart(region.rowFrom()); top < region.rowTo(); top += STRIP) {
      int bottom = Math.min(top + STRIP, region.rowTo());
      int end = Math.min(region.columnTo(), bottom);
      for (int j = region.columnFrom(); j < end; j += DEPTH / to.planes()) {
        int count = Math.min(DEPTH / to.planes(), end - j);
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
    int planes = factor.planes();
    for (int top = stripStart(region.rowFrom()); top < region.rowTo(); top += STRIP) {
      int first = Math.max(top, region.rowFrom());
      int left = Math.min(first, region.columnTo());
      for (int j = region.columnFrom(); j < left; j += DEPTH / planes) {
        int depth = Math.min(DEPTH / planes, left - j);
        factor.read(top, j, depth, strip, 0);
        subtractProduct(w, lanes, planes, j, depth, top, first - top, STRIP);
      }
      int pivots = Math.min(STRIP, region.columnTo() - first);
      if (pivots > 0) {
        factor.read(top, top, pivots, tile, 0);
      }
      for (int j = 0; j < pivots; j++) {
        scale(w, lanes, planes, top + j, re(tile, planes, j, j), im(tile, planes, j, j));
        for (int i = j + 1; i < STRIP; i++) {
          subtract(
              w, lanes, planes, top + i, top + j, re(tile, planes, i, j), im(tile, planes, i, j));
        }
      }
    }
  }

  @Override
  public void backward(Trapezoid factor, Region region, double[] w, int lanes) {
    int planes = factor.planes();
    for (int left = stripStart(region.columnTo() - 1); left >= region.columnFrom(); left -= STRIP) {
      int count = Math.min(STRIP, region.columnTo() - left);
      int below = Math.max(region.rowFrom(), left + STRIP);
      for (int top = below; lanes * planes == 1 && top < region.rowTo(); top += STRIP) {
        factor.read(top, left, count, tile, 0);
        subtractDots(w, top, left, count);
      }
      for (int top = below; lanes * planes > 1 && top < region.rowTo(); top += DEPTH / planes) {
        int depth = Math.min(DEPTH / planes, stripEnd(region.rowTo()) - top);
        for (int k = 0; k < depth; k += STRIP) {
          factor.read(top + k, left, count, tile, 0);
          transposeTile(k, planes);
        }
        subtractProduct(w, lanes, planes, top, depth, left, 0, count);
      }
      if (left >= region.rowFrom()) {
        factor.read(left, left, count, tile, 0);
        for (int j = count - 1; j >= 0; j--) {
          for (int i = j + 1; i < STRIP; i++) {
            subtract(
                w,
                lanes,
                planes,
                left + j,
                left + i,
                re(tile, planes, i, j),
                im(tile, planes, i, j));
          }
          scale(w, lanes, planes, left + j, re(tile, planes, j, j), im(tile, planes, j, j));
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

  private void transposeTile(int firstColumn, int planes) {
    for (int line = 0; line < STRIP * planes; line++) {
      int to = (firstColumn * planes + (line & planes - 1)) * STRIP + (line >> (planes - 1));
      for (int i = 0; i < STRIP; i++) {
        strip[to + i * planes * STRIP] = tile[line * STRIP + i];
      }
    }
  }

  /**
   * Subtracts the strip times some rows of w from its rows {@code top + from} to {@code top + to}.
   */
  private void subtractProduct(
      double[] w, int lanes, int planes, int source, int depth, int top, int from, int to) {
    for (int plane = 0; plane < planes; plane++) {
      turnStripFor(plane, planes, depth);
      if (lanes == 1) {
        multiplyStrip(w, source * planes, depth * planes);
        for (int i = from; i < to; i++) {
          w[(top + i) * planes + plane] -= target[i];
        }
      }
      for (int lane = 0; lanes > 1 && lane < lanes; lane += STRIP) {
        product.multiply(w, source * planes * lanes + lane, lanes, strip, depth * planes, target);
        for (int i = from; i < to; i++) {
          int start = ((top + i) * planes + plane) * lanes + lane;
          for (int k = 0; k < STRIP; k++) {
            w[start + k] -= target[i * STRIP + k];
          }
        }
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
}
