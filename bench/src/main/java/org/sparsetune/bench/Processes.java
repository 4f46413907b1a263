package org.sparsetune.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Other programs, and this process's own memory. Linux only. */
public final class Processes {
  private Processes() {}

  /** Returns the command that runs a class of this jar in a new JVM. */
  public static List<String> java(List<String> flags, Class<?> main, String... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "--enable-native-access=ALL-UNNAMED", "-cp", System.getProperty("java.class.path")));
    command.addAll(flags);
    command.add(main.getName());
    command.addAll(List.of(args));
    return command;
  }

  /** Returns the command that starts a prefix's Python on some MPI processes of this machine. */
  static List<String> mpiPython(Path prefix, int processes) {
    List<String> command =
        new ArrayList<>(List.of("env", "OMP_NUM_THREADS=1", prefix + "/bin/mpiexec"));
    String flags =
        "--allow-run-as-root --oversubscribe --mca btl self,sm --mca pml ob1 --mca plm_ssh_agent false -n ";
    command.addAll(List.of((flags + processes).split(" ", -1)));
    command.add(prefix + "/bin/python");
    return command;
  }

  /** Returns the text of a script in this jar. */
  static String script(String name) throws IOException {
    try (InputStream text = requireNonNull(Processes.class.getResourceAsStream(name))) {
      return new String(text.readAllBytes(), UTF_8);
    }
  }

  /** Runs a command to its end and returns what it printed, or throws if it failed. */
  public static String output(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() != 0) {
      throw new IOException(command + " ended with status " + process.exitValue() + ": " + printed);
    }
    return printed;
  }

  /** Returns a number from /proc/self/status, such as VmRSS in KiB or Threads. */
  public static long status(String key) throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith(key + ":"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .findFirst()
        .orElseThrow();
  }
}
