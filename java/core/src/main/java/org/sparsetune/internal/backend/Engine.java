package org.sparsetune.internal.backend;

import java.util.Set;
import org.sparsetune.Backend;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Schedule;

/** A back end that can run here. */
public interface Engine {
  Backend backend();

  /** Returns the name of the instruction set, or of the vector width, that the kernels use. */
  String isa();

  Set<Layout> layouts();

  /** Returns the engine for vectors of floats: one that takes only those, or else this one. */
  default Engine forFloats() {
    return this;
  }

  default boolean takesOnlyFloats() {
    return false;
  }

  Program newProgram(Schedule schedule);
}
