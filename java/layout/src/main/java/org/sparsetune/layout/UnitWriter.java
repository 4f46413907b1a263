package org.sparsetune.layout;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Writes one unit's worth of an innermost loop's iterations. Every offset within is a constant, so
 * the compiler can vectorise it. An operand that crosses into the bank's next unit is shuffled
 * together.
 */
final class UnitWriter {
  /** More cuts than this would make the code longer than it is worth. */
  private static final int MOST_PIECES = 64;

  private final Code code;
  private final Loop loop;
  private final int width;
  private final int unit;
  private final boolean independent;
  private final Map<Access, Addresses.Run> runs;
  private final List<Access> accesses;
  private final List<Statement> statements;

  /**
   * Iterations [first, end) of the unit. In a shuffled piece, which is one vector long, some access
   * jumps.
   */
  private record Piece(int first, int end, boolean shuffled) {}

  private UnitWriter(
      Code code,
      Loop loop,
      int width,
      int unit,
      boolean independent,
      Map<Access, Addresses.Run> runs) {
    this.code = code;
    this.loop = loop;
    this.width = width;
    this.unit = unit;
    this.independent = independent;
    this.runs = runs;
    accesses = List.copyOf(runs.keySet());
    statements = loop.body().stream().map(Statement.class::cast).toList();
  }

  /**
   * Returns a writer if the loop is innermost, and walks banked arrays in the same way in every
   * unit.
   */
  static Optional<UnitWriter> of(
      Code code, Addresses addresses, Loop loop, int width, boolean independent) {
    Map<Access, Addresses.Run> runs = new LinkedHashMap<>();
    for (Site site : loop.sites(List.of()).toList()) {
      Optional<Addresses.Run> run = addresses.run(site.access(), loop.variable());
      if (run.isEmpty() || site.loops().size() > 1) {
        return Optional.empty();
      }
      runs.put(site.access(), run.get());
    }
    if (loop.inner().findAny().isPresent()
        || runs.values().stream().allMatch(run -> run.banks() == null)) {
      return Optional.empty();
    }
    return Optional.of(
            new UnitWriter(code, loop, width, addresses.layout().banks.unit(), independent, runs))
        .filter(writer -> writer.pieces(0, writer.unit).size() <= MOST_PIECES);
  }

  private boolean jumpsBefore(Addresses.Run run, int iteration) {
    return run.at(iteration) - run.at(iteration - 1) != run.stride();
  }

  private boolean jumpsWithin(Addresses.Run run, int first, int end) {
    return IntStream.range(first + 1, end).anyMatch(iteration -> jumpsBefore(run, iteration));
  }

  private List<Piece> pieces(int from, int to) {
    List<Piece> pieces = new ArrayList<>();
    IntPredicate shuffles = first -> first % width == 0 && first + width <= to && canShuffle(first);
    for (int first = from; first < to; first = pieces.getLast().end()) {
      int end = first + 1;
      while (end < to && !shuffles.test(end) && !anyJumpsBefore(end)) {
        end++;
      }
      pieces.add(
          shuffles.test(first)
              ? new Piece(first, first + width, true)
              : new Piece(first, end, false));
    }
    return pieces;
  }

  private boolean anyJumpsBefore(int iteration) {
    return runs.values().stream().anyMatch(run -> jumpsBefore(run, iteration));
  }

  private boolean canShuffle(int first) {
    return independent
        && runs.values().stream().anyMatch(run -> jumpsWithin(run, first, first + width))
        && statements.stream()
            .noneMatch(statement -> jumpsWithin(run(statement.target()), first, first + width));
  }

  private Addresses.Run run(Access access) {
    return requireNonNull(runs.get(access));
  }

  void write() {
    write(0, unit);
  }

  /** Writes iterations [from, to) of the unit. */
  void write(int from, int to) {
    for (Access access : accesses) {
      code.line(
          "double *const at"
              + accesses.indexOf(access)
              + " = "
              + access.array()
              + "_ + ("
              + run(access).base()
              + ");");
    }
    for (Piece piece : pieces(from, to)) {
      if (piece.shuffled()) {
        statements.forEach(statement -> code.block("", () -> writeShuffled(statement, piece)));
      } else {
        writeLanes(statements, piece, Set.of());
      }
    }
  }

  private void writeShuffled(Statement statement, Piece piece) {
    Set<Access> shuffled = new LinkedHashSet<>(statement.reads());
    shuffled.removeIf(read -> !jumpsWithin(run(read), piece.first(), piece.end()));
    for (Access read : shuffled) {
      code.line("const lanes in" + accesses.indexOf(read) + " = " + shuffle(read, piece) + ";");
    }
    writeLanes(List.of(statement), piece, shuffled);
  }

  /** Takes each lane from the aligned vector that holds it, merging in one vector at a time. */
  private String shuffle(Access read, Piece piece) {
    long[] offsets = LongStream.range(piece.first(), piece.end()).map(run(read)::at).toArray();
    long[] vectors = LongStream.of(offsets).map(offset -> offset & -width).distinct().toArray();
    LongFunction<String> load =
        vector -> "*(const lanes *)(at" + accesses.indexOf(read) + " + " + vector + ")";
    String merged = load.apply(vectors[0]);
    for (int v = 1; v < vectors.length; v++) {
      StringJoiner call =
          new StringJoiner(", ", "__builtin_shufflevector(", ")")
              .add(merged)
              .add(load.apply(vectors[v]));
      for (int lane = 0; lane < width; lane++) {
        long within = offsets[lane] & (width - 1);
        call.add(
            String.valueOf(
                offsets[lane] - within == vectors[v] ? width + within : v == 1 ? within : lane));
      }
      merged = call.toString();
    }
    return merged;
  }

  private void writeLanes(List<Statement> some, Piece piece, Set<Access> shuffled) {
    Function<Access, String> element =
        access ->
            "at"
                + accesses.indexOf(access)
                + "["
                + Code.of(
                    Affine.of(run(access).at(piece.first()))
                        .plus(run(access).stride(), Affine.of("e$")))
                + "]";
    Function<Access, String> read =
        access ->
            shuffled.contains(access)
                ? "in" + accesses.indexOf(access) + "[e]"
                : element.apply(access);
    Map<String, Affine> stepped =
        Map.of(
            loop.variable(),
            Affine.of(loop.variable()).plus(piece.first()).plus(1, Affine.of("e$")));
    if (independent) {
      code.line("#pragma omp simd");
    }
    code.block(
        Code.header("e", "0", String.valueOf(piece.end() - piece.first()), 1),
        () ->
            some.forEach(
                statement ->
                    code.line(
                        element.apply(statement.target())
                            + " = "
                            + statement.value(read, number -> Code.of(number.with(stepped)))
                            + ";")));
  }
}
