package org.sparsetune.internal.matrix;

import org.jspecify.annotations.Nullable;

/** The owner of a matrix's storage. The public matrix is one, so {@link CsrHandles} can open it. */
public abstract class CsrHandle {
  final Object lock = new Object();

  // One of these is set until the handle is closed. They change under the lock.
  volatile @Nullable Csr storage;
  volatile @Nullable SmallCsr small;

  /** Takes over one share of the storage. */
  protected CsrHandle(Csr storage) {
    this.storage = storage;
  }

  /** Makes the storage when it is first borrowed. */
  protected CsrHandle(SmallCsr small) {
    this.small = small;
  }
}
