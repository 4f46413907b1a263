package org.sparsetune.internal.matrix;

import org.jspecify.annotations.Nullable;

/**
 * What this module may do with a handle. These are no methods of it, or programs would see them.
 */
public final class CsrHandles {
  private CsrHandles() {}

  /** Returns a share of the storage, which outlasts the handle until the caller closes it. */
  public static Csr borrow(CsrHandle handle) {
    if (handle.small != null) {
      moveOffHeap(handle);
    }
    Csr open = handle.storage;
    Csr shared = open == null ? null : open.tryShare();
    if (shared == null) {
      throw new IllegalStateException("the matrix is closed");
    }
    return shared;
  }

  private static void moveOffHeap(CsrHandle handle) {
    synchronized (handle.lock) {
      SmallCsr small = handle.small;
      if (small != null) {
        handle.storage = small.toCsr();
        handle.small = null;
      }
    }
  }

  /** Returns the matrix if it is open and still on the heap. */
  public static @Nullable SmallCsr small(CsrHandle handle) {
    return handle.small;
  }

  /** Gives up the handle's own share, if it still has one. */
  public static void release(CsrHandle handle) {
    synchronized (handle.lock) {
      Csr open = handle.storage;
      handle.storage = null;
      handle.small = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
