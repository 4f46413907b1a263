package org.sparsetune.cli;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The native library among other class loaders, JVMs and OpenMP runtimes. */
@Timeout(120)
class LoadingIT {
  @TempDir Path folder;

  /** Runs in a new JVM, which has these tests on its class path but not the library. */
  static final class Host {
    static void main(String[] args) throws Throwable {
      SymbolLookup system = SymbolLookup.libraryLookup("libgomp.so.1", Arena.global());
      Linker linker = Linker.nativeLinker();
      linker
          .downcallHandle(
              system.findOrThrow("omp_set_num_threads"), FunctionDescriptor.ofVoid(JAVA_INT))
          .invoke(7);
      WeakReference<ClassLoader> discarded = new WeakReference<>(tuneIn(newLoader()));
      URLClassLoader kept = tuneIn(newLoader());
      while (!discarded.refersTo(null)) {
        System.gc();
        Thread.sleep(200);
      }
      tuneIn(kept);
      System.out.println(
          "system threads "
              + linker
                  .downcallHandle(
                      system.findOrThrow("omp_get_max_threads"), FunctionDescriptor.of(JAVA_INT))
                  .invoke());
    }

    private static URLClassLoader newLoader() throws IOException {
      return new URLClassLoader(
          new URL[] {Path.of("target/sparsetune.jar").toUri().toURL()},
          ClassLoader.getPlatformClassLoader());
    }

    private static URLClassLoader tuneIn(URLClassLoader loader)
        throws ReflectiveOperationException {
      var run =
          loader
              .loadClass("org.sparsetune.cli.Main")
              .getDeclaredMethod("run", String[].class, PrintWriter.class, PrintWriter.class);
      run.setAccessible(true);
      PrintWriter out = new PrintWriter(System.out, true, UTF_8);
      run.invoke(null, new String[] {"tune", "gen:poisson3d:20"}, out, out);
      return loader;
    }
  }

  @Test
  void twoClassLoadersWorkBesideAnotherOpenMpAndOneIsDiscarded() throws Exception {
    Outcome outcome =
        Outcome.inNewJvm(
            folder,
            List.of(
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                "target/test-classes",
                Host.class.getName()));
    assertThat(outcome.out())
        .as(outcome.err())
        .containsSubsequence("NATIVE", "NATIVE", "NATIVE", "system threads 7");
  }

  @Test
  void manyJvmsShareATemporaryFolderAndLeaveNothing() throws Exception {
    Path scratch = Files.createDirectory(folder.resolve("scratch"));
    Callable<Outcome> solve =
        () ->
            Outcome.inNewJvm(
                folder,
                List.of(
                    "-Djava.io.tmpdir=" + scratch,
                    "-jar",
                    Outcome.JAR,
                    "solve",
                    "gen:poisson3d:5",
                    "--json"));
    try (ExecutorService jvms = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<Outcome> ended : jvms.invokeAll(Collections.nCopies(6, solve))) {
        assertThat(ended.get().json().get("backend").getAsString()).isEqualTo("NATIVE");
      }
    }
    assertThat(scratch).isEmptyDirectory();
  }

  /** The mount exists only in a namespace of the child's own. */
  @ParameterizedTest
  @CsvSource({"noexec", "ro"})
  void anUnusableTemporaryFolderCostsOneWarning(String option) throws Exception {
    Path scratch = Files.createDirectory(folder.resolve("scratch"));
    List<String> mounted =
        List.of(
            "unshare",
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            "mount -t tmpfs -o $0 none \"$1\" && shift && exec \"$@\"",
            option,
            scratch.toString());
    Assumptions.assumeTrue(
        Outcome.inNewJvm(folder, mounted, List.of("-version")).status() == 0,
        "this user may not mount");
    Outcome outcome =
        Outcome.inNewJvm(
            folder,
            mounted,
            List.of(
                "-Djava.io.tmpdir=" + scratch,
                "-jar",
                Outcome.JAR,
                "tune",
                "gen:poisson3d:5",
                "--json"));
    assertThat(outcome.json().get("backend").getAsString()).isEqualTo("SCALAR");
    assertThat(outcome.err().lines().filter(line -> line.contains("-Dsparsetune.tmpdir")))
        .hasSize(1);
  }

  @Test
  void aHeaderThatClaimsTooMuchIsRefusedUnderASmallHeap() throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("a.mtx"),
            "%%MatrixMarket matrix coordinate real general\n500000000 500000000 1\n1 1 1\n");
    Outcome outcome =
        Outcome.inNewJvm(folder, List.of("-Xmx256m", "-jar", Outcome.JAR, "tune", file.toString()));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("a.mtx line 2", "memory");
  }
}
