package org.sparsetune.internal.precond.sweep;

/**
 * The tuned constants of sweeps.
 *
 * @param minBlockEntries a smaller block takes less time than a barrier.
 * @param minWavefrontWork the same for a wavefront's blocks, in rows and entries.
 * @param maxBlocks the most blocks of a matrix or a wavefront. Their colours must fit the bits of a
 *     long.
 * @param thickness each cut costs a sweep some of its effect, so a block is this many bandwidths
 *     thick.
 * @param narrowBand incomplete factors of a band this narrow are almost exact, and cuts would spoil
 *     that.
 * @param chunkEntries a chunk's entries stay in L2 while they are encoded.
 * @param spareWidth no slice is wider than twice its rows' mean length and this much.
 */
record SweepTuning(
    int minBlockEntries,
    int minWavefrontWork,
    int maxBlocks,
    int thickness,
    int narrowBand,
    int chunkEntries,
    int spareWidth) {
  static final SweepTuning TUNING =
      new SweepTuning(
          /* minBlockEntries= */ 1 << 14,
          /* minWavefrontWork= */ 1 << 13,
          /* maxBlocks= */ 64,
          /* thickness= */ 4,
          /* narrowBand= */ 32,
          /* chunkEntries= */ 1 << 15,
          /* spareWidth= */ 4);
}
