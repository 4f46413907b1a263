package org.sparsetune.internal.format.tile;

/** Which threads run a plan's tasks. The choice never changes a result. */
public enum Schedule {
  OPENMP_STATIC("OpenMP static"),
  OPENMP_DYNAMIC("OpenMP dynamic"),
  /** The library's own workers. */
  WORK_STEALING("work stealing");

  private final String label;

  Schedule(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
