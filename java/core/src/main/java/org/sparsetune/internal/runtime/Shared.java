package org.sparsetune.internal.runtime;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Memory with several owners. Whoever makes or shares it owns it once and closes it once, and the
 * last close frees it.
 */
public abstract class Shared implements AutoCloseable {
  private final AtomicLong owners = new AtomicLong(1);

  /** Adds an owner, or returns false if the last one has closed. */
  protected final boolean tryAddOwner() {
    return owners.getAndUpdate(count -> count > 0 ? count + 1 : 0) > 0;
  }

  /** Adds an owner, on behalf of one that is still open. */
  protected final void addOwner() {
    if (!tryAddOwner()) {
      throw new IllegalStateException("the memory has been freed");
    }
  }

  protected abstract void free();

  @Override
  public final void close() {
    if (owners.decrementAndGet() == 0) {
      free();
    }
  }
}
