package org.sparsetune.layout.internal.place;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.sparsetune.layout.Localisation;
import org.sparsetune.layout.internal.nest.Kernel;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Variable;

/**
 * Decides which dimension of each array follows the parallel loops. Where references disagree, the
 * ones that run most often win, and the others stay remote.
 */
public final class Alignment {
  /** Cutting an array makes its other references dearer to address, so this share must gain. */
  private static final double LEAST_SHARE_TO_CUT = 0.125;

  /** Conflicts that make up less of a group's accesses, such as a boundary's, do not count. */
  private static final double NEGLIGIBLE_SHARE = 0.05;

  final Kernel kernel;
  final Map<String, ParallelLoop> loops;
  final List<Line> lines = new ArrayList<>();

  /** Each array's references, the heaviest first. */
  final Map<String, List<Reference>> references = new LinkedHashMap<>();

  /** The references that the lines keep near their iterations. */
  final Set<Reference> near = Collections.newSetFromMap(new IdentityHashMap<>());

  private final Set<String> shared = new HashSet<>();

  public Alignment(Kernel kernel) {
    this.kernel = kernel;
    loops = ParallelLoop.of(kernel);
    List<Reference> all = Reference.of(kernel, loops);
    all.forEach(each -> references.computeIfAbsent(each.array(), _ -> new ArrayList<>()).add(each));
    List<Link> links = new ArrayList<>();
    references.forEach((array, uses) -> links.addAll(linksOf(array, uses)));
    links.sort(Comparator.comparingDouble(Link::weight).reversed());
    for (Reference reference : all) {
      if (!reference.isBroadcast()
          && !shared.contains(reference.array())
          && lineOf(reference.loop()).isEmpty()) {
        lines.add(new Line(reference.loop(), links, kernel.parameters()));
      }
    }
    lines.forEach(line -> line.links.forEach(link -> near.addAll(link.references())));
    lines.sort(
        Comparator.comparingInt(
            line ->
                line.loops.keySet().stream()
                    .mapToInt(loop -> loop.header().line())
                    .min()
                    .orElseThrow()));
  }

  private List<Link> linksOf(String array, List<Reference> uses) {
    double least = LEAST_SHARE_TO_CUT * Reference.totalWeight(uses);
    List<Reference> moving = uses.stream().filter(each -> !each.isBroadcast()).toList();
    if (moving.isEmpty() || Reference.totalWeight(moving) < least) {
      shared.add(array);
      return List.of();
    }
    List<Link> best = List.of();
    double most = -1;
    // An outer dimension is the better one to cut, so it wins a tie.
    for (int d = 0; d < kernel.variable(array).shape().size(); d++) {
      List<Link> links = Link.of(uses, d);
      double weight = links.stream().mapToDouble(Link::weight).sum();
      if (!links.isEmpty() && weight >= least && weight > most * (1 + 1e-9)) {
        best = links;
        most = weight;
      }
    }
    return best;
  }

  private Optional<Line> lineOf(ParallelLoop loop) {
    return lines.stream().filter(line -> line.loops.containsKey(loop)).findFirst();
  }

  /** Returns the arrays and scalars that parallel loops use alike in all threads, or not at all. */
  public List<String> shared() {
    return kernel.inMemory().stream()
        .filter(
            each ->
                each.isArgument()
                    && (shared.contains(each.name()) || !references.containsKey(each.name())))
        .map(Variable::name)
        .toList();
  }

  public List<Localisation.Group> groups() {
    Map<Line, List<Reference>> moving = new HashMap<>();
    references.forEach(
        (array, uses) -> {
          Optional<Line> own =
              lines.stream().filter(line -> line.arrays.containsKey(array)).findFirst();
          for (Reference use : uses) {
            if (!use.isBroadcast() && !shared.contains(array)) {
              moving
                  .computeIfAbsent(
                      own.or(() -> lineOf(use.loop())).orElseThrow(), _ -> new ArrayList<>())
                  .add(use);
            }
          }
        });
    return lines.stream()
        .filter(moving::containsKey)
        .map(line -> describe(line, requireNonNull(moving.get(line))))
        .toList();
  }

  private Localisation.Group describe(Line line, List<Reference> moving) {
    List<Reference> far = moving.stream().filter(each -> !near.contains(each)).toList();
    boolean localisable =
        line.bounded
            && Reference.totalWeight(far) <= NEGLIGIBLE_SHARE * Reference.totalWeight(moving);
    Set<String> conflicts = new LinkedHashSet<>();
    for (Reference loser : far) {
      requireNonNull(references.get(loser.array())).stream()
          .filter(near::contains)
          .limit(1)
          .forEach(winner -> conflicts.add(winner.toString()));
      conflicts.add(loser.toString());
    }
    if (!line.bounded) {
      line.links.stream()
          .filter(Farkas::dependsOnParameters)
          .forEach(link -> link.references().forEach(each -> conflicts.add(each.toString())));
    }
    List<String> maps = new ArrayList<>();
    loops.values().stream()
        .filter(line.loops::containsKey)
        .forEach(
            loop ->
                maps.add(
                    loop.header()
                        + " -> "
                        + requireNonNull(line.loops.get(loop))
                            .text(Names.asWritten(loop.name()), kernel.parameters())));
    line.arrays.forEach(
        (array, map) ->
            maps.add(
                array
                    + IntStream.range(0, kernel.variable(array).shape().size())
                        .mapToObj(d -> "[d" + d + "]")
                        .collect(joining())
                    + " -> "
                    + map.text("d" + line.dimension(array), kernel.parameters())));
    return new Localisation.Group(
        moving.stream().map(Reference::array).distinct().sorted().toList(),
        localisable,
        localisable ? line.distance() : Double.POSITIVE_INFINITY,
        List.copyOf(maps),
        List.copyOf(conflicts));
  }

  /** Returns why an array is on no line. */
  String whyPlain(String array) {
    if (!references.containsKey(array)) {
      return "no parallel loop uses it";
    }
    return shared.contains(array)
        ? "all threads read the same elements of it"
        : "no one subscript stays near the parallel loop's iteration, as in "
            + references.get(array).getFirst();
  }
}
