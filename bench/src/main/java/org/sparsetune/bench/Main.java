package org.sparsetune.bench;

import java.util.ResourceBundle;
import org.sparsetune.bench.scaling.ScalingCommand;
import org.sparsetune.bench.soak.SoakCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code bench/run} command. */
@Command(
    name = "bench/run",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    subcommands = {
      CompareCommand.class,
      HeadlineCommand.class,
      StartCommand.class,
      MannersCommand.class,
      CheckCommand.class,
      TuningCommand.class,
      ScalingCommand.class,
      TrainCommand.class,
      AlgebraCommand.class,
      AssemblyCommand.class,
      SolveCommand.class,
      MeshesCommand.class,
      FactorsCommand.class,
      AutoCommand.class,
      FactorisationCommand.class,
      EigenCommand.class,
      AccuracyCommand.class,
      NasCommand.class,
      ReadCommand.class,
      LayoutCommand.class,
      PolyBenchCommand.class,
      GupsCommand.class,
      BetweennessCommand.class,
      SoakCommand.class,
      ChartCommand.class
    })
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionStrategy(Main::runAndExplain)
            .execute(args));
  }

  /** Ends each benchmark's output with a line on what its result means. */
  private static int runAndExplain(ParseResult parsed) {
    int status = new CommandLine.RunLast().execute(parsed);
    ResourceBundle meanings = ResourceBundle.getBundle("org.sparsetune.bench.Meanings");
    for (ParseResult command : parsed.subcommands()) {
      if (meanings.containsKey(command.commandSpec().name())) {
        System.out.println(meanings.getString(command.commandSpec().name()));
      }
    }
    return status;
  }
}
