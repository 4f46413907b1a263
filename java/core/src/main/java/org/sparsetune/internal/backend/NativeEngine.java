package org.sparsetune.internal.backend;

import java.util.EnumSet;
import java.util.Set;
import org.sparsetune.Backend;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.memory.OffHeap;

/** The C kernels for one instruction set, which the machine must support. */
public record NativeEngine(Isa instructionSet) implements Engine {
  @Override
  public Backend backend() {
    return Backend.NATIVE;
  }

  @Override
  public String isa() {
    return instructionSet.label();
  }

  @Override
  public Set<Layout> layouts() {
    return EnumSet.allOf(Layout.class);
  }

  @Override
  public OffHeap allocate(long bytes) {
    return NativeMemory.allocate(bytes);
  }

  @Override
  public Program newProgram(Schedule schedule) {
    return new NativeProgram(instructionSet, schedule);
  }
}
