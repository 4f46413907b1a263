package org.sparsetune.internal.backend;

import java.util.EnumSet;
import java.util.Set;
import org.sparsetune.Backend;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.library.Isa;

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
    return takesOnlyFloats()
        ? EnumSet.complementOf(EnumSet.of(Layout.IN_PLACE))
        : EnumSet.allOf(Layout.class);
  }

  @Override
  public Engine forFloats() {
    return instructionSet == Isa.PORTABLE ? this : new NativeEngine(Isa.FLOATS);
  }

  @Override
  public boolean takesOnlyFloats() {
    return instructionSet == Isa.FLOATS;
  }

  @Override
  public Program newProgram(Schedule schedule) {
    return new NativeProgram(instructionSet, schedule);
  }
}
