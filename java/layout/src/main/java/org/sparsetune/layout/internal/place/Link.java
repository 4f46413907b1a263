package org.sparsetune.layout.internal.place;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.sparsetune.layout.internal.nest.Range;

/** References that tie an array's dimension to a loop: each is {@code factor * i + rest}. */
record Link(
    ParallelLoop loop,
    String array,
    int dimension,
    long factor,
    Range rest,
    List<Reference> references) {
  /** Gathers one array's references into links. */
  static List<Link> of(List<Reference> references, int dimension) {
    List<Link> links = new ArrayList<>();
    for (Reference reference : references) {
      reference
          .strides()
          .get(dimension)
          .ifPresent(
              stride ->
                  add(
                      new Link(
                          reference.loop(),
                          reference.array(),
                          dimension,
                          stride.factor(),
                          stride.rest(),
                          List.of(reference)),
                      links));
    }
    return links;
  }

  private static void add(Link link, List<Link> links) {
    for (int k = 0; k < links.size(); k++) {
      Link other = links.get(k);
      Range both = other.rest.union(link.rest);
      if (other.loop.equals(link.loop)
          && other.factor == link.factor
          && link.loop.isNarrow(both, link.factor)) {
        List<Reference> all =
            Stream.concat(other.references.stream(), link.references.stream()).toList();
        links.set(k, new Link(link.loop, link.array, link.dimension, link.factor, both, all));
        return;
      }
    }
    links.add(link);
  }

  double weight() {
    return Reference.totalWeight(references);
  }

  double middle() {
    return (rest.low() + rest.high()) / 2.0;
  }

  /** Returns how far an element can lie from its iteration under two maps whose slopes agree. */
  double distance(LineMap ofLoop, LineMap ofArray) {
    return Math.max(
        Math.abs(ofArray.at(rest.low()) - ofLoop.offset()),
        Math.abs(ofArray.at(rest.high()) - ofLoop.offset()));
  }
}
