package org.sparsetune.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.sparsetune.Hardware;
import org.sparsetune.Options;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "probe", description = "Describes and measures the machine.")
final class ProbeCommand implements Callable<Integer> {
  @Mixin private Common common = new Common();

  @Override
  public Integer call() {
    int threads = Options.defaults().threads(common.threads).threads();
    Hardware hardware = Hardware.current();
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("instructionSets", hardware.instructionSets());
    fields.put("cores", hardware.cores());
    fields.put("l1Bytes", hardware.l1Bytes());
    fields.put("l2Bytes", hardware.l2Bytes());
    fields.put("lastLevelBytes", hardware.lastLevelBytes());
    fields.put("lineBytes", hardware.lineBytes());
    fields.put("cachesDetected", hardware.cachesDetected());
    // The memory probes are native.
    if (!hardware.instructionSets().isEmpty()) {
      fields.put("oneThreadBytesPerSecond", Math.round(Hardware.measureBandwidth(1)));
      fields.put("bytesPerSecond", Math.round(Hardware.measureBandwidth(threads)));
      fields.put("latencyNanos", Math.round(Hardware.measureLatency() * 1e9));
      fields.put("prefetchDistance", Hardware.prefetchDistance());
    }
    common.print(
        fields,
        fields.entrySet().stream()
            .map(field -> "%-24s %s".formatted(field.getKey(), field.getValue()))
            .collect(Collectors.joining("\n")));
    return 0;
  }
}
