package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.ComplexMatrixFile;
import org.sparsetune.io.EdgeListOptions;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFiles;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The matrices of a run. */
final class Suites {
  /** A file or a generator, and the suite that it counts in. */
  record Member(String suite, String source) {
    String name() {
      return Generators.isGenerated(source)
          ? source
          : Path.of(source).getFileName().toString().replaceFirst("\\.(npz|mtx(\\.gz)?)$", "");
    }

    CsrMatrix load() throws IOException {
      return Generators.isGenerated(source)
          ? Generators.generate(source)
          : MatrixFiles.read(Path.of(source));
    }

    /** Only the complex multiply takes a complex file. */
    Problem problem(Operation operation) throws IOException {
      if (operation != Operation.COMPLEX || Generators.isGenerated(source)) {
        return new Problem(load());
      }
      return switch (MatrixFiles.loadAny(Path.of(source), EdgeListOptions.defaults(), 1, _ -> {})) {
        case MatrixFile file -> new Problem(file.matrix());
        case ComplexMatrixFile file -> new Problem(file.matrix());
      };
    }
  }

  @Option(names = "--real", paramLabel = "FOLDER", description = "A folder of Matrix Market files.")
  private @Nullable Path folder;

  @Option(names = "--every", paramLabel = "N", description = "Take every N-th real matrix.")
  private int every = 1;

  @Option(names = "--from", paramLabel = "K", description = "Start at the K-th, from 0.")
  private int from;

  @Option(
      names = "--meshes",
      paramLabel = "FOLDER",
      description = "A folder of .npz matrices from meshes.")
  private @Nullable Path meshes;

  @Option(
      names = "--engineering",
      paramLabel = "FOLDER",
      description = "A folder of real .npz matrices from engineering.")
  private @Nullable Path engineering;

  @Option(names = "--large", description = "Add the eight generated families, about 400 MB each.")
  private boolean large;

  @Option(names = "--scale", description = "Multiply the large matrices' nonzeros by this.")
  private double scale = 1;

  @Option(names = "--seed", description = "The seed of the large matrices.")
  private long seed = 1;

  @Parameters(paramLabel = "MATRIX", description = "More files or generators.")
  private List<String> others = List.of();

  /** Returns the members, of which a quick run takes a sample. */
  List<Member> members(boolean quick) throws IOException {
    List<Member> members = new ArrayList<>();
    if (folder != null) {
      List<Map<String, String>> rows = Manifest.read(folder);
      for (int i = from; i < rows.size(); i += quick ? 6 * every : every) {
        members.add(new Member("Real", Manifest.file(folder, rows.get(i)).toString()));
      }
    }
    members.addAll(inFolder("Meshes", meshes));
    members.addAll(inFolder("Engineering", engineering));
    if (large) {
      large(quick ? scale / 2 : scale)
          .forEach(name -> members.add(new Member("Large", name + ":" + seed)));
    }
    others.forEach(source -> members.add(new Member("Other", source)));
    return members;
  }

  /** Returns the .npz files of a folder, if there is one. */
  static List<Member> inFolder(String suite, @Nullable Path folder) throws IOException {
    if (folder == null) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(Path::toString)
          .filter(name -> name.endsWith(".npz"))
          .sorted()
          .map(name -> new Member(suite, name))
          .toList();
    }
  }

  static List<String> large(double scale) {
    double side = Math.cbrt(scale);
    return List.of(
        "gen:poisson3d:" + Math.round(165 * side),
        "gen:stencil27:" + Math.round(107 * side),
        "gen:mesh3:" + Math.round(63 * side),
        "gen:band:" + Math.round(1_650_000 * scale),
        "gen:random:" + Math.round(4_000_000 * scale),
        "gen:nascg:" + Math.round(150_000 * scale),
        "gen:rmat:" + Math.round(21 + Math.log(scale) / Math.log(2)),
        "gen:circuit:" + Math.round(5_000_000 * scale));
  }
}
