package org.sparsetune.internal.runtime;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An object for each member of a team to work in, made when that member first asks for it. */
public final class Scratch<S> {
  private final Supplier<S> factory;
  private final AtomicReferenceArray<@Nullable S> made;

  public Scratch(int threads, Supplier<S> factory) {
    this.factory = factory;
    made = new AtomicReferenceArray<>(Workers.members(threads));
  }

  public S of(int member) {
    S own = made.get(member);
    if (own == null) {
      own = factory.get();
      made.set(member, own);
    }
    return own;
  }
}
