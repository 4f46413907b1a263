package org.sparsetune.layout;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * For each group of parallel loops and the arrays that they share: maps onto one line of virtual
 * processors that keep every access within a constant distance of its iteration, or the accesses
 * that rule that out.
 */
public final class Localisation {
  /**
   * With sizes that are plain numbers any distance is constant, so one that spans much of the loop
   * is none.
   */
  private static final int LEAST_ALLOWED = 4;

  private static final int SHARE_OF_LOOP = 4;

  /**
   * A connected component of loops and arrays.
   *
   * @param distance q, the furthest that an access lies from its iteration; infinite if it is not
   *     localisable
   * @param maps each loop's and each array's, as text
   * @param conflicts accesses that no maps suit together, though they do without any one of them
   */
  public record Group(
      List<String> arrays,
      boolean localisable,
      double distance,
      List<String> maps,
      List<String> conflicts) {}

  /** The maps of a localisable group. Its loops have their parameters' values. */
  record Solved(Map<Loop, LineMap> loops, Map<String, LineMap> arrays) {}

  final Program program;
  final List<Solved> solved = new ArrayList<>();
  private final List<Group> groups = new ArrayList<>();
  private final List<String> shared;

  private Localisation(Program program) {
    this.program = program;
    List<Site> sites =
        program.symbolic.stream()
            .flatMap(node -> node.sites(List.of()))
            .filter(site -> site.sharedLoop().isPresent())
            .toList();
    Set<String> cut =
        sites.stream()
            .filter(site -> site.access().uses(site.sharedLoop().orElseThrow().variable()))
            .map(site -> site.access().array())
            .collect(Collectors.toSet());
    shared = program.arrays().keySet().stream().filter(array -> !cut.contains(array)).toList();
    List<Site> left =
        new ArrayList<>(
            sites.stream().filter(site -> cut.contains(site.access().array())).toList());
    while (!left.isEmpty()) {
      groups.add(analyse(takeComponent(left)));
    }
  }

  public static Localisation of(Program program) {
    return new Localisation(program);
  }

  private static List<Site> takeComponent(List<Site> left) {
    List<Site> component = new ArrayList<>(List.of(left.removeFirst()));
    for (int i = 0; i < component.size(); i++) {
      Site member = component.get(i);
      Predicate<Site> linked =
          site ->
              site.access().array().equals(member.access().array())
                  || site.sharedLoop().equals(member.sharedLoop());
      component.addAll(left.stream().filter(linked).toList());
      left.removeIf(linked);
    }
    component.sort(Comparator.comparingInt(Site::line));
    return component;
  }

  private Group analyse(List<Site> sites) {
    List<String> arrays =
        sites.stream().map(site -> site.access().array()).distinct().sorted().toList();
    // The deepest nest does most of the work, so it must stay parallel.
    Site anchor = Collections.max(sites, Comparator.comparingInt(site -> site.loops().size()));
    Farkas system = system(sites, anchor);
    if (!system.isFeasible()) {
      return new Group(
          arrays, false, Double.POSITIVE_INFINITY, List.of(), conflicts(sites, anchor));
    }
    system.refine();
    Solved maps = new Solved(new LinkedHashMap<>(), new LinkedHashMap<>());
    List<String> texts = new ArrayList<>();
    for (Loop loop :
        sites.stream().map(site -> site.sharedLoop().orElseThrow()).distinct().toList()) {
      LineMap map = system.map(loop, List.of(loop.variable()));
      maps.loops().put(loop.with(program.parameters), map);
      texts.add(
          "loop "
              + loop.variable()
              + " on line "
              + loop.line()
              + " -> "
              + map.text(List.of(loop.variable())));
    }
    for (String array : arrays) {
      List<String> dimensions =
          IntStream.range(0, requireNonNull(program.arrays().get(array)).size())
              .mapToObj(String::valueOf)
              .toList();
      LineMap map = system.map(array, dimensions);
      maps.arrays().put(array, map);
      List<String> indices = dimensions.stream().map(d -> "d" + d).toList();
      texts.add(
          array
              + "["
              + String.join("][", indices)
              + "] -> "
              + map.text(indices)
              + (map.dimension() < 0 ? " (no single dimension, so it keeps its layout)" : ""));
    }
    solved.add(maps);
    return new Group(arrays, true, system.distance().value(), List.copyOf(texts), List.of());
  }

  private Farkas system(List<Site> sites, Site anchor) {
    Loop loop = anchor.sharedLoop().orElseThrow();
    Affine trips = loop.end().plus(-1, loop.first());
    return new Farkas(
        sites,
        loop,
        program.parameters.keySet(),
        trips.isConstant() ? Math.max(LEAST_ALLOWED, trips.constant() / SHARE_OF_LOOP) : 1e9);
  }

  private List<String> conflicts(List<Site> sites, Site anchor) {
    List<Site> needed = new ArrayList<>(sites);
    for (int i = needed.size() - 1; i >= 0; i--) {
      Site left = needed.remove(i);
      if (system(needed, anchor).isFeasible()) {
        needed.add(i, left);
      }
    }
    return needed.stream().map(Site::toString).toList();
  }

  public List<Group> groups() {
    return List.copyOf(groups);
  }

  /**
   * Returns the arrays that no parallel loop indexes. All threads read them alike, so they keep
   * their layout.
   */
  public List<String> shared() {
    return shared;
  }

  /** Returns whether there is a group, and all are localisable. */
  public boolean localisable() {
    return !groups.isEmpty() && groups.stream().allMatch(Group::localisable);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("\n").setEmptyValue("no parallel loop indexes an array");
    for (Group group : groups) {
      text.add(
          String.join(", ", group.arrays())
              + (group.localisable()
                  ? ": localisable, q = " + Fraction.near(group.distance())
                  : ": not localisable; these accesses conflict"));
      Stream.concat(group.maps().stream(), group.conflicts().stream())
          .forEach(line -> text.add("  " + line));
    }
    if (!shared.isEmpty() && !groups.isEmpty()) {
      text.add(String.join(", ", shared) + ": indexed by no parallel loop, and left as declared");
    }
    return text.toString();
  }
}
