package org.sparsetune.solver;

import org.sparsetune.CsrMatrix;
import org.sparsetune.internal.dense.Passes;

/** An elastic box of unit cubes with trilinear shapes. The face x = 0 is held. */
final class Bricks {
  /** Young's modulus of the cube at some position. */
  interface Modulus {
    double at(int x, int y, int z);
  }

  final CsrMatrix matrix;
  final double[] positions;

  Bricks(int length, int width, double poisson, Modulus modulus) {
    positions = new double[3 * length * (width + 1) * (width + 1)];
    CsrMatrix.Builder builder = CsrMatrix.builder(positions.length, positions.length);
    double[] unit = unitCube(poisson);
    for (int cube = 0; cube < length * width * width; cube++) {
      int[] origin = {cube / width / width, cube / width % width, cube % width};
      int[] unknowns = new int[24];
      for (int k = 0; k < unknowns.length; k++) {
        int[] at = origin.clone();
        for (int axis = 0; axis < 3; axis++) {
          at[axis] += side(k / 3, axis);
        }
        unknowns[k] = 3 * (((at[0] - 1) * (width + 1) + at[1]) * (width + 1) + at[2]) + k % 3;
        if (unknowns[k] >= 0) {
          positions[unknowns[k]] = at[k % 3];
        }
      }
      double young = modulus.at(origin[0], origin[1], origin[2]);
      builder.addElement(unknowns, Systems.map(unit, entry -> young * entry));
    }
    matrix = builder.build();
  }

  private static int side(int corner, int axis) {
    return (corner >> axis) & 1;
  }

  private static double[] unitCube(double poisson) {
    double lambda = poisson / (1 + poisson) / (1 - 2 * poisson);
    double mu = 0.5 / (1 + poisson);
    double[] stiffness = new double[24 * 24];
    for (int point = 0; point < 8; point++) {
      for (int k = 0; k < stiffness.length; k++) {
        double[] u = gradient(k / 24 / 3, point);
        double[] v = gradient(k % 24 / 3, point);
        int i = k / 24 % 3;
        int j = k % 3;
        double shear = u[j] * v[i] + (i == j ? Passes.dot(u, v, 0, 3) : 0);
        stiffness[k] += (lambda * (u[i] * v[j]) + mu * shear) / 8;
      }
    }
    return stiffness;
  }

  /** Returns the gradient of a corner's shape at one of the eight points of Gauss's rule. */
  private static double[] gradient(int corner, int point) {
    double[] gradient = {1, 1, 1};
    for (int axis = 0; axis < 3; axis++) {
      int sign = 2 * side(corner, axis) - 1;
      double shape = (1 + sign * (2 * side(point, axis) - 1) / Math.sqrt(3)) / 2;
      for (int along = 0; along < 3; along++) {
        gradient[along] *= along == axis ? sign : shape;
      }
    }
    return gradient;
  }
}
