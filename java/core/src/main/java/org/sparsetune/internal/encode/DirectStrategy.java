package org.sparsetune.internal.encode;

import java.util.function.Function;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.matrix.CsrStorage;

/** Slices that read x where it lies. */
public record DirectStrategy() implements Strategy {
  @Override
  public String label() {
    return "direct";
  }

  @Override
  public Layout needs() {
    return Layout.SORTED_SLICES;
  }

  @Override
  public Function<Workspace, RangeEncoder> prepare(
      CsrStorage matrix, Target target, WorkBuffer work) {
    return workspace -> {
      PanelEncoder panels = new PanelEncoder(workspace);
      return (from, to) -> workspace.forEachPanel(from, to, panels::encode);
    };
  }
}
