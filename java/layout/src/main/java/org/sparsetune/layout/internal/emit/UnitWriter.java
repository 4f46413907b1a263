package org.sparsetune.layout.internal.emit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.CType;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Kernel;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Site;
import org.sparsetune.layout.internal.place.ArrayPlace;

/**
 * Writes one unit's worth of an innermost loop's iterations. Every offset within is a constant, so
 * the compiler can vectorise it. An operand that crosses into the bank's next unit is shuffled
 * together.
 */
final class UnitWriter {
  /** More cuts than this would make the code longer than it is worth. */
  private static final int MOST_PIECES = 64;

  /** The iterations that it writes at a time: the longest unit of any of its arrays. */
  final int unit;

  final boolean independent;

  private final Code code;
  private final Kernel kernel;
  private final Loop loop;
  private final int width;

  private final boolean mayShuffle;
  private final Set<String> written;
  private final Map<Access, Addresses.Run> runs;
  private final Map<Access, Integer> numbers = new HashMap<>();

  /**
   * Iterations [first, end) of the unit. In a shuffled piece, which is one vector long, some access
   * jumps.
   */
  private record Piece(int first, int end, boolean shuffled) {}

  private UnitWriter(
      Code code,
      Kernel kernel,
      Loop loop,
      int vectorBytes,
      boolean independent,
      Map<Access, Addresses.Run> runs) {
    this.code = code;
    this.kernel = kernel;
    this.loop = loop;
    this.independent = independent;
    this.runs = runs;
    runs.keySet().forEach(access -> numbers.put(access, numbers.size()));
    List<ArrayPlace> banked =
        runs.values().stream().filter(Addresses.Run::jumps).map(Addresses.Run::array).toList();
    unit = banked.stream().mapToInt(ArrayPlace::unit).max().orElseThrow();
    ArrayPlace widest = Collections.max(banked, Comparator.comparingInt(ArrayPlace::elementBytes));
    width = Math.min(vectorBytes / widest.elementBytes(), widest.unit());
    // A shuffle loads whatever the conditions say, so an access under one might leave its array.
    Domain whole = Domain.TOP.in(loop);
    List<Site> sites = Site.of(loop.body(), whole);
    written = sites.stream().filter(Site::writes).map(Site::array).collect(toSet());
    mayShuffle =
        independent
            && banked.stream().noneMatch(array -> array.variable.type() == CType.BOOL)
            && sites.stream().allMatch(site -> site.domain().equals(whole));
  }

  /**
   * Returns a writer if the loop is innermost, and walks banked arrays in the same way in every
   * unit. Given a start, it writes only the unit that begins there.
   */
  static Optional<UnitWriter> of(
      Code code,
      Addresses addresses,
      Loop loop,
      int vectorBytes,
      boolean independent,
      OptionalLong start) {
    if (!loop.isInnermost() || loop.canStopEarly()) {
      return Optional.empty();
    }
    Map<Access, Addresses.Run> runs = new LinkedHashMap<>();
    for (Access access : loop.accesses()) {
      if (addresses.placement().holds(access.array())) {
        Optional<Addresses.Run> run = addresses.run(access, loop.variable(), start);
        if (run.isEmpty()) {
          return Optional.empty();
        }
        runs.put(access, run.get());
      }
    }
    if (runs.values().stream().noneMatch(Addresses.Run::jumps)) {
      return Optional.empty();
    }
    return Optional.of(
            new UnitWriter(
                code, addresses.placement().kernel, loop, vectorBytes, independent, runs))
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

  /** Shuffles load before the piece's first statement runs, so it must not write what they load. */
  private boolean canShuffle(int first) {
    List<Access> jumping = jumping(first, first + width);
    return mayShuffle
        && !jumping.isEmpty()
        && jumping.stream().noneMatch(access -> written.contains(access.array()));
  }

  private List<Access> jumping(int first, int end) {
    return runs.keySet().stream().filter(access -> jumpsWithin(run(access), first, end)).toList();
  }

  private Addresses.Run run(Access access) {
    return requireNonNull(runs.get(access));
  }

  void write() {
    write(0, unit);
  }

  /** Writes iterations [from, to) of the unit. */
  void write(int from, int to) {
    runs.forEach(
        (access, run) ->
            code.line(
                "%s *const at%s = %s + (%s);"
                    .formatted(
                        run.array().variable.type(),
                        numbers.get(access),
                        Names.inC(access.array()),
                        run.base())));
    for (Piece piece : pieces(from, to)) {
      if (piece.shuffled()) {
        code.block("", () -> writeShuffled(piece));
      } else {
        writeLanes(piece, List.of());
      }
    }
  }

  private void writeShuffled(Piece piece) {
    List<Access> shuffled = jumping(piece.first(), piece.end());
    for (Access read : shuffled) {
      code.line(
          "const %s in%s = %s;".formatted(lanes(read), numbers.get(read), shuffle(read, piece)));
    }
    writeLanes(piece, shuffled);
  }

  private String lanes(Access access) {
    return "LANES(" + run(access).array().variable.type() + ", " + width + ")";
  }

  /** Takes each lane from the aligned vector that holds it, merging in one vector at a time. */
  private String shuffle(Access read, Piece piece) {
    long[] offsets = LongStream.range(piece.first(), piece.end()).map(run(read)::at).toArray();
    long[] vectors = LongStream.of(offsets).map(offset -> offset & -width).distinct().toArray();
    LongFunction<String> load =
        vector -> "*(const %s *)(at%s + %s)".formatted(lanes(read), numbers.get(read), vector);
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

  private void writeLanes(Piece piece, List<Access> shuffled) {
    Affine lane = Affine.of("e$");
    Map<String, Affine> stepped =
        Map.of(loop.variable(), Affine.of(loop.variable()).plus(piece.first()).plus(1, lane));
    Function<Access, String> element =
        access -> {
          Addresses.Run run = runs.get(access);
          if (run == null) {
            return Code.local(access.with(stepped));
          }
          return shuffled.contains(access)
              ? "in" + numbers.get(access) + "[e]"
              : "at"
                  + numbers.get(access)
                  + "["
                  + Code.of(Affine.of(run.at(piece.first())).plus(run.stride(), lane))
                  + "]";
        };
    if (independent) {
      code.line("#pragma omp simd");
    }
    code.block(
        Code.header("e", "0", String.valueOf(piece.end() - piece.first()), 1),
        () ->
            code.plain(
                Node.map(loop.body(), access -> access, number -> number.with(stepped)),
                kernel,
                element));
  }
}
