package org.sparsetune.adapters;

import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealLinearOperator;
import org.apache.commons.math3.linear.RealVector;
import org.sparsetune.Plan;
import org.sparsetune.adapters.internal.Products;

/** A plan for Commons Math's iterative solvers. The plan stays the caller's to close. */
public final class CommonsMathOperator extends RealLinearOperator {
  private final Plan plan;

  public CommonsMathOperator(Plan plan) {
    this.plan = plan;
  }

  @Override
  public int getRowDimension() {
    return plan.rows();
  }

  @Override
  public int getColumnDimension() {
    return plan.cols();
  }

  @Override
  public boolean isTransposable() {
    return true;
  }

  @Override
  public RealVector operate(RealVector x) {
    return new ArrayRealVector(Products.of(plan, false, entries(x)), false);
  }

  @Override
  public RealVector operateTranspose(RealVector x) {
    return new ArrayRealVector(Products.of(plan, true, entries(x)), false);
  }

  private static double[] entries(RealVector x) {
    return x instanceof ArrayRealVector dense ? dense.getDataRef() : x.toArray();
  }
}
