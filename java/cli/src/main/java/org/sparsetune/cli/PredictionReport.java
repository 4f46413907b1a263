package org.sparsetune.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.sparsetune.layout.Banks;
import org.sparsetune.layout.DataLayout;
import org.sparsetune.layout.Localisation;
import org.sparsetune.layout.Mesh;
import org.sparsetune.layout.Prediction;

/** Shows the speed-up that the mesh model predicts for a layout, with and without its copies. */
final class PredictionReport {
  private final List<Prediction> predictions;

  /** For each prediction, the speed-up with no copies; absent if the layout has none anyway. */
  private final Optional<List<Double>> withoutCopies;

  PredictionReport(Localisation analysis, int interleave, long copyLimit, boolean hasCopies) {
    predictions = Prediction.of(analysis, interleave, copyLimit);
    withoutCopies =
        hasCopies
            ? Optional.of(
                predictions.stream()
                    .map(each -> speedUpWithoutCopies(each, analysis, interleave))
                    .toList())
            : Optional.empty();
  }

  private static double speedUpWithoutCopies(
      Prediction with, Localisation analysis, int interleave) {
    Mesh mesh = Mesh.of(new Banks(with.cores(), interleave));
    return with.plainCycles() / mesh.cycles(DataLayout.banked(analysis, mesh.banks(), 0));
  }

  List<Map<String, Object>> fields() {
    return IntStream.range(0, predictions.size()).mapToObj(this::fields).toList();
  }

  private Map<String, Object> fields(int k) {
    Prediction prediction = predictions.get(k);
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("cores", prediction.cores());
    fields.put("plainCycles", prediction.plainCycles());
    fields.put("bankedCycles", prediction.bankedCycles());
    fields.put("speedUp", prediction.speedUp());
    withoutCopies.ifPresent(speedUps -> fields.put("speedUpWithoutCopies", speedUps.get(k)));
    return fields;
  }

  String table() {
    return "Predicted for the whole program. This is a model, not a measurement:"
        + row("cores", "%10.0f", k -> predictions.get(k).cores())
        + row("cycles, plain", "%10.2e", k -> predictions.get(k).plainCycles())
        + row("cycles, banked", "%10.2e", k -> predictions.get(k).bankedCycles())
        + row("speed-up over plain", "%10.2f", k -> predictions.get(k).speedUp())
        + withoutCopies
            .map(speedUps -> row("the same with --copies 0", "%10.2f", speedUps::get))
            .orElse("");
  }

  private String row(String label, String format, IntToDoubleFunction value) {
    StringBuilder row = new StringBuilder("\n%-28s".formatted(label));
    for (int k = 0; k < predictions.size(); k++) {
      row.append(String.format(Locale.ROOT, format, value.applyAsDouble(k)));
    }
    return row.toString();
  }
}
