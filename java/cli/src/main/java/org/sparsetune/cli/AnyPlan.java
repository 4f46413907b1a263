package org.sparsetune.cli;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.sparsetune.Explanation;
import org.sparsetune.Panel;

/** What the commands need of a real or a complex plan. */
record AnyPlan(
    BiConsumer<double[], double[]> product,
    Explanation explanation,
    String savedRecipe,
    Supplier<List<Panel>> panels,
    Runnable closer)
    implements AutoCloseable {
  /** Sets y = A x. */
  void multiply(double[] x, double[] y) {
    product.accept(x, y);
  }

  @Override
  public void close() {
    closer.run();
  }
}
