package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.function.IntFunction;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.precond.multigrid.RigidMotions;

/**
 * Vectors that a matrix takes to almost zero away from its boundary, such as the rigid motions of a
 * solid. Multigrid needs them to converge in few iterations. The unknowns of a node are
 * consecutive.
 */
public final class NearNullSpace {
  private static final int MAX_VECTORS = 32;

  /** Makes the modes for a matrix of so many rows. */
  private final IntFunction<NearNullVectors> modes;

  /** Its nodes, or its vectors' entries. */
  private final int parts;

  private NearNullSpace(int parts, IntFunction<NearNullVectors> modes) {
    this.parts = parts;
    this.modes = modes;
  }

  /**
   * Returns the rigid motions of nodes at some positions, which it copies. The matrix may have one
   * unknown a node for each dimension, and after those one for each rotation, as beams and shells
   * do. With any other number, each of a node's unknowns gets a constant vector.
   *
   * @param dimensions 1, 2 or 3
   * @param coordinates those of each node in turn
   */
  public static NearNullSpace ofCoordinates(int dimensions, double[] coordinates) {
    if (dimensions < 1 || dimensions > 3) {
      throw new IllegalArgumentException("dimensions must be 1, 2 or 3, but is " + dimensions);
    }
    double[] positions = finiteCopy("coordinates", coordinates);
    if (positions.length % dimensions != 0) {
      throw new IllegalArgumentException(
          "there are %d coordinates, which is no multiple of %d dimensions"
              .formatted(positions.length, dimensions));
    }
    int nodes = positions.length / dimensions;
    return new NearNullSpace(
        nodes,
        rows -> {
          if (nodes == 0 ? rows > 0 : rows % nodes != 0 || rows / nodes > MAX_VECTORS) {
            throw new IllegalArgumentException(
                "the coordinates are those of %d nodes, but the matrix's %d rows are not 1 to %d for each"
                    .formatted(nodes, rows, MAX_VECTORS));
          }
          return rows == 0
              ? NearNullVectors.CONSTANT
              : RigidMotions.of(dimensions, positions, rows / nodes);
        });
  }

  /** Returns the space of 1 to 32 vectors, which it copies. Each has an entry for each row. */
  public static NearNullSpace of(int unknownsPerNode, double[]... vectors) {
    if (unknownsPerNode < 1 || vectors.length < 1 || vectors.length > MAX_VECTORS) {
      throw new IllegalArgumentException(
          "at least 1 unknown a node and 1 to %d vectors are needed, but there are %d and %d"
              .formatted(MAX_VECTORS, unknownsPerNode, vectors.length));
    }
    int length = vectors[0].length;
    double[] entries = new double[Math.multiplyExact(length, vectors.length)];
    for (int v = 0; v < vectors.length; v++) {
      double[] vector = finiteCopy("vector " + v, vectors[v]);
      if (vector.length != length) {
        throw new IllegalArgumentException(
            "vector %d has %d entries, but vector 0 has %d".formatted(v, vector.length, length));
      }
      double largest = Arrays.stream(vector).map(Math::abs).max().orElse(0);
      for (int row = 0; row < length && largest > 0; row++) {
        entries[row * vectors.length + v] = vector[row] / largest;
      }
    }
    NearNullVectors given = new NearNullVectors(unknownsPerNode, vectors.length, entries);
    return new NearNullSpace(
        length,
        rows -> {
          if (rows != length || rows % unknownsPerNode != 0) {
            throw new IllegalArgumentException(
                "the vectors have %d entries in nodes of %d, but the matrix has %d rows"
                    .formatted(length, unknownsPerNode, rows));
          }
          return given;
        });
  }

  private static double[] finiteCopy(String name, double[] given) {
    double[] copy = requireNonNull(given, name).clone();
    for (int i = 0; i < copy.length; i++) {
      if (!Double.isFinite(copy[i])) {
        throw new IllegalArgumentException("entry %d of %s is %s".formatted(i, name, copy[i]));
      }
    }
    return copy;
  }

  /** Returns whether so many rows can be shared out among its parts. */
  boolean fits(int rows) {
    return parts > 0 && rows % parts == 0;
  }

  NearNullVectors modesFor(int rows) {
    return modes.apply(rows);
  }
}
