package org.sparsetune.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sparsetune.Backend;
import org.sparsetune.Options;
import org.sparsetune.graph.internal.UpdateStream;
import org.sparsetune.graph.internal.UpdateTable;

class GupsTest {
  @ParameterizedTest
  @CsvSource({
    "0, 1",
    "64, 7",
    "1000, B6B6DB0000000103",
    "1000000, C0DE85B06AD60981",
    "1000000000000, E9F96CD865F50B1C",
    "1317624576693539401, 1"
  })
  void jumpsToTheSpecifiedWords(long position, String word) {
    assertThat(UpdateStream.at(position)).isEqualTo(Long.parseUnsignedLong(word, 16));
  }

  @ParameterizedTest
  @CsvSource({"NATIVE, 1, -1", "NATIVE, 7, 0", "NATIVE, 3, 341", "SCALAR, 5, 1"})
  void givesTheSpecifiedTables(Backend backend, int queues, int length) {
    Map.of(10, 0xAC384CB84247D355L, 16, 0xE8954EB03F1991ABL)
        .forEach(
            (log2, checksum) -> {
              Gups.Result result =
                  Gups.of(log2, Options.defaults().backend(backend)).queues(queues, length).run();
              assertThat(result.checksum()).isEqualTo(checksum);
              assertThat(result.errors()).isZero();
            });
  }

  @Test
  void threadsVerifyAndLostUpdatesShow() {
    assertThat(Gups.of(21).run().verified()).isTrue();
    try (UpdateTable table = new UpdateTable(10, false, 1)) {
      table.update(0, 4 * table.words(), 128, 0, true);
      assertThat(table.sum()).isEqualTo(0xAC384CB84247D355L);
      assertThat(table.undoAndCountErrors(2 * table.words())).isGreaterThan(table.words() / 100);
    }
  }

  @Test
  void refusesWhatTheRulesOrTheMachineDoNotAllow() {
    assertThatThrownBy(() -> Gups.of(10).queues(5, 205)).hasMessageContaining("look-ahead of 1024");
    assertThatThrownBy(() -> Gups.of(40).run()).isInstanceOf(OutOfMemoryError.class);
  }
}
