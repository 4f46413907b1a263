package org.sparsetune.internal.backend;

import java.util.Set;
import org.sparsetune.Backend;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.memory.OffHeap;

/** A back end that can run here. */
public interface Engine {
  Backend backend();

  /** Returns the name of the instruction set, or of the vector width, that the kernels use. */
  String isa();

  Set<Layout> layouts();

  /** Returns memory for a matrix's values. */
  default OffHeap allocate(long bytes) {
    return OffHeap.allocate(bytes);
  }

  Program newProgram(Schedule schedule);
}
