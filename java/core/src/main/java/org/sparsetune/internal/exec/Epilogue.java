package org.sparsetune.internal.exec;

/** What is done with the sums s = A x, while each task's part of them is in the cache. */
public enum Epilogue {
  /** y = alpha s + beta y. */
  SCALE_AND_ADD(0),
  /** y = s, and the result is the dot product of x and y. */
  DOT(Epilogue.DOT_FLAG),
  /** y = alpha s + beta b. */
  RESIDUAL(Epilogue.B_FLAG),
  /** y = x + d (alpha s + beta b), entry by entry. */
  RELAX(Epilogue.B_FLAG | Epilogue.RELAX_FLAG);

  // The flags of st_epilogue.
  static final int B_FLAG = 1;
  static final int RELAX_FLAG = 2;
  static final int DOT_FLAG = 4;
  static final int DOUBLES_FLAG = 8;

  final int flags;

  Epilogue(int flags) {
    this.flags = flags;
  }

  boolean readsB() {
    return (flags & B_FLAG) != 0;
  }
}
