package org.sparsetune.internal.format;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.sparsetune.internal.format.blocks.BlockFormat;
import org.sparsetune.internal.format.csr.CsrFormat;
import org.sparsetune.internal.format.mirrored.MirroredDiagonalFormat;
import org.sparsetune.internal.format.renumbered.RenumberedFormat;
import org.sparsetune.internal.format.slices.SliceFormat;
import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.symmetric.MirroredRowFormat;
import org.sparsetune.internal.format.twophase.TwoPhaseFormat;

/** Every format. The selector, the timed choice, the tests and the training all go by this list. */
public final class Formats {
  /** Of two with equal predictions, the first is taken. */
  public static final List<Format> ALL =
      flatten(
          CsrFormat.values(),
          SliceFormat.values(),
          BlockFormat.values(),
          MirroredDiagonalFormat.values(),
          MirroredRowFormat.values(),
          TwoPhaseFormat.values(),
          RenumberedFormat.of(SliceFormat.DIRECT, MirroredRowFormat.MIRRORED_ROWS),
          RenumberedFormat.of(BlockFormat.values()));

  private Formats() {}

  private static List<Format> flatten(Format[]... families) {
    List<Format> all = new ArrayList<>();
    for (Format[] family : families) {
      Collections.addAll(all, family);
    }
    return List.copyOf(all);
  }

  /** Returns all that a selector may know of a matrix. */
  public static List<Feature> features() {
    Set<Feature> all = new LinkedHashSet<>(List.of(MatrixFeature.values()));
    for (Format format : ALL) {
      all.addAll(format.features());
    }
    return List.copyOf(all);
  }
}
