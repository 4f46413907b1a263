package org.sparsetune.internal.precond.multigrid;

/** The translations and rotations of a body, from the positions of its nodes. */
public final class RigidMotions {
  private RigidMotions() {}

  /**
   * Gives only translations unless a node's unknowns are its displacements, or those and its
   * angles.
   */
  public static NearNullVectors of(int dimensions, double[] positions, int blockSize) {
    int nodes = positions.length / dimensions;
    int rotations = dimensions * (dimensions - 1) / 2;
    int count = dimensions + rotations;
    if (rotations == 0 || (blockSize != dimensions && blockSize != count)) {
      return NearNullVectors.translations(nodes * blockSize, blockSize);
    }
    double[] entries = new double[Math.multiplyExact(nodes * blockSize, count)];
    for (int row = 0; row < nodes * blockSize; row++) {
      entries[row * count + row % blockSize] = 1;
    }
    // Rotations are about the first node. About a distant origin they would look like translations.
    for (int rotation = 0; rotation < rotations; rotation++) {
      int from = dimensions == 2 ? 0 : (rotation + 1) % 3;
      int to = dimensions == 2 ? 1 : (rotation + 2) % 3;
      for (int node = 0; node < nodes; node++) {
        int at = node * blockSize * count + dimensions + rotation;
        entries[at + from * count] = positions[to] - positions[node * dimensions + to];
        entries[at + to * count] = positions[node * dimensions + from] - positions[from];
      }
    }
    return new NearNullVectors(blockSize, blockSize - dimensions, count, entries);
  }
}
