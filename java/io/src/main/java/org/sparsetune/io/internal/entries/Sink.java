package org.sparsetune.io.internal.entries;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Source;

/** Where a reader puts a file's content. */
public interface Sink {
  /** Gives the values of a dense array in turn. */
  interface Values {
    double next() throws IOException;
  }

  /** Comes once, before the entries. It returns why it does not take such a matrix, if so. */
  Optional<String> begin(Shape shape, List<String> comments);

  /** Takes entries that lie within the shape, with their twins, and leaves the batch empty. */
  void drain(Batch batch);

  /** Returns whether a vector is wanted. It keeps the zeros of a dense array. */
  boolean wantsVector();

  /** Returns whether it reads the imaginary parts of a batch. No other is given complex values. */
  default boolean takesComplex() {
    return false;
  }

  /** Returns where the right-hand sides go that the file holds beside its matrix. */
  Sink rightHandSides();

  /**
   * Begins a matrix, or refuses it.
   *
   * @param fileBytes the size of what holds the entries, or {@link Source#UNKNOWN}
   * @param entryBytes the least memory that reading takes for an entry
   * @param error puts the place in the file to a cause
   */
  default void begin(
      Shape shape,
      List<String> comments,
      long fileBytes,
      int entryBytes,
      Function<String, MatrixFormatException> error)
      throws MatrixFormatException {
    if (shape.complex() && !takesComplex()) {
      throw error.apply(Shape.COMPLEX);
    }
    Optional<String> objection =
        shape.objection(fileBytes, entryBytes).or(() -> begin(shape, comments));
    if (objection.isPresent()) {
      throw error.apply(objection.get());
    }
  }

  default void begin(Source source, Shape shape, long fileBytes, int entryBytes)
      throws MatrixFormatException {
    begin(shape, List.of(), fileBytes, entryBytes, source::error);
  }

  /**
   * Takes all the compressed rows or columns of a matrix that has begun. Imaginary parts are null
   * unless it is complex.
   */
  default void takeCompressed(
      Shape shape,
      boolean byColumns,
      IntSupplier lengths,
      IntSupplier indices,
      Values values,
      @Nullable Values imaginary)
      throws IOException {
    Batch batch = new Batch(shape.mirror());
    for (int line = 0; line < (byColumns ? shape.cols() : shape.rows()); line++) {
      for (int left = lengths.getAsInt(); left > 0; left--) {
        int index = indices.getAsInt();
        double re = values.next();
        double im = imaginary == null ? 0 : imaginary.next();
        batch.add(shape, byColumns ? index : line, byColumns ? line : index, re, im, this);
      }
    }
    drain(batch);
  }

  /** Takes a whole dense array, likewise. */
  default void takeDense(
      Source source,
      int rows,
      int cols,
      boolean byColumns,
      Values values,
      @Nullable Values imaginary)
      throws IOException {
    long count = (long) rows * cols;
    Shape shape = new Shape(rows, cols, count, Shape.Mirror.NONE, imaginary != null);
    begin(source, shape, Source.UNKNOWN, 0);
    Batch batch = new Batch(Shape.Mirror.NONE);
    for (long k = 0; k < count; k++) {
      double value = values.next();
      double im = imaginary == null ? 0 : imaginary.next();
      if (value != 0 || im != 0 || wantsVector()) {
        batch.add(
            shape,
            (int) (byColumns ? k % rows : k / cols),
            (int) (byColumns ? k / rows : k % cols),
            value,
            im,
            this);
      }
    }
    drain(batch);
  }
}
