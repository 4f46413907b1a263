package org.sparsetune;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.sparsetune.internal.tune.Model;

/**
 * What training has learnt: the weights of the cost model, and the classifiers that name a matrix's
 * bottleneck. {@code bench/run train} writes one for your own machine.
 */
public final class SelectorModel {
  private static final SelectorModel SHIPPED = new SelectorModel(Model.shipped());

  final Model model;

  private SelectorModel(Model model) {
    this.model = model;
  }

  /** Returns the model inside the library. */
  public static SelectorModel shipped() {
    return SHIPPED;
  }

  /**
   * Reads the text of a model.
   *
   * @throws IllegalArgumentException with the line and the cause, if it is malformed
   */
  public static SelectorModel parse(String text) {
    return new SelectorModel(Model.parse(text));
  }

  /** Reads a model from a UTF-8 file, as {@link #parse} does. */
  public static SelectorModel read(Path file) throws IOException {
    return parse(new String(Files.readAllBytes(file), UTF_8));
  }

  /** Returns text that {@link #parse} reads back. */
  @Override
  public String toString() {
    return model.toString();
  }
}
