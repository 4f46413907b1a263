package org.sparsetune.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Hardware;
import org.sparsetune.MachineProfile;
import org.sparsetune.Options;
import org.sparsetune.io.internal.bytes.WholeFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "probe", description = "Describes and measures the machine.")
final class ProbeCommand implements Callable<Integer> {
  @Mixin private Common common = new Common();

  @Option(names = "--out", paramLabel = "FILE", description = "Save a profile for --profile.")
  private @Nullable Path output;

  @Override
  public Integer call() throws IOException {
    Common.checkOutput(output);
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
    if (output != null || !hardware.instructionSets().isEmpty()) {
      MachineProfile profile = MachineProfile.measure();
      fields.put("cacheBytes", profile.cacheBytes());
      fields.put("oneThreadBytesPerSecond", Math.round(profile.oneThreadBytesPerSecond()));
      fields.put(
          "bytesPerSecond",
          Math.round(
              threads >= hardware.cores()
                  ? profile.bytesPerSecond()
                  : Hardware.measureBandwidth(threads)));
      fields.put("cacheLatencyNanos", Math.round(profile.cacheLatencySeconds() * 1e9));
      fields.put("latencyNanos", Math.round(profile.latencySeconds() * 1e9));
      fields.put("gatherNanos", Math.round(profile.gatherSeconds() * 1e11) / 100.0);
      fields.put("scatterNanos", Math.round(profile.scatterSeconds() * 1e11) / 100.0);
      fields.put("forkNanos", Math.round(profile.forkSeconds() * 1e9));
      if (output != null) {
        WholeFile.write(output, bytes -> bytes.write(profile.toString().getBytes(UTF_8)));
      }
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
