package org.sparsetune.internal.exec;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.StreamPool;

/** The C kernels for one precision and one instruction set, which the machine must support. */
public record NativeKernels(Isa instructionSet, Precision precision) implements Kernels {
  /** A kernel's number is its place here. */
  static final List<String> NAMES = List.of(Abi.st_kernel_names().getString(0).split(" ", 0));

  private static final Set<String> NAME_SET = Set.copyOf(NAMES);

  @Override
  public Kind kind() {
    return Kind.NATIVE;
  }

  @Override
  public String isa() {
    return instructionSet.label();
  }

  @Override
  public Set<String> names() {
    return precision == Precision.COMPLEX
        ? Set.of(Abi.st_complex_kernel_names().getString(0).split(" ", 0))
        : NAME_SET;
  }

  @Override
  public Kernels in(Precision wanted) {
    return new NativeKernels(instructionSet, wanted);
  }

  @Override
  public StoredTasks newStore(long nonzeros) {
    return new NativeTasks(this, nonzeros, new StreamPool(), new ConcurrentHashMap<>());
  }
}
