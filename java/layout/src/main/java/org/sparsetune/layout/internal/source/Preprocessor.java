package org.sparsetune.layout.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.sparsetune.layout.LoopException;

/** Runs the system's C preprocessor, and remembers which line of the file each line came from. */
final class Preprocessor {
  private static final int MOST_BYTES = 16 << 20;
  private static final int MOST_SECONDS = 20;
  private static final String MAIN = "<stdin>";
  private static final Pattern DIRECTIVE = Pattern.compile("(?m)^ *+# *+(?!pragma)|\\\\\n");
  private static final Pattern MARKER = Pattern.compile("# (\\d+) \"(.*)\"([ \\d]*)");
  private static final Pattern ERROR = Pattern.compile("(?m)^(.*?)(?:fatal )?error: (.*)");
  private static final Pattern TYPE = Pattern.compile(" (\\w+_t|FILE|va_list);");
  private static final Pattern MAIN_LINE = Pattern.compile(MAIN + ":(\\d+)");

  /**
   * Text without what the system's headers declare.
   *
   * @param lines for each line, that of the file; a header's lines have that of its #include
   * @param systemTypes names of types that the text left out declares
   * @param failure why the text is incomplete, if it is
   */
  record Output(
      String text,
      List<Integer> lines,
      List<Path> headers,
      Set<String> systemTypes,
      Optional<LoopException> failure) {}

  private final String text;
  private final Path folder;
  private final List<Path> includes;

  Preprocessor(String text, Path folder, List<Path> includes) {
    this.text = text;
    this.folder = folder.toAbsolutePath();
    this.includes = includes;
  }

  /** A program without directives needs no C compiler. */
  Output run(Map<String, String> macros) {
    if (macros.isEmpty() && !DIRECTIVE.matcher(text).find()) {
      List<Integer> lines =
          IntStream.rangeClosed(1, (int) text.lines().count() + 1).boxed().toList();
      return new Output(text, lines, List.of(), Set.of(), Optional.empty());
    }
    try {
      Path input = Files.createTempFile("sparsetune", ".c");
      Path errors = Files.createTempFile("sparsetune", ".log");
      try {
        return run(macros, Files.writeString(input, withoutDefinitions(macros.keySet())), errors);
      } finally {
        Files.delete(input);
        Files.delete(errors);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot run the C preprocessor, cc -E: " + e.getMessage(), e);
    }
  }

  /** A macro from the command line takes the place of the file's own. */
  private String withoutDefinitions(Set<String> names) {
    return Pattern.compile("(?m)^( *+# *+define ++)(\\w++)(?!\\()")
        .matcher(text)
        .replaceAll(
            found -> names.contains(found.group(2)) ? "$1$2_replaced_" + found.start() : "$0");
  }

  private Output run(Map<String, String> macros, Path input, Path errors) throws IOException {
    List<String> command = new ArrayList<>(List.of("cc", "-E", "-fopenmp", "-Ulinux", "-Uunix"));
    includes.forEach(path -> command.add("-I" + path.toAbsolutePath()));
    macros.forEach((name, value) -> command.add("-D" + name + "=" + value));
    command.addAll(List.of("-x", "c", "-"));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectInput(input.toFile())
            .redirectError(errors.toFile());
    builder.environment().put("LC_ALL", "C");
    Process process = builder.start();
    Runnable stop =
        () -> {
          process.descendants().forEach(ProcessHandle::destroyForcibly);
          process.destroyForcibly();
        };
    Thread watchdog =
        Thread.ofVirtual()
            .start(
                () -> {
                  try {
                    if (!process.waitFor(MOST_SECONDS, TimeUnit.SECONDS)) {
                      stop.run();
                    }
                  } catch (InterruptedException _) {
                    // The process ended in time.
                  }
                });
    try (InputStream output = process.getInputStream()) {
      byte[] bytes = output.readNBytes(MOST_BYTES);
      if (bytes.length == MOST_BYTES) {
        throw new LoopException(
            1, "the preprocessed program is longer than " + MOST_BYTES + " bytes");
      }
      int status = process.onExit().join().exitValue();
      return split(
          new String(bytes, UTF_8),
          failure(status, new String(Files.readAllBytes(errors), UTF_8), macros));
    } finally {
      watchdog.interrupt();
      stop.run();
    }
  }

  private static Optional<LoopException> failure(
      int status, String log, Map<String, String> macros) {
    Matcher place = MAIN_LINE.matcher(log);
    int line = place.find() ? Integer.parseInt(place.group(1)) : 1;
    for (String name : macros.keySet()) {
      if (Pattern.compile("[\"']" + name + "[\"'] (macro )?redefined").matcher(log).find()) {
        return Optional.of(
            new LoopException(
                line, "a header defines " + name + " itself; put #ifndef around that to use -D"));
      }
    }
    if (status == 0) {
      return Optional.empty();
    }
    Matcher error = ERROR.matcher(log);
    if (!error.find()) {
      return Optional.of(
          new LoopException(line, "the preprocessor failed, or took over " + MOST_SECONDS + " s"));
    }
    Matcher own = MAIN_LINE.matcher(error.group(1));
    String cause =
        error
            .group(2)
            .replace("No such file or directory", "no such header; name its folder with -I");
    return Optional.of(
        own.find()
            ? new LoopException(Integer.parseInt(own.group(1)), cause)
            : new LoopException(line, error.group(1) + cause));
  }

  private Output split(String output, Optional<LoopException> failure) {
    StringBuilder kept = new StringBuilder();
    IntStream.Builder lines = IntStream.builder();
    Set<String> system = new HashSet<>();
    Set<Path> headers = new LinkedHashSet<>();
    Set<String> systemTypes = new HashSet<>();
    String file = MAIN;
    int depth = 0;
    int line = 1;
    for (String each : output.lines().toList()) {
      Matcher marker = MARKER.matcher(each);
      if (!marker.matches()) {
        if (system.contains(file)) {
          TYPE.matcher(each).results().forEach(found -> systemTypes.add(found.group(1)));
        } else {
          kept.append(each.replace('\t', ' ')).append('\n');
          lines.add(Math.max(1, line));
        }
        line += depth == 0 ? 1 : 0;
        continue;
      }
      // The flags are 1 on entering a file, 2 on returning to one, and 3 for a system header.
      file = marker.group(2);
      String flags = marker.group(3);
      depth += flags.contains("1") ? 1 : flags.contains("2") ? -1 : 0;
      if (flags.contains("1") && flags.contains("3")) {
        system.add(file);
      } else if (flags.contains("1")) {
        headers.add(folder.resolve(file));
      }
      line = depth == 0 ? Integer.parseInt(marker.group(1)) : line;
    }
    return new Output(
        kept.toString(),
        lines.add(line).build().boxed().toList(),
        List.copyOf(headers),
        systemTypes,
        failure);
  }
}
