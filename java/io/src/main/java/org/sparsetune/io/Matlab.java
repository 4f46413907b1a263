package org.sparsetune.io;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import us.hebi.matlab.mat.format.BufferAllocator;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Array;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.Matrix;
import us.hebi.matlab.mat.types.Sources;
import us.hebi.matlab.mat.types.Sparse;
import us.hebi.matlab.mat.types.Struct;

/** Reads one variable of a MAT-file of level 5, which MATLAB saves with -v6 or -v7. */
final class Matlab {
  private static final int MOST_LISTED = 8;

  private Matlab() {}

  static void read(Source source, Sink sink) throws IOException {
    Map<String, Matrix> arrays = new LinkedHashMap<>();
    try {
      MatFile file =
          Mat5.newReader(Sources.wrapInputStream(new BufferedInputStream(source.bytes(), 1 << 16)))
              .setBufferAllocator(new HeapBuffers(source.size()))
              .disableSubsystemProcessing()
              .readMat();
      file.getEntries().forEach(entry -> collect(entry.getName(), entry.getValue(), arrays));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw damaged(source, e);
    } catch (OutOfMemoryError _) {
      throw source.error(
          "the MAT-file announces more than the heap holds; if it is whole, raise -Xmx");
    }
    Matrix chosen = requireNonNull(arrays.get(choose(source, arrays, sink.wantsVector())));
    if (chosen.isComplex()) {
      throw source.error(Shape.COMPLEX);
    }
    try {
      copy(source, chosen, sink);
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      throw damaged(source, e);
    }
  }

  private static MatrixFormatException damaged(Source source, Throwable cause) {
    Throwable first = cause.getCause() == null ? cause : cause.getCause();
    return source.error(
        "the MAT-file is damaged, or holds a logical sparse matrix, which must be saved as double(A): "
            + String.valueOf(first.getMessage()).replaceAll("\\p{C}", "?"));
  }

  /** The SuiteSparse collection has its matrix in the structure Problem, as Problem.A. */
  private static void collect(String name, Array value, Map<String, Matrix> arrays) {
    if (value instanceof Matrix matrix && matrix.getNumDimensions() == 2) {
      arrays.put(name, matrix);
    } else if (value instanceof Struct struct && struct.getNumElements() == 1) {
      struct
          .getFieldNames()
          .forEach(field -> collect(name + "." + field, struct.get(field), arrays));
    }
  }

  private static String choose(Source source, Map<String, Matrix> arrays, boolean vector)
      throws MatrixFormatException {
    Predicate<Matrix> isMatrix = array -> array.getNumRows() > 1 && array.getNumCols() > 1;
    Predicate<Matrix> isVector = array -> !isMatrix.test(array) && array.getNumElements() > 1;
    List<BiPredicate<String, Matrix>> preferences;
    if (!source.part().isEmpty()) {
      preferences =
          List.of(
              (name, _) -> name.equals(source.part()),
              (name, _) -> name.endsWith("." + source.part()));
    } else if (vector) {
      preferences = List.of((_, array) -> isVector.test(array), (_, _) -> true);
    } else {
      preferences =
          List.of(
              (name, _) -> name.equals("A") || name.equals("Problem.A"),
              (_, array) -> array instanceof Sparse && isMatrix.test(array),
              (_, array) -> isMatrix.test(array),
              (_, _) -> true);
    }
    List<String> found = List.of();
    for (int i = 0; i < preferences.size() && found.isEmpty(); i++) {
      BiPredicate<String, Matrix> fits = preferences.get(i);
      found =
          arrays.keySet().stream()
              .filter(name -> fits.test(name, requireNonNull(arrays.get(name))))
              .toList();
    }
    if (found.size() == 1) {
      return found.getFirst();
    }
    throw source.error(
        arrays.isEmpty()
            ? "the MAT-file holds no numeric matrix or vector"
            : "the MAT-file holds %s; pick one by adding #NAME to the file's name"
                .formatted(
                    (found.isEmpty() ? arrays.keySet() : found)
                        .stream().limit(MOST_LISTED).map(Fields::printable).toList()));
  }

  private static void copy(Source source, Matrix array, Sink sink) throws IOException {
    int rows = Objects.checkIndex(array.getNumRows(), Shape.MOST_ROWS + 1);
    int cols = Objects.checkIndex(array.getNumCols(), Shape.MOST_ROWS + 1);
    if (!(array instanceof Sparse sparse)) {
      PrimitiveIterator.OfInt index = IntStream.iterate(0, k -> k + 1).iterator();
      sink.takeDense(source, rows, cols, true, () -> array.getDouble(index.nextInt()));
      return;
    }
    sink.begin(
        source,
        new Shape(rows, cols, sparse.getNumNonZero(), Shape.Mirror.NONE),
        Source.UNKNOWN,
        16);
    Batch batch = new Batch(Shape.Mirror.NONE);
    int[] count = {0};
    sparse.forEach(
        (row, column, value, _) -> {
          // Pointers that fall would give entries again.
          Objects.checkIndex(count[0]++, sparse.getNumNonZero());
          batch.add(Objects.checkIndex(row, rows), column, value, sink);
        });
    sink.drain(batch);
  }

  /** Refuses an array that the file is too small to hold. */
  private record HeapBuffers(long fileBytes) implements BufferAllocator {
    @Override
    public ByteBuffer allocate(int bytes) {
      if (fileBytes != Source.UNKNOWN && bytes > Packing.BEST_DEFLATE_RATIO * fileBytes) {
        throw new IllegalArgumentException(
            "it announces " + bytes + " bytes, but has only " + fileBytes);
      }
      return ByteBuffer.allocate(bytes).order(Mat5.DEFAULT_ORDER);
    }

    @Override
    public void release(ByteBuffer buffer) {
      // The collector frees it.
    }
  }
}
