package org.sparsetune.io.internal.entries;

import java.util.List;
import java.util.Optional;

/**
 * Hands the real and the imaginary parts to a sink each. The second gets nothing of a real file.
 */
public final class ComplexSink implements Sink {
  private final Sink real;
  private final Sink imaginary;
  private boolean complex;

  public ComplexSink(Sink real, Sink imaginary) {
    this.real = real;
    this.imaginary = imaginary;
  }

  /** Returns whether what has begun has imaginary parts. */
  public boolean isComplex() {
    return complex;
  }

  @Override
  public boolean takesComplex() {
    return true;
  }

  @Override
  public Optional<String> begin(Shape shape, List<String> comments) {
    complex = shape.complex();
    Optional<String> objection = real.begin(shape, comments);
    return complex ? objection.or(() -> imaginary.begin(shape, comments)) : objection;
  }

  @Override
  public void drain(Batch batch) {
    if (complex) {
      imaginary.drain(batch.imaginaryParts());
    }
    real.drain(batch);
  }

  @Override
  public boolean wantsVector() {
    return real.wantsVector();
  }

  @Override
  public Sink rightHandSides() {
    return wantsVector()
        ? this
        : new ComplexSink(real.rightHandSides(), imaginary.rightHandSides());
  }
}
