package org.sparsetune.layout;

import java.util.List;

/**
 * The cycles that the model gives a whole program on a mesh of some cores, each with one bank. They
 * are not measured.
 */
public record Prediction(int cores, double plainCycles, double bankedCycles) {
  private static final List<Integer> CORES = List.of(4, 8, 16, 32, 64);

  /** Lays a program out for 4, 8, 16, 32 and 64 cores, and predicts each. */
  public static List<Prediction> of(
      Localisation analysis, int interleaveBytes, long mostCopiedBytesPerBank) {
    return CORES.stream()
        .map(
            cores -> {
              Mesh mesh = Mesh.of(new Banks(cores, interleaveBytes));
              return new Prediction(
                  cores,
                  mesh.cycles(DataLayout.plain(analysis.program, mesh.banks())),
                  mesh.cycles(DataLayout.banked(analysis, mesh.banks(), mostCopiedBytesPerBank)));
            })
        .toList();
  }

  /** Returns how many times as fast the banked layout is as the plain one. */
  public double speedUp() {
    return bankedCycles == 0 ? 1 : plainCycles / bankedCycles;
  }
}
