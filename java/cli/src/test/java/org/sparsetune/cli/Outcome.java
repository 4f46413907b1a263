package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a run of the command, or of another Java program, left. */
record Outcome(int status, String out, String err) {
  static final String JAR = "target/sparsetune.jar";

  static Outcome inProcess(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(
            Stream.of(args).map(Object::toString).toArray(String[]::new),
            new PrintWriter(out),
            new PrintWriter(err));
    return new Outcome(status, out.toString(), err.toString());
  }

  static Outcome inNewJvm(Path scratch, List<String> args) throws Exception {
    return inNewJvm(scratch, List.of(), args);
  }

  /** Has the command {@code wrapper} start the JVM. */
  static Outcome inNewJvm(Path scratch, List<String> wrapper, List<String> args) throws Exception {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(args);
    Path out = Files.createTempFile(scratch, "out", ".txt");
    Path err = Files.createTempFile(scratch, "err", ".txt");
    int status =
        new ProcessBuilder(command)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start()
            .waitFor();
    return new Outcome(status, Files.readString(out), Files.readString(err));
  }

  JsonObject json() {
    assertThat(status).as(err).isLessThan(2);
    return JsonParser.parseString(out).getAsJsonObject();
  }
}
