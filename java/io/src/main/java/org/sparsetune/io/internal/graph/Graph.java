package org.sparsetune.io.internal.graph;

import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.MatrixFile;

/**
 * A graph that has been read.
 *
 * @param dropsWeights whether the file has weights other than 1 that were not kept
 */
public record Graph(
    CsrMatrix matrix,
    @Nullable CsrMatrix weights,
    ListedEdges.Description description,
    boolean dropsWeights) {
  /** Names a matrix's rows by their numbers, from {@code first}. Its values are the weights. */
  public static Graph of(MatrixFile file, int first) {
    int vertices = file.matrix().rows();
    String reason = "the matrix is " + (file.symmetric() ? "" : "not ") + "declared symmetric";
    return new Graph(
        file.matrix(),
        file.matrix(),
        new ListedEdges.Description(
            vertices,
            new VertexNames.Numbered(first, vertices),
            file.symmetric(),
            reason,
            null,
            ListedEdges.Indices.AS_NUMBERED),
        false);
  }
}
