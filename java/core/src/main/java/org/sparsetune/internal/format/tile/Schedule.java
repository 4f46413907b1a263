package org.sparsetune.internal.format.tile;

/** Which threads run a plan's tasks. The choice never changes a result. */
public enum Schedule {
  OPENMP_STATIC("OpenMP static", 1),
  OPENMP_DYNAMIC("OpenMP dynamic", 2),
  OPENMP_GUIDED("OpenMP guided", 3),
  OPENMP_AUTO("OpenMP auto", 4),
  /** The library's own workers. */
  WORK_STEALING("work stealing", 0);

  private final String label;

  private final int openMpKind;

  Schedule(String label, int openMpKind) {
    this.label = label;
    this.openMpKind = openMpKind;
  }

  /** Returns its value of {@code omp_sched_t}, which the OpenMP specification fixes. */
  public int openMpKind() {
    return openMpKind;
  }

  public String label() {
    return label;
  }
}
