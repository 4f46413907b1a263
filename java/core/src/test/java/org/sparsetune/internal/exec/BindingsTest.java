package org.sparsetune.internal.exec;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.bindings.st_tile;
import org.sparsetune.internal.format.tile.Tile;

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

  @Test
  void flagsFollowTheHeader() throws Exception {
    for (String flag : List.of("B", "RELAX", "DOT", "DOUBLES")) {
      assertThat(Epilogue.class.getDeclaredField(flag + "_FLAG").getInt(null))
          .isEqualTo(constant("EPILOGUE_" + flag));
    }
    for (String flag : List.of("ADD", "FROM_WORK", "PREFETCH", "UNROLL", "CONJUGATE")) {
      assertThat(Tile.class.getField(flag).getInt(null)).isEqualTo(constant("FLAG_" + flag));
    }
  }

  @Test
  void tilesFillTheirFieldsInTheHeadersOrder() {
    assertThat(st_tile.layout().memberLayouts().stream().flatMap(field -> field.name().stream()))
        .startsWith(
            "kernel",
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
