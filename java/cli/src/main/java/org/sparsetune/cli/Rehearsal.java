package org.sparsetune.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs the commands on tiny inputs, so that the JVM can record what they load and link. The
 * launcher keeps that record as an AOT cache.
 */
final class Rehearsal {
  private static final String LOOP =
      """
      param N = 1024;
      double A[N], B[N], C[N];
      parallel for (i = 0; i < N; i++)
        C[i] = A[i] + B[i];
      """;

  /** In each, @ stands for the folder. */
  private static final List<String> COMMANDS =
      List.of(
          "convert gen:poisson3d:4 --out @a.mtx",
          "convert gen:rmat:6 --out @graph.mtx.gz",
          "solve @a.mtx --out @x.mtx --json",
          "solve @a.mtx --rhs @x.mtx --method gmres",
          "solve @a.mtx --method bicgstab",
          "eigs @a.mtx --smallest 2 --json",
          "multiply @a.mtx --x @x.mtx --out @y.mtx",
          "tune @a.mtx --json",
          "tune @graph.mtx.gz",
          "betweenness @graph.mtx.gz --json",
          "betweenness @edges.csv --out @scores.csv",
          "layout @sum.loop",
          "solve --help",
          "solve @missing.mtx");

  private Rehearsal() {}

  /** Takes an empty folder for the files. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    Files.writeString(folder.resolve("edges.csv"), "source,target\na,b\nb,c\n");
    Files.writeString(folder.resolve("sum.loop"), LOOP);
    PrintWriter silent = new PrintWriter(Writer.nullWriter());
    for (String command : COMMANDS) {
      String[] words =
          Stream.of(command.split(" ", -1))
              .map(word -> word.startsWith("@") ? folder.resolve(word.substring(1)) + "" : word)
              .toArray(String[]::new);
      Main.run(words, silent, silent);
    }
  }
}
