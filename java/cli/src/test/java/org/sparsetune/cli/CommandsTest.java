package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sparsetune.io.MatrixFiles;

class CommandsTest {
  @TempDir Path folder;

  @Test
  void tuneReportsThePlanAndBothTimes() {
    JsonObject json =
        Outcome.inProcess("tune", "gen:poisson3d:10", "--json", "--threads", 2).json();
    assertThat(json.keySet()).contains("rows", "cols", "bottleneck", "recipe", "backend", "isa");
    assertThat(json.get("nonzeros").getAsLong()).isEqualTo(6400);
    assertThat(Stream.of("tuneSeconds", "multiplySeconds", "baselineSeconds"))
        .allMatch(key -> json.get(key).getAsDouble() > 0);
  }

  @Test
  void multiplyWritesTheProduct() throws IOException {
    Path x = folder.resolve("x.mtx");
    Path y = folder.resolve("y.mtx");
    MatrixFiles.writeVector(x, new double[] {1, 0, 0, 0, 0, 0, 0, 0});
    assertThat(Outcome.inProcess("multiply", "gen:poisson3d:2", "--x", x, "--out", y).status())
        .isZero();
    assertThat(MatrixFiles.readVector(y)).containsExactly(6, -1, -1, 0, -1, 0, 0, 0);
    assertThat(Outcome.inProcess("multiply", "gen:poisson3d:3", "--x", x, "--out", y).err())
        .contains("x has 8 entries");
  }

  @Test
  void probeMeasuresTheMachine() {
    JsonObject json = Outcome.inProcess("probe", "--json").json();
    assertThat(json.get("cores").getAsInt()).isEqualTo(Runtime.getRuntime().availableProcessors());
    assertThat(json.get("bytesPerSecond").getAsDouble()).isPositive();
    assertThat(json.get("latencyNanos").getAsDouble()).isPositive();
  }

  @ParameterizedTest
  @CsvSource({
    "tune missing.mtx, no such file",
    "tune gen:cube:3, no generator",
    "tune gen:band:9 --threads 0, threads must be",
    "tune, MATRIX",
    "spin, spin"
  })
  void badInputEndsWithStatusTwoAndNoStackTrace(String args, String message) {
    Outcome outcome = Outcome.inProcess((Object[]) args.split(" ", -1));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(message).doesNotContain("\tat ");
  }
}
