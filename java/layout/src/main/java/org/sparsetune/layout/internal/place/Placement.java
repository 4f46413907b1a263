package org.sparsetune.layout.internal.place;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sparsetune.layout.Banks;
import org.sparsetune.layout.internal.nest.Kernel;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.nest.Variable;

/**
 * Places a program's variables in one stretch of memory, and its parallel iterations on threads.
 */
public final class Placement {
  /**
   * Large arrays a power of two apart meet in the same ways of the L1 cache. This gap after each
   * made stencils up to 30% faster on Zen 3.
   */
  private static final long GAP_BYTES = 14 << 10;

  private static final long LARGE_BYTES = 128 << 10;

  public final Kernel kernel;
  public final Banks banks;

  /** The program as threads run it that each own a bank. */
  public final List<Node> body;

  /** The same for threads that work in all banks, and so have no use for whole copies. */
  public final List<Node> bodyWithoutOwners;

  public final List<Copy> copies;

  private final Map<String, ArrayPlace> arrays = new LinkedHashMap<>();

  /** Empty if each run of a loop is shared evenly. */
  private final Map<String, Strip> loops = new HashMap<>();

  private long bytes;

  /** Makes the layout of a C compiler. */
  public Placement(Kernel kernel, Banks banks) {
    this.kernel = kernel;
    this.banks = banks;
    body = kernel.body();
    bodyWithoutOwners = body;
    copies = List.of();
    kernel.inMemory().forEach(variable -> add(ArrayPlace.plain(variable, banks, bytes)));
  }

  public Placement(Alignment alignment, Banks banks, long mostCopiedBytesPerBank) {
    this.banks = banks;
    kernel = alignment.kernel;
    Map<Object, Strip> strips = new HashMap<>();
    Map<String, Integer> dimensions = new HashMap<>();
    for (Line line : alignment.lines) {
      strips.putAll(line.cut(kernel, banks.count()));
      line.arrays.keySet().forEach(array -> dimensions.put(array, line.dimension(array)));
    }
    alignment.loops.forEach(
        (name, loop) ->
            loops.put(
                name, strips.computeIfAbsent(loop, _ -> Strip.even(loop.range(), banks.count()))));
    Copying copying = new Copying(alignment, strips, banks.count(), mostCopiedBytesPerBank);
    copies = List.copyOf(copying.copies);
    body = copying.redirect(kernel.body(), _ -> true);
    bodyWithoutOwners = copying.redirect(kernel.body(), copy -> !copy.isWhole());
    for (Variable variable : kernel.inMemory()) {
      Integer dimension = dimensions.get(variable.name());
      add(
          dimension == null || copiesOf(variable.name()).stream().anyMatch(Copy::isWhole)
              ? ArrayPlace.plain(variable, banks, bytes)
              : new ArrayPlace(
                  variable, banks, bytes, dimension, requireNonNull(strips.get(variable.name()))));
    }
    copies.forEach(
        copy ->
            add(new ArrayPlace(copy.variable(banks.count()), banks, bytes, 0, new Strip(1, 0, 1))));
  }

  private void add(ArrayPlace array) {
    arrays.put(array.name(), array);
    bytes += array.bytes();
    if (array.isBanked() && array.bytes() >= LARGE_BYTES) {
      long round = banks.round() * Double.BYTES;
      bytes += round < LARGE_BYTES ? Math.ceilDiv(GAP_BYTES, round) * round : 0;
    }
  }

  public long bytes() {
    return bytes;
  }

  public Collection<ArrayPlace> arrays() {
    return arrays.values();
  }

  /** Returns false for a variable on a thread's stack. */
  public boolean holds(String name) {
    return arrays.containsKey(name);
  }

  public ArrayPlace array(String name) {
    return requireNonNull(arrays.get(name));
  }

  public List<Copy> copiesOf(String name) {
    return copies.stream().filter(copy -> copy.source().name().equals(name)).toList();
  }

  /** Returns how a parallel loop is shared, unless that depends on its bounds in each run. */
  public Optional<Strip> strip(Loop loop) {
    return Optional.ofNullable(loops.get(loop.variable()));
  }

  /** Says in a sentence for each array what became of it. */
  public List<String> explain(Alignment alignment) {
    List<String> sentences = new ArrayList<>();
    for (Variable variable : kernel.inMemory()) {
      ArrayPlace array = array(variable.name());
      List<Copy> own = copiesOf(variable.name());
      String what =
          array.isBanked()
              ? "is cut along d%s into blocks of %s".formatted(array.dimension, array.strip.block())
              : "keeps its layout, since " + alignment.whyPlain(variable.name());
      if (own.stream().anyMatch(Copy::isWhole)) {
        what = "is only read, and each bank gets a copy of its " + variable.bytes() + " bytes";
      } else if (!own.isEmpty()) {
        what +=
            "; it is only read, and is stored again cut along "
                + own.stream().map(copy -> "d" + copy.dimension()).collect(joining(" and "));
      }
      if (!variable.shape().isEmpty()) {
        String shape =
            variable.shape().equals(variable.extents())
                ? ""
                : ", taken as " + variable.shape() + ",";
        sentences.add(Names.asWritten(variable.name()) + shape + " " + what + ".");
      }
    }
    return sentences;
  }
}
