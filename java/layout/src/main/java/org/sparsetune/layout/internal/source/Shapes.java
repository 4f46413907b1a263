package org.sparsetune.layout.internal.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.sparsetune.layout.LoopException;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Kernel;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Range;
import org.sparsetune.layout.internal.nest.Site;
import org.sparsetune.layout.internal.nest.Variable;

/**
 * Finds the extents that declarations leave open, and gives flattened arrays their rows back, so
 * that {@code A[i * n + j]} is analysed as {@code A[i][j]}.
 */
final class Shapes {
  private static final long MOST_ELEMENTS = 1L << 36;

  /** A shorter stride, as in A[2 * i + j], is taken as it stands. */
  private static final long SHORTEST_ROW = 8;

  private Shapes() {}

  /** Takes the line on which each variable is declared. */
  static Kernel of(Kernel kernel, Map<String, Integer> lines) {
    Map<String, List<Site>> sites =
        Site.distinct(Site.of(kernel.body(), Domain.TOP)).keySet().stream()
            .collect(groupingBy(Site::array));
    Map<String, Variable> variables = new LinkedHashMap<>();
    Map<Access, Access> reshaped = new HashMap<>();
    List<String> notes = new ArrayList<>(kernel.notes());
    for (Variable declared : kernel.variables().values()) {
      List<Site> uses = sites.getOrDefault(declared.name(), List.of());
      List<Long> extents = extents(declared, uses, requireNonNull(lines.get(declared.name())));
      if (!extents.equals(declared.extents()) && declared.isArgument()) {
        notes.add(
            "The accesses give "
                + declared.name()
                + " the extents "
                + extents
                + (extents.size() > 1 ? ", with its rows one after another." : "."));
      }
      List<Long> shape = new ArrayList<>(extents);
      List<Site> split = uses;
      while (!shape.isEmpty()) {
        List<Site> finer = splitLastDimension(split, shape);
        if (finer.isEmpty()) {
          break;
        }
        split = finer;
      }
      for (int k = 0; k < uses.size(); k++) {
        reshaped.put(uses.get(k).access(), split.get(k).access());
      }
      variables.put(
          declared.name(),
          new Variable(
              declared.name(),
              declared.type(),
              extents,
              List.copyOf(shape),
              declared.visibility()));
    }
    UnaryOperator<Access> reshape =
        access -> {
          // An access that never runs has no site, and any element will do for it.
          int rank = requireNonNull(variables.get(access.array())).shape().size();
          Access found = reshaped.get(access);
          return new Access(
              access.array(),
              found == null ? Collections.nCopies(rank, Affine.of(0)) : found.subscripts(),
              access.text());
        };
    return new Kernel(
        variables, kernel.parameters(), Node.map(kernel.body(), reshape, number -> number), notes);
  }

  private static List<Long> extents(Variable declared, List<Site> uses, int line) {
    List<Long> extents = new ArrayList<>(declared.extents());
    for (int d = 0; d < extents.size(); d++) {
      if (extents.get(d) == Variables.OPEN) {
        long highest = 0;
        for (Site site : uses) {
          highest =
              Math.max(highest, site.domain().range(site.access().subscripts().get(d)).high());
        }
        extents.set(d, highest + 1);
      }
    }
    if (extents.stream().mapToDouble(extent -> extent).reduce(1, (a, b) -> a * b) > MOST_ELEMENTS) {
      throw new LoopException(
          line,
          "%s has the extents %s; expected up to %s elements"
              .formatted(declared.name(), extents, MOST_ELEMENTS));
    }
    return List.copyOf(extents);
  }

  /** Returns the sites with one more subscript and extends the shape; or returns none. */
  private static List<Site> splitLastDimension(List<Site> sites, List<Long> shape) {
    List<Long> strides =
        sites.stream()
            .map(site -> site.access().subscripts().getLast().terms().values())
            .filter(factors -> factors.size() > 1)
            .flatMap(factors -> factors.stream().map(Math::abs))
            .filter(
                stride ->
                    stride >= SHORTEST_ROW && (shape.size() == 1 || shape.getLast() % stride == 0))
            .distinct()
            .sorted()
            .toList();
    for (long row : strides) {
      Map<Access, Access> split = new HashMap<>();
      boolean suits =
          sites.stream()
              .allMatch(
                  site ->
                      split(site, row)
                          .filter(
                              finer ->
                                  split.computeIfAbsent(site.access(), _ -> finer).equals(finer))
                          .isPresent());
      if (suits
          && split.values().stream()
              .anyMatch(access -> !access.subscripts().getLast().isConstant())) {
        shape.add(Math.ceilDiv(shape.removeLast(), row));
        shape.add(row);
        return sites.stream()
            .map(
                site ->
                    new Site(
                        site.line(),
                        requireNonNull(split.get(site.access())),
                        site.writes(),
                        site.domain()))
            .toList();
      }
    }
    return List.of();
  }

  private static Optional<Access> split(Site site, long row) {
    Affine flat = site.access().subscripts().getLast().fixed();
    Affine outer = Affine.of(0);
    for (Map.Entry<String, Long> term : flat.terms().entrySet()) {
      outer =
          term.getValue() % row == 0
              ? outer.plus(term.getValue() / row, Affine.of(term.getKey()))
              : outer;
    }
    Range inner = site.domain().range(flat.plus(-row, outer));
    outer = outer.plus(Math.floorDiv(inner.low(), row));
    if (inner.length() > 0 && Math.floorDiv(inner.low(), row) != Math.floorDiv(inner.high(), row)) {
      return Optional.empty();
    }
    List<Affine> subscripts = new ArrayList<>(site.access().subscripts());
    subscripts.removeLast();
    subscripts.addAll(List.of(outer, flat.plus(-row, outer)));
    return Optional.of(new Access(site.array(), List.copyOf(subscripts), site.access().text()));
  }
}
