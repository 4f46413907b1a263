package org.sparsetune.internal.exec;

import org.sparsetune.internal.format.TaskList;
import org.sparsetune.internal.format.tile.TileStore;
import org.sparsetune.internal.format.tile.ValueMap;
import org.sparsetune.internal.matrix.AnyCsr;

/** A matrix's encoded tiles and tasks, in the form that one back end runs. */
public interface StoredTasks extends TileStore, AutoCloseable {
  /** Ends the storing. */
  void seal(TaskList list);

  long bytes();

  /** Returns a store that shares this sealed one's indices, and serves only {@link #withValues}. */
  StoredTasks withoutValues();

  /** Returns a sealed store that shares this one's indices, with the values of another matrix. */
  StoredTasks withValues(TaskList list, ValueMap map, AnyCsr matrix);

  /** Returns the scratch memory, and the means to run the tasks, for one multiply at a time. */
  TaskRunner newRunner(TaskList list);

  @Override
  void close();
}
