package org.sparsetune.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code sparsetune} command. */
@Command(
    name = "sparsetune",
    description =
        "Tunes and runs sparse matrix-vector multiplication. The launcher also has spark-solve.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT)
public final class Main {
  private static final int BAD_INPUT = 2;

  private static final List<Class<?>> COMMANDS =
      List.of(
          TuneCommand.class,
          MultiplyCommand.class,
          SolveCommand.class,
          EigsCommand.class,
          SvdCommand.class,
          NasCgCommand.class,
          GupsCommand.class,
          BetweennessCommand.class,
          LayoutCommand.class,
          ProbeCommand.class,
          ConvertCommand.class,
          CommandLine.HelpCommand.class);

  private Main() {}

  public static void main(String[] args) {
    exit(new Main(), args);
  }

  /** Runs a command with the conventions of this one, and ends the JVM with its status. */
  public static void exit(Object command, String[] args) {
    System.exit(
        run(
            command,
            args,
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8)));
  }

  static int run(String[] args, PrintWriter out, PrintWriter err) {
    return run(new Main(), args, out, err);
  }

  public static int run(Object root, String[] args, PrintWriter out, PrintWriter err) {
    CommandLine command = new CommandLine(root);
    if (root instanceof Main) {
      commandsFor(args).forEach(command::addSubcommand);
    }
    command
        .setOut(out)
        .setErr(err)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler((e, _, _) -> refuse(e, err));
    String version = "sparsetune " + Main.class.getPackage().getImplementationVersion();
    command.getCommandSpec().version(version);
    command.getSubcommands().values().forEach(sub -> sub.getCommandSpec().version(version));
    try {
      return command.execute(args);
    } catch (OutOfMemoryError e) {
      err.println("sparsetune: out of memory: " + e.getMessage());
      return BAD_INPUT;
    }
  }

  /** Reading a command's annotations takes a new JVM milliseconds, so only help reads them all. */
  private static List<Class<?>> commandsFor(String[] args) {
    for (Class<?> command : COMMANDS) {
      if (args.length > 0
          && !args[0].equals("help")
          && command.getAnnotation(Command.class).name().equals(args[0])) {
        return List.of(command);
      }
    }
    return COMMANDS;
  }

  /** Anything else is a fault of the program, and keeps its stack trace. */
  private static int refuse(Exception e, PrintWriter err) throws Exception {
    String message =
        switch (e) {
          case NoSuchFileException missing -> missing.getFile() + ": no such file";
          case AccessDeniedException denied -> denied.getFile() + ": permission denied";
          case IOException _, IllegalArgumentException _, UnsupportedOperationException _ ->
              e.getMessage();
          default -> throw e;
        };
    err.println("sparsetune: " + message);
    return BAD_INPUT;
  }
}
