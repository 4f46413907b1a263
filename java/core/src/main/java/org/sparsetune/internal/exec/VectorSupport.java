package org.sparsetune.internal.exec;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import org.sparsetune.internal.runtime.Availability;

/** Finds out whether the Vector API is present, and faster than plain Java. */
final class VectorSupport {
  private static final String MODULE = "jdk.incubator.vector";
  private static final int OPTIMISING_TIER = 4;

  static final Availability<Kernels> KERNELS = probe();

  private VectorSupport() {}

  private static Availability<Kernels> probe() {
    Optional<Module> module = ModuleLayer.boot().findModule(MODULE);
    if (module.isEmpty()) {
      return Availability.missing("Java was started without --add-modules " + MODULE, null);
    }
    VectorSupport.class.getModule().addReads(module.get());
    if (!hasOptimisingCompiler()) {
      return Availability.missing("it is slow without HotSpot's C2 compiler, which is off", null);
    }
    if (VectorKernels.preferredBits() < 2 * Double.SIZE) {
      return Availability.missing("this CPU has no vectors of two doubles", null);
    }
    return Availability.of(VectorKernels.kernels());
  }

  private static boolean hasOptimisingCompiler() {
    try {
      HotSpotDiagnosticMXBean vm =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      return Boolean.parseBoolean(vm.getVMOption("UseCompiler").getValue())
          && Integer.parseInt(vm.getVMOption("TieredStopAtLevel").getValue()) >= OPTIMISING_TIER;
    } catch (IllegalArgumentException e) {
      return false; // not HotSpot
    }
  }
}
