package org.sparsetune.internal.matrix;

import org.jspecify.annotations.Nullable;

/** Owns the storage of a public matrix, which moves off the heap when it is first borrowed. */
public final class CsrHandle implements AutoCloseable {
  // One of these is set until the handle is closed. They change under its lock.
  private volatile @Nullable Csr storage;
  private volatile @Nullable SmallCsr small;

  /** Takes over one share of the storage. */
  public CsrHandle(Csr storage) {
    this.storage = storage;
  }

  public CsrHandle(SmallCsr small) {
    this.small = small;
  }

  /** Returns a share of the storage, which outlasts the handle until the caller closes it. */
  public Csr borrow() {
    if (small != null) {
      moveOffHeap();
    }
    Csr open = storage;
    Csr shared = open == null ? null : open.tryShare();
    if (shared == null) {
      throw new IllegalStateException("the matrix is closed");
    }
    return shared;
  }

  private synchronized void moveOffHeap() {
    SmallCsr onHeap = small;
    if (onHeap != null) {
      storage = onHeap.toCsr();
      small = null;
    }
  }

  /** Returns the matrix if it is open and still on the heap. */
  public @Nullable SmallCsr small() {
    return small;
  }

  /** Gives up the handle's own share, if it still has one. */
  @Override
  public synchronized void close() {
    Csr open = storage;
    storage = null;
    small = null;
    if (open != null) {
      open.close();
    }
  }
}
