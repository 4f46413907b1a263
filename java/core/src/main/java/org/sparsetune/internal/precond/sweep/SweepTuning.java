package org.sparsetune.internal.precond.sweep;

/**
 * The tuned constants of sweeps. Each pair in brackets is the iterations of CG with IC(0) with half
 * and with twice the value, over those with the value itself. It is the geometric mean over three
 * meshes, a grid and a band. Multigrid's work changed by at most 1% in the mean when the sizes of
 * its blocks and chunks were halved and doubled.
 *
 * @param minBlockEntries a smaller block takes less time than a barrier.
 * @param minWavefrontWork the same for a wavefront's blocks, in rows and entries. With twice the
 *     value, a test triangle gets no threads.
 * @param minThinBlocks a smoother's blocks are one chunk each, or smaller to make this many. Three
 *     times as many blocks on tetrahedra tripled the colours, and so gave no more blocks of each.
 * @param maxBlocks the most thick blocks of a matrix, or blocks of a wavefront.
 * @param thickness each cut costs a sweep some of its effect, so a block is this many bandwidths
 *     thick (1.02, 0.99).
 * @param narrowBand incomplete factors of a band this narrow are almost exact, and cuts would spoil
 *     that (1.02, 1.00 on the band).
 * @param chunkEntries a chunk's entries stay in L2 while they are encoded.
 * @param spareWidth no slice is wider than twice its rows' mean length and this much, which bounds
 *     its padding.
 */
record SweepTuning(
    int minBlockEntries,
    int minWavefrontWork,
    int minThinBlocks,
    int maxBlocks,
    int thickness,
    int narrowBand,
    int chunkEntries,
    int spareWidth) {
  static final SweepTuning TUNING =
      new SweepTuning(
          /* minBlockEntries= */ 1 << 13,
          /* minWavefrontWork= */ 1 << 13,
          /* minThinBlocks= */ 128,
          /* maxBlocks= */ 64,
          /* thickness= */ 4,
          /* narrowBand= */ 32,
          /* chunkEntries= */ 1 << 15,
          /* spareWidth= */ 4);

  /** Returns about the most heap that a thread takes to encode chunks: a few copies of one. */
  long scratchBytes() {
    return 128L * chunkEntries;
  }
}
