package org.sparsetune.internal.order;

/**
 * Nested dissection's tuned constants. Each pair in brackets is the factors' arithmetic with half
 * and with twice the value, over that with the value itself. It is the geometric mean over six
 * meshes and frames of 8,000 to 110,000 rows, and chance alone moves it by about 0.01. No change
 * saved more than 5% of the ordering's time on an AMD Zen 4.
 *
 * @param maxDomain a larger part is always cut, so that minimum degree works in the cache and on
 *     all threads (0.99, 1.01; either takes 15% longer).
 * @param minDomain a smaller part is never cut (1.00, 1.00; half takes 12% longer).
 * @param worthACut the arithmetic for each edge from which a part in between is cut (1.00, 1.00).
 * @param worthATrial the same, for each further bisection of the patches (1.00, 1.00).
 * @param worthATrialOnNodes the same in a graph with hubs, whose best cuts the patches hide. It
 *     does not act on meshes.
 * @param maxTrials this acts only on larger solids.
 * @param minPatches patches are kept so small that there are about this many, for the cuts far down
 *     (1.00, 1.01).
 * @param minPatchSize the least limit on a patch's seed and neighbours (0.99, 1.01).
 * @param minSharedSize each bisection pairs a smaller graph anew, which makes its trials differ
 *     (1.02, 1.00).
 * @param coarsestSize a side is grown once so few patches are left (1.00, 1.00).
 * @param seeds so many sides are grown (twice: 1.02).
 * @param patience a pass ends after so many moves that found no better cut (1.00, 1.00). It bounds
 *     the time on graphs whose cuts touch most patches.
 * @param moreEffort from this ratio of a front's arithmetic to the edges of its nodes, and again
 *     from ten and from a hundred times it, a separator gets two more rounds (0.99, 1.00).
 * @param minSaving a round that saves less than this share is the last (1.00, 1.01).
 * @param pieceSize the nodes in a piece of a large separator (1.00, 1.00; with no pieces, 0.99).
 */
record DissectionTuning(
    int maxDomain,
    int minDomain,
    double worthACut,
    double worthATrial,
    double worthATrialOnNodes,
    int maxTrials,
    int minPatches,
    int minPatchSize,
    int minSharedSize,
    int coarsestSize,
    int seeds,
    int patience,
    double moreEffort,
    double minSaving,
    int pieceSize) {
  static final DissectionTuning TUNING =
      new DissectionTuning(
          /* maxDomain= */ 2500,
          /* minDomain= */ 200,
          /* worthACut= */ 50,
          /* worthATrial= */ 20_000,
          /* worthATrialOnNodes= */ 2000,
          /* maxTrials= */ 4,
          /* minPatches= */ 2000,
          /* minPatchSize= */ 12,
          /* minSharedSize= */ 1000,
          /* coarsestSize= */ 48,
          /* seeds= */ 2,
          /* patience= */ 60,
          /* moreEffort= */ 7e3,
          /* minSaving= */ 0.01,
          /* pieceSize= */ 300);
}
