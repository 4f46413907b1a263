package org.sparsetune.internal.matrix;

import org.jspecify.annotations.Nullable;

/** Owns the storage of a public matrix, until it is closed. */
public final class CsrHandle implements AutoCloseable {
  private volatile @Nullable Csr storage;

  /** Takes over one share of the storage. */
  public CsrHandle(Csr storage) {
    this.storage = storage;
  }

  /** Returns a share of the storage, which outlasts the handle until the caller closes it. */
  public Csr borrow() {
    Csr open = storage;
    Csr shared = open == null ? null : open.tryShare();
    if (shared == null) {
      throw new IllegalStateException("the matrix is closed");
    }
    return shared;
  }

  /** Gives up the handle's own share, if it still has one. */
  @Override
  public synchronized void close() {
    Csr open = storage;
    storage = null;
    if (open != null) {
      open.close();
    }
  }
}
