package org.sparsetune.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CachesTest {
  private static void describe(Path cache, int level, String type, String size) throws IOException {
    Files.createDirectory(cache);
    Files.writeString(cache.resolve("level"), level + "\n");
    Files.writeString(cache.resolve("type"), type + "\n");
    Files.writeString(cache.resolve("shared_cpu_map"), "0000000f,ff000000\n");
    Files.writeString(cache.resolve("size"), size + "\n");
    Files.writeString(cache.resolve("coherency_line_size"), "128\n");
  }

  @Test
  void readsDataCachesAndTakesL2AsLastWithoutL3(@TempDir Path folder) throws IOException {
    describe(folder.resolve("index0"), 1, "Data", "48K");
    describe(folder.resolve("index1"), 1, "Instruction", "32K");
    describe(folder.resolve("index2"), 2, "Unified", "2048K");
    assertThat(Caches.read(folder))
        .isEqualTo(new Caches(48 << 10, 2 << 20, 2 << 20, 12, 128, true));
  }

  @Test
  void moreThreadsCountOnMoreCache() {
    Caches chiplets = new Caches(48 << 10, 1 << 20, 32 << 20, 8, 64, true);
    assertThat(chiplets.usableBytes(2)).isEqualTo(32 << 20);
    assertThat(chiplets.usableBytes(64)).isEqualTo(256 << 20);
    Caches single = new Caches(48 << 10, 2 << 20, 105 << 20, 56, 64, true);
    assertThat(single.usableBytes(2)).isEqualTo(32 << 20);
    assertThat(single.usableBytes(56)).isEqualTo(105 << 20);
  }

  @Test
  void saysSoWhenTheSystemDoesNotTell(@TempDir Path folder) {
    assertThat(Caches.read(folder).detected()).isFalse();
  }
}
