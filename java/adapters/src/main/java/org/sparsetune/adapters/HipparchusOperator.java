package org.sparsetune.adapters;

import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.RealLinearOperator;
import org.hipparchus.linear.RealVector;
import org.sparsetune.Plan;
import org.sparsetune.adapters.internal.Products;

/** A plan for Hipparchus's iterative solvers. The plan stays the caller's to close. */
public final class HipparchusOperator implements RealLinearOperator {
  private final Plan plan;

  public HipparchusOperator(Plan plan) {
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
