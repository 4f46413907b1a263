package org.sparsetune.internal.format.symmetric;

import org.sparsetune.internal.format.slices.SliceCosts;
import org.sparsetune.internal.format.slices.SliceFormat;
import org.sparsetune.internal.format.survey.Estimate;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Correction;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Target;

/**
 * For symmetric matrices with irregular rows, such as those of unstructured meshes. It stores the
 * diagonal and each pair once, which halves the bytes. Each entry adds to its own row's sum and to
 * y at its column. If the matrix is symmetric only within rounding, it also has a {@link
 * Correction}.
 *
 * <pre>
 *   a p . q      diagonal  a b c d
 *   p b . .      rows of length 2: row 3, columns 0 2, values q r
 *   . . c r      rows of length 1: row 1, column 0, value p
 *   q . r d
 * </pre>
 */
public enum MirroredRowFormat implements Format {
  MIRRORED_ROWS;

  @Override
  public boolean isPlausible(Facts facts) {
    return Format.isWorthCorrecting(facts);
  }

  @Override
  public void countMultiply(Estimate e) {
    double offDiagonal = Math.max(0, e.entries() - e.rows());
    double twins = offDiagonal * e.mirroredShare();
    e.scatter("mirrored_pair", twins / 2);
    e.correct("corrected_pair", twins / 2);
    e.scatter("mirrored_row", e.rows());
    e.scatter("uneven_mirrored_row", e.rows() * e.unevenness());
    e.stream(
        (twins / 2 + e.rows())
            * (e.valueBytes() + (e.bandwidth() > 1 << 16 ? Integer.BYTES : Short.BYTES)));
    SliceCosts.countRemainder(e, offDiagonal - twins);
    e.loadAtRandom("mirrored_miss", twins / 2 * e.get(MatrixFeature.L2_SCATTER), 2 * e.xBytes());
    e.missL1(e.entries());
    e.missL2(e.entries());
  }

  @Override
  public void countEncoding(Estimate e) {
    SliceFormat.countEncoding(e, "mirrored_row_encoding");
    e.encodeCorrections("corrected_pair_encoding");
  }

  @Override
  public Recipe recipe(Sample sample, Target target) {
    return new Recipe(new MirroredRowStrategy(), target);
  }
}
