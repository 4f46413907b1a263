package org.sparsetune.layout.internal.place;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Range;
import org.sparsetune.layout.internal.nest.Variable;

/**
 * A second instance of an array that the program only reads. Its first subscript is a bank. Bank b
 * holds the indices {@code window + b * step} of one dimension, and all of the others; so with a
 * step of 0 it holds the whole array.
 */
public record Copy(String name, Variable source, int dimension, Range window, long step) {
  public boolean isWhole() {
    return step == 0;
  }

  long bytesPerBank() {
    return source.bytes() / source.shape().get(dimension) * window.length();
  }

  Variable variable(int banks) {
    List<Long> shape = new ArrayList<>(source.shape());
    shape.set(dimension, window.length());
    shape.addFirst((long) banks);
    return new Variable(
        name, source.type(), List.copyOf(shape), List.copyOf(shape), Variable.Visibility.HIDDEN);
  }

  /** Returns where a bank has an element of the source, if its window holds that. */
  Access at(Affine bank, Access element) {
    List<Affine> subscripts = new ArrayList<>(element.subscripts());
    subscripts.set(dimension, subscripts.get(dimension).plus(-window.low()).plus(-step, bank));
    subscripts.addFirst(bank);
    return new Access(name, List.copyOf(subscripts), element.text());
  }

  /** Returns the element of the source that belongs in a place of the copy. */
  public Access sourceOf(Access place) {
    List<Affine> subscripts = new ArrayList<>(place.subscripts());
    Affine bank = subscripts.removeFirst();
    subscripts.set(dimension, subscripts.get(dimension).plus(window.low()).plus(step, bank));
    return new Access(source.name(), List.copyOf(subscripts), place.text());
  }

  /** Returns each place that holds an element of the source, as an index into the copy. */
  public Stream<long[]> places(long[] index, int banks) {
    return IntStream.range(0, banks)
        .mapToObj(
            bank -> {
              long[] place = LongStream.concat(LongStream.of(bank), LongStream.of(index)).toArray();
              place[dimension + 1] -= window.low() + step * bank;
              return place;
            })
        .filter(place -> place[dimension + 1] >= 0 && place[dimension + 1] < window.length());
  }
}
