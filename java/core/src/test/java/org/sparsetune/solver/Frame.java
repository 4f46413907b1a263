package org.sparsetune.solver;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.CsrMatrix;

/** Round Euler-Bernoulli beams in space, with three displacements and three angles a node. */
final class Frame {
  private static final double AXIAL = 1;
  private static final double BENDING = 0.01;

  final double[] positions;
  private final CsrMatrix.Builder builder;

  private Frame(double[] positions) {
    this.positions = positions;
    builder = CsrMatrix.builder(2 * positions.length, 2 * positions.length);
  }

  /** Columns and girders on a box of nodes, in units of a length. The ground floor is clamped. */
  static Frame building(int width, int storeys, double length) {
    Frame frame = new Frame(Systems.map(Meshes.positions(width, width, storeys), x -> length * x));
    for (int node = 0; node < width * width * storeys; node++) {
      for (int axis = 0, stride = 1; axis < 3; axis++, stride *= width) {
        if ((axis < 2 ? node / stride % width : node / stride) > 0) {
          frame.addBeam(node - stride, node);
        }
      }
    }
    return frame.clamp(width * width);
  }

  /** A shell of triangles of beams, in the shape of a barrel vault. One end is clamped. */
  static Frame vault(int width) {
    double[] positions = new double[3 * width * width];
    for (int node = 0; node < width * width; node++) {
      int arch = node / width;
      double angle = 2.0 * (node % width) / width;
      positions[3 * node] = width / 2.0 * Math.cos(angle);
      positions[3 * node + 1] = arch;
      positions[3 * node + 2] = width / 2.0 * Math.sin(angle);
    }
    Frame frame = new Frame(positions);
    for (int node = 0; node < width * width; node++) {
      for (int step : new int[] {1, width, width + 1}) {
        if (node >= step && (step == width || node % width > 0)) {
          frame.addBeam(node - step, node);
        }
      }
    }
    return frame.clamp(width);
  }

  /** A straight line of beams along a diagonal of space, which nothing holds. */
  static Frame rod(int elements, double length) {
    Frame frame =
        new Frame(
            IntStream.range(0, 3 * elements + 3)
                .mapToDouble(k -> length * Math.floorDiv(k, 3))
                .toArray());
    IntStream.range(0, elements).forEach(node -> frame.addBeam(node, node + 1));
    return frame;
  }

  CsrMatrix matrix() {
    return builder.build();
  }

  /** Holds the first nodes by springs that are as stiff as the beams. */
  Frame clamp(int nodes) {
    double[] diagonal = builder.build().diagonal();
    IntStream.range(0, 6 * nodes).forEach(k -> builder.add(k, k, diagonal[k]));
    return this;
  }

  /** The energy is a sum of squares: of the stretch, the twist, and two shapes in each plane. */
  private void addBeam(int from, int to) {
    double[] span =
        IntStream.range(0, 3)
            .mapToDouble(k -> positions[3 * to + k] - positions[3 * from + k])
            .toArray();
    double length = norm(span);
    double[] along = times(1 / length, span);
    double[] across = cross(along, new double[] {1, 2, 4});
    double[] normal = times(1 / norm(across), across);
    double[] none = new double[3];
    double bending = BENDING * length;
    addSquare(from, to, AXIAL / length, along, none, 1);
    addSquare(from, to, bending, none, along, -1);
    for (double[] n : List.of(normal, cross(along, normal))) {
      addSquare(from, to, 3 * bending, times(2 / length, n), cross(along, n), 1);
      addSquare(from, to, bending, none, cross(along, n), -1);
    }
  }

  /** Adds the square of shift · (u[from] - u[to]) + turn · (θ[from] + sign θ[to]). */
  private void addSquare(
      int from, int to, double stiffness, double[] shift, double[] turn, int sign) {
    double[] strain =
        Stream.of(shift, turn, times(-1, shift), times(sign, turn))
            .flatMapToDouble(Arrays::stream)
            .toArray();
    for (int i = 0; i < 12; i++) {
      for (int j = 0; j < 12; j++) {
        if (strain[i] * strain[j] != 0) {
          builder.add(
              6 * (i < 6 ? from : to) + i % 6,
              6 * (j < 6 ? from : to) + j % 6,
              stiffness * (strain[i] * strain[j]));
        }
      }
    }
  }

  private static double norm(double[] v) {
    return Math.hypot(v[0], Math.hypot(v[1], v[2]));
  }

  private static double[] times(double factor, double[] v) {
    return Systems.map(v, entry -> factor * entry);
  }

  private static double[] cross(double[] u, double[] v) {
    return new double[] {
      u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]
    };
  }
}
