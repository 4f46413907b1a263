package org.sparsetune.internal.runtime;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The data caches that one core sees.
 *
 * @param detected false where the system does not tell and typical sizes stand in
 */
public record Caches(
    long l1Bytes, long l2Bytes, long lastLevelBytes, int lineBytes, boolean detected) {
  private static final Caches TYPICAL = new Caches(32 << 10, 1 << 20, 16 << 20, 64, false);
  private static final Caches CURRENT = read(Path.of("/sys/devices/system/cpu/cpu0/cache"));

  public static Caches current() {
    return CURRENT;
  }

  /** Returns the last-level cache to count on. Larger ones are slow, and many cores share them. */
  public long usableBytes() {
    return Math.min(lastLevelBytes, 32 << 20);
  }

  /** Reads Linux's description of the caches. */
  static Caches read(Path folder) {
    long[] bytes = new long[4];
    int line = 0;
    try {
      for (int i = 0; Files.isDirectory(folder.resolve("index" + i)); i++) {
        Path cache = folder.resolve("index" + i);
        int level = Integer.parseInt(attribute(cache, "level"));
        if (level < bytes.length && !attribute(cache, "type").equals("Instruction")) {
          bytes[level] = Long.parseLong(attribute(cache, "size").replace("K", "")) << 10;
          line = Integer.parseInt(attribute(cache, "coherency_line_size"));
        }
      }
    } catch (IOException | NumberFormatException e) {
      return TYPICAL;
    }
    return bytes[1] > 0 && bytes[2] > 0 && line > 0
        ? new Caches(bytes[1], bytes[2], Math.max(bytes[2], bytes[3]), line, true)
        : TYPICAL;
  }

  private static String attribute(Path cache, String name) throws IOException {
    return Files.readString(cache.resolve(name)).strip();
  }
}
