package org.sparsetune.internal.runtime;

import static java.util.Objects.requireNonNull;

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
    return requireNonNull(made.updateAndGet(member, own -> own == null ? factory.get() : own));
  }
}
