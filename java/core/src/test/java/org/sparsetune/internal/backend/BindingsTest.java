package org.sparsetune.internal.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.bindings.st_tile;
import org.sparsetune.internal.format.IndexCode;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.format.Tile;
import org.sparsetune.internal.library.Isa;

class BindingsTest {
  private static final Path ROOT = Path.of("../..");

  @Test
  void headerAndBindingsAreThoseOfTheLastGeneration() throws Exception {
    List<String> lines = Files.readAllLines(ROOT.resolve("toolchain/bindings.sha256"));
    assertThat(lines).anyMatch(line -> line.endsWith("sparsetune.h"));
    for (String line : lines) {
      String[] parts = line.split("  ", 2);
      byte[] digest =
          MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(ROOT.resolve(parts[1])));
      assertThat(HexFormat.of().formatHex(digest))
          .as("%s has changed: run toolchain/generate-bindings", parts[1])
          .isEqualTo(parts[0]);
    }
  }

  private static int constant(String name) throws Exception {
    return (int) Abi.class.getMethod("ST_" + name).invoke(null);
  }

  private static void assertOrder(String prefix, Enum<?>... values) throws Exception {
    for (int i = 0; i < values.length; i++) {
      assertThat(constant(prefix + values[i].name())).as(prefix + values[i]).isEqualTo(i);
    }
  }

  @Test
  void enumsAndFlagsFollowTheHeader() throws Exception {
    assertOrder("ISA_", Isa.values());
    assertOrder("LAYOUT_", Layout.values());
    assertOrder("INDEX_", IndexCode.values());
    assertOrder("VALUE_", NativeTile.ValueCode.values());
    assertOrder("SCHEDULE_", Schedule.STATIC, Schedule.DYNAMIC, Schedule.GUIDED, Schedule.AUTO);
    for (String flag : List.of("ADD", "FROM_WORK", "PREFETCH", "UNROLL")) {
      assertThat(Tile.class.getField(flag).getInt(null)).isEqualTo(constant("FLAG_" + flag));
    }
  }

  @Test
  void tilesFillTheirFieldsInTheHeadersOrder() {
    assertThat(st_tile.layout().memberLayouts().stream().flatMap(field -> field.name().stream()))
        .startsWith(
            "layout",
            "index_code",
            "value_code",
            "flags",
            "count",
            "row",
            "column",
            "warm",
            "block",
            "codes");
  }
}
