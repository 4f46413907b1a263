package org.sparsetune.internal.format.slices;

import java.util.function.Function;
import org.sparsetune.internal.format.tile.Layout;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.TaskBuilder;
import org.sparsetune.internal.format.tile.WorkBuffer;
import org.sparsetune.internal.matrix.Csr;

/** Encodes a {@link SliceFormat}. */
public record DirectStrategy() implements Strategy {
  @Override
  public String label() {
    return "direct";
  }

  @Override
  public Layout needs() {
    return SliceLayout.SORTED_SLICES;
  }

  @Override
  public Function<TaskBuilder, RangeEncoder> prepare(Csr matrix, Target target, WorkBuffer work) {
    return task -> {
      PanelEncoder panels = new PanelEncoder(task);
      return (from, to) -> task.forEachPanel(from, to, panels::encode);
    };
  }
}
