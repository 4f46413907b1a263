package org.sparsetune.spark.internal.tuned;

import org.sparsetune.spark.internal.cluster.HeldBlocks;
import org.sparsetune.spark.internal.cluster.Tuning;

/** The driver's handle on the blocks of a matrix, and how they were tuned. */
public record TunedMatrix(HeldBlocks<TunedBlock> blocks, int rows, Tuning tuning) {}
