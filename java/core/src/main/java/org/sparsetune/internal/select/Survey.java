package org.sparsetune.internal.select;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Features;
import org.sparsetune.Options;
import org.sparsetune.internal.backend.Engine;
import org.sparsetune.internal.encode.Target;
import org.sparsetune.internal.hardware.Caches;
import org.sparsetune.internal.matrix.CsrStorage;

/** A matrix's inputs to the selector, from a sample. Each is worked out only if it is asked for. */
public final class Survey implements ToDoubleFunction<Input> {
  /** In plain CSR, a row costs about as much as this many entries. */
  private static final int ROW_WORK = 4;

  private final CsrStorage matrix;
  private final Sample sample;
  private final Structure structure;
  private final Target target;
  private final Map<Input, Double> known = new EnumMap<>(Input.class);
  private @Nullable Features features;
  private Structure.@Nullable Diagonals diagonals;

  public Survey(CsrStorage matrix, Options options, Engine engine) {
    this.matrix = matrix;
    sample = new Sample(matrix);
    structure = new Structure(sample);
    target = Targets.of(matrix, options, engine, structure.hasFewValues());
  }

  public Target target() {
    return target;
  }

  CsrStorage matrix() {
    return matrix;
  }

  Structure.Diagonals diagonals() {
    if (diagonals == null) {
      diagonals = structure.fullDiagonals();
    }
    return diagonals;
  }

  private Features features() {
    if (features == null) {
      features = FeatureScan.estimate(sample);
    }
    return features;
  }

  @Override
  public double applyAsDouble(Input input) {
    Double value = known.get(input);
    if (value == null) {
      value = compute(input);
      known.put(input, value);
    }
    return value;
  }

  private double compute(Input input) {
    Caches caches = target.caches();
    double l1Entries = (double) caches.l1Bytes() / Double.BYTES;
    double rowMean = (double) matrix.nonzeros() / Math.max(1, matrix.rows());
    return switch (input) {
      case SIZE_OVER_LAST_LEVEL -> (double) Targets.workingSet(matrix) / caches.usableBytes();
      case SIZE_OVER_L2 ->
          (double) Targets.workingSet(matrix) / caches.l2Bytes() / target.threads();
      case X_OVER_LAST_LEVEL -> (double) matrix.cols() * Double.BYTES / caches.usableBytes();
      case X_OVER_L2 -> (double) matrix.cols() * Double.BYTES / caches.l2Bytes();
      case DENSITY -> rowMean / Math.max(1, matrix.cols());
      case ROW_MIN -> features().rowLengthMin();
      case ROW_MAX_OVER_MEAN -> features().rowLengthMax() / Math.max(1, rowMean);
      case ROW_MEAN -> rowMean;
      case ROW_VARIATION ->
          features().rowLengthDeviation() / Math.max(1, features().rowLengthMean());
      case BANDWIDTH_MIN_OVER_L1 -> features().bandwidthMin() / l1Entries;
      case BANDWIDTH_MAX_OVER_L1 -> features().bandwidthMax() / l1Entries;
      case BANDWIDTH_MEAN_OVER_L1 -> features().bandwidthMean() / l1Entries;
      case BANDWIDTH_DEVIATION_OVER_L1 -> features().bandwidthDeviation() / l1Entries;
      case DISPERSION_MEAN -> features().dispersionMean();
      case DISPERSION_DEVIATION -> features().dispersionDeviation();
      case CLUSTERING -> features().clustering();
      case MISSES_PER_ENTRY -> features().missRatio() / Math.max(1, features().rowLengthMean());
      case SHARE_SKEW -> shareSkew();
      case L1_SCATTER -> scatter(caches.l1Bytes());
      case FAR_SCATTER -> scatter(caches.usableBytes() / 32);
      case FEW_VALUES -> target.fewValues() ? 1 : 0;
      case SYMMETRIC -> structure.looksSymmetric() ? 1 : 0;
      case BLOCKS_2 -> structure.blockShare(2);
      case BLOCKS_3 -> structure.blockShare(3);
      case BLOCKS_4 -> structure.blockShare(4);
      case FULL_DIAGONALS -> diagonals().share();
    };
  }

  private double scatter(long reachBytes) {
    long reach = reachBytes / Double.BYTES;
    return matrix.cols() > reach ? structure.scatter(reach) : 0;
  }

  private double shareSkew() {
    int threads = target.threads();
    long most = 0;
    for (int t = 1, from = 0, to; t <= threads; t++, from = to) {
      long goal = t == threads ? Long.MAX_VALUE : matrix.nonzeros() / threads * t;
      to = CsrStorage.firstRowReaching(goal, from, matrix.rows(), matrix::rowStart);
      most =
          Math.max(
              most, matrix.rowStart(to) - matrix.rowStart(from) + (long) ROW_WORK * (to - from));
    }
    return (double) most
        * threads
        / Math.max(1, matrix.nonzeros() + (long) ROW_WORK * matrix.rows());
  }
}
