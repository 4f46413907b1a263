package org.sparsetune.graph;

import org.sparsetune.CsrMatrix;

/**
 * A score for each edge that is no self-loop. For an undirected graph the matrices are symmetric.
 * Of parallel edges, each has the score of their one entry.
 *
 * @param errors as for {@link Scores}
 */
public record EdgeScores(CsrMatrix values, CsrMatrix errors) {}
