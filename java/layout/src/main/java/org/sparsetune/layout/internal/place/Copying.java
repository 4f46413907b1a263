package org.sparsetune.layout.internal.place;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Range;
import org.sparsetune.layout.internal.nest.Variable;

/** Chooses which read-only arrays to copy, so that references that no cut serves become local. */
final class Copying {
  /** An array that stays in a private cache is fetched once, and its copies save little. */
  private static final long SMALL_BYTES = 32 << 10;

  /** Threads must read this share of what is copied for them. */
  private static final double LEAST_USE = 0.25;

  final List<Copy> copies = new ArrayList<>();

  /** The copy that serves an access, by the variable of the parallel loop around it. */
  private final Map<String, Map<Access, Copy>> served = new HashMap<>();

  private final Alignment alignment;
  private final int banks;
  private final long allBytes;
  private long bytesLeft;

  Copying(Alignment alignment, Map<Object, Strip> strips, int banks, long mostBytesPerBank) {
    this.alignment = alignment;
    this.banks = banks;
    bytesLeft = mostBytesPerBank;
    allBytes =
        alignment.references.keySet().stream()
            .mapToLong(array -> alignment.kernel.variable(array).bytes())
            .sum();
    Set<String> written = alignment.kernel.written();
    alignment.references.forEach(
        (array, references) -> {
          Variable source = alignment.kernel.variable(array);
          if (banks > 1
              && !written.contains(array)
              && !source.shape().isEmpty()
              && !copyWhole(source, references)) {
            copyWindows(source, references, strips);
          }
        });
  }

  private boolean copyWhole(Variable source, List<Reference> references) {
    List<Reference> everywhere =
        references.stream()
            .filter(each -> each.strides().stream().allMatch(Optional::isEmpty))
            .toList();
    return Reference.totalWeight(everywhere) >= LEAST_USE * banks * source.elements()
        && (source.bytes() > SMALL_BYTES || banks * source.bytes() >= LEAST_USE * allBytes)
        && add(
            new Copy(nextName(source), source, 0, new Range(0, source.shape().getFirst() - 1), 0),
            references);
  }

  /** Stores the array again, cut in the way that some other references walk it. */
  private void copyWindows(Variable source, List<Reference> references, Map<Object, Strip> strips) {
    record Cut(int dimension, long step) {}
    Map<Cut, Range> windows = new LinkedHashMap<>();
    Map<Cut, List<Reference>> users = new HashMap<>();
    for (Reference reference : references) {
      OptionalInt dimension =
          IntStream.range(0, source.shape().size())
              .filter(d -> reference.strides().get(d).isPresent())
              .findFirst();
      if (dimension.isPresent() && !alignment.near.contains(reference)) {
        Reference.Stride stride = reference.strides().get(dimension.getAsInt()).orElseThrow();
        Strip strip = requireNonNull(strips.get(reference.loop()));
        Range block = strip.indices(0);
        long first = stride.factor() * block.low();
        long last = stride.factor() * block.high();
        Cut cut = new Cut(dimension.getAsInt(), stride.factor() * strip.sign() * strip.block());
        windows.merge(
            cut,
            new Range(
                Math.min(first, last) + stride.rest().low(),
                Math.max(first, last) + stride.rest().high()),
            Range::union);
        users.computeIfAbsent(cut, _ -> new ArrayList<>()).add(reference);
      }
    }
    windows.forEach(
        (cut, window) -> {
          Copy copy = new Copy(nextName(source), source, cut.dimension, window, cut.step);
          List<Reference> readers = requireNonNull(users.get(cut));
          if (Reference.totalWeight(readers) * source.type().bytes()
              >= LEAST_USE * banks * copy.bytesPerBank()) {
            add(copy, readers);
          }
        });
  }

  private String nextName(Variable source) {
    return source.name() + "$copy" + (copies.size() + 1);
  }

  private boolean add(Copy copy, List<Reference> readers) {
    if (copy.bytesPerBank() > bytesLeft) {
      return false;
    }
    bytesLeft -= copy.bytesPerBank();
    copies.add(copy);
    readers.forEach(
        each ->
            served
                .computeIfAbsent(each.loop().name(), _ -> new HashMap<>())
                .put(each.access(), copy));
    return true;
  }

  /** Returns the nodes with their parallel loops reading some of the copies. */
  List<Node> redirect(List<Node> nodes, Predicate<Copy> wanted) {
    List<Node> result = new ArrayList<>();
    for (Node node : nodes) {
      Map<Access, Copy> here = node instanceof Loop loop ? served.get(loop.variable()) : null;
      result.add(
          here == null
              ? node.mapBodies(body -> redirect(body, wanted))
              : node.map(
                  access ->
                      Optional.ofNullable(here.get(access))
                          .filter(wanted)
                          .map(
                              copy ->
                                  copy.at(
                                      Affine.of(copy.isWhole() ? Names.HOME : Names.BANK), access))
                          .orElse(access),
                  number -> number));
    }
    return result;
  }
}
