package org.sparsetune.internal.runtime;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The data caches that one core sees.
 *
 * @param sharers how many processors share one last-level cache
 * @param detected false where the system does not tell and typical sizes stand in
 */
public record Caches(
    long l1Bytes, long l2Bytes, long lastLevelBytes, int sharers, int lineBytes, boolean detected) {
  private static final long LEAST_CLAIM_BYTES = 32 << 20;

  /** Server CPUs have 2 to 5 MiB for each core. */
  private static final long CLAIM_BYTES_PER_THREAD = 4 << 20;

  private static final Caches TYPICAL = new Caches(32 << 10, 1 << 20, 16 << 20, 8, 64, false);
  private static final Caches CURRENT = read(Path.of("/sys/devices/system/cpu/cpu0/cache"));

  public static Caches current() {
    return CURRENT;
  }

  /** Returns the caches that hold as many doubles as these hold entries of some doubles each. */
  public Caches forEntriesOf(int doubles) {
    return new Caches(
        l1Bytes / doubles,
        l2Bytes / doubles,
        lastLevelBytes / doubles,
        sharers,
        lineBytes,
        detected);
  }

  /** Returns the last-level cache that one thread can count on. */
  public long usableBytes() {
    return usableBytes(1);
  }

  /**
   * Returns what some threads can count on together. A virtual machine reports the whole cache of
   * its host, so a few threads do not count on all of a large one.
   */
  public long usableBytes(int threads) {
    long ofOne = Math.max(LEAST_CLAIM_BYTES, CLAIM_BYTES_PER_THREAD * Math.min(threads, sharers));
    return Math.min(lastLevelBytes, ofOne) * Math.max(1, threads / sharers);
  }

  /** Reads Linux's description of the caches. */
  static Caches read(Path folder) {
    long[] bytes = new long[4];
    int line = 0;
    int sharers = 1;
    try {
      for (int i = 0; Files.isDirectory(folder.resolve("index" + i)); i++) {
        Path cache = folder.resolve("index" + i);
        int level = Integer.parseInt(attribute(cache, "level"));
        if (level < bytes.length && !attribute(cache, "type").equals("Instruction")) {
          bytes[level] = Long.parseLong(attribute(cache, "size").replace("K", "")) << 10;
          line = Integer.parseInt(attribute(cache, "coherency_line_size"));
          sharers = Math.max(sharers, countBits(attribute(cache, "shared_cpu_map")));
        }
      }
    } catch (IOException | NumberFormatException e) {
      return TYPICAL;
    }
    return bytes[1] > 0 && bytes[2] > 0 && line > 0
        ? new Caches(bytes[1], bytes[2], Math.max(bytes[2], bytes[3]), sharers, line, true)
        : TYPICAL;
  }

  /** Takes a mask such as "00000000,0000ffff". */
  private static int countBits(String mask) {
    int bits = 0;
    for (String word : mask.split(",", -1)) {
      bits += Long.bitCount(Long.parseLong(word, 16));
    }
    return bits;
  }

  private static String attribute(Path cache, String name) throws IOException {
    return Files.readString(cache.resolve(name)).strip();
  }
}
