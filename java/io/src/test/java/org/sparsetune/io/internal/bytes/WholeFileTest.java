package org.sparsetune.io.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WholeFileTest {
  @TempDir Path folder;

  /** Stalls in the middle of a write. If asked to, it finishes the write when the JVM ends. */
  static final class StalledWriter {
    public static void main(String[] args) throws IOException {
      Semaphore resume = new Semaphore(0);
      Semaphore done = new Semaphore(0);
      Runnable finish =
          () -> {
            resume.release();
            done.acquireUninterruptibly();
          };
      if (Boolean.parseBoolean(args[1])) {
        Runtime.getRuntime().addShutdownHook(new Thread(finish));
      }
      try {
        WholeFile.write(
            Path.of(args[0]),
            bytes -> {
              bytes.write("new".getBytes(UTF_8));
              System.out.println("writing");
              resume.acquireUninterruptibly();
            });
      } finally {
        done.release();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"false, old", "true, new"})
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no SIGTERM")
  void sigtermLeavesOneWholeFile(String finishes, String content) throws Exception {
    Path file = Files.writeString(folder.resolve("a.mtx"), "old");
    Process writer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                StalledWriter.class.getName(),
                file.toString(),
                finishes)
            .start();
    try {
      assertThat(writer.inputReader(UTF_8).lines().anyMatch("writing"::equals)).isTrue();
      assertThat(folder.toFile().list()).hasSize(2);
    } finally {
      writer.destroy();
    }
    assertThat(writer.waitFor()).isEqualTo(128 + 15);
    assertThat(folder.toFile().list()).containsExactly("a.mtx");
    assertThat(file).hasContent(content);
  }

  @Test
  void aFailedWriteSparesAnotherInTheSameFolder() throws IOException {
    WholeFile.Content failing =
        _ -> {
          throw new IOException("the disk is full");
        };
    WholeFile.write(
        folder.resolve("a"),
        bytes -> {
          bytes.write('a');
          assertThatIOException().isThrownBy(() -> WholeFile.write(folder.resolve("b"), failing));
        });
    assertThat(folder.toFile().list()).containsExactly("a");
    assertThat(folder.resolve("a")).hasContent("a");
  }

  @Test
  void writesToOtherFileSystems() throws IOException {
    try (FileSystem zip =
        FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", true))) {
      WholeFile.write(zip.getPath("a"), bytes -> bytes.write('a'));
      assertThat(zip.getPath("a")).hasContent("a");
    }
  }
}
