package org.sparsetune.io.internal.binary;

import static java.util.Objects.checkIndex;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.entries.Shape;
import org.sparsetune.io.internal.entries.Sink;

/** Reads one variable of a MAT-file of level 5, which MATLAB saves with -v6 or -v7. */
public final class Matlab {
  private static final int HEADER_BYTES = 128;
  private static final int LOGICAL = 0x200;

  /** Structures within structures are searched to this length of a field's whole name. */
  private static final int LONGEST_NAME = 512;

  /** An array of two dimensions, and the elements that follow its name. */
  private record Variable(int flags, int rows, int cols, ByteBuffer content) {
    boolean isSparse() {
      return (flags & 0xFF) == MatElement.SPARSE_CLASS;
    }

    boolean isComplex() {
      return (flags & MatElement.COMPLEX_FLAG) != 0;
    }

    boolean isMatrix() {
      return rows > 1 && cols > 1;
    }
  }

  private final Source source;
  private final Map<String, Variable> variables = new LinkedHashMap<>();

  private Matlab(Source source) {
    this.source = source;
  }

  public static void read(Source source, Sink sink) throws IOException {
    try {
      new Matlab(source).readInto(sink);
    } catch (EOFException
        | ZipException
        | BufferUnderflowException
        | IndexOutOfBoundsException
        | IllegalArgumentException e) {
      throw source.error("the MAT-file is damaged or cut short: " + e);
    } catch (OutOfMemoryError _) {
      throw source.error("the MAT-file needs more memory than the heap has; raise -Xmx");
    }
  }

  private void readInto(Sink sink) throws IOException {
    boolean little = source.start().startsWith("IM", HEADER_BYTES - 2);
    ByteOrder order = little ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    source.bytes().readNBytes(HEADER_BYTES);
    while (!source.start().isEmpty()) {
      MatElement element = readElement(source.bytes(), order);
      if (element.type() == MatElement.COMPRESSED) {
        try (InputStream inflated =
            new InflaterInputStream(new ByteArrayInputStream(element.data().array()))) {
          element = readElement(inflated, order);
          inflated.transferTo(OutputStream.nullOutputStream()); // to the checksum
        }
      }
      collect("", element);
    }
    String name = choose(sink.wantsVector());
    Variable chosen = variable(name);
    copy(chosen, sink);
    Variable b = name.matches("(.*\\.)?A") ? variables.get(name.replaceFirst("A$", "b")) : null;
    if (b != null
        && b.rows == chosen.rows
        && (chosen.isComplex() || !b.isComplex())
        && !sink.wantsVector()) {
      copy(b, sink.rightHandSides());
    }
  }

  /** The data grows as it is read, so a tag that claims too much costs no memory. */
  private static MatElement readElement(InputStream bytes, ByteOrder order) throws IOException {
    ByteBuffer tag = ByteBuffer.wrap(bytes.readNBytes(Long.BYTES)).order(order);
    int type = tag.getInt();
    int size = tag.getInt();
    byte[] data = bytes.readNBytes(size);
    if (data.length < size) {
      throw new EOFException("a variable has " + data.length + " of its " + size + " bytes");
    }
    return new MatElement(type, ByteBuffer.wrap(data).order(order));
  }

  /**
   * Takes note of the numeric arrays in a variable, or in a field, which has no name of its own.
   * The SuiteSparse collection has its matrix in a structure, as Problem.A.
   */
  private void collect(String field, MatElement array) {
    ByteBuffer content = array.data();
    if (array.type() != MatElement.ARRAY || !content.hasRemaining()) {
      return;
    }
    int flags = MatElement.next(content).data().getInt();
    int kind = flags & 0xFF;
    ByteBuffer sizes = MatElement.next(content).data();
    if (kind > MatElement.LAST_NUMERIC_CLASS || sizes.remaining() != 2 * Integer.BYTES) {
      return;
    }
    int rows = checkIndex(sizes.getInt(), Shape.MOST_ROWS + 1);
    int cols = checkIndex(sizes.getInt(), Shape.MOST_ROWS + 1);
    String name = field + MatElement.next(content).nextName(LONGEST_NAME);
    // MATLAB keeps the data of its objects in an array without a name.
    if (kind >= MatElement.SPARSE_CLASS && !name.isEmpty()) {
      variables.put(name, new Variable(flags, rows, cols, content));
    } else if (kind == MatElement.STRUCT_CLASS && rows == 1 && cols == 1) {
      int length = MatElement.next(content).data().getInt();
      MatElement names = MatElement.next(content);
      while (length > 0 && names.data().hasRemaining() && name.length() < LONGEST_NAME) {
        collect(name + "." + names.nextName(length), MatElement.next(content));
      }
    }
  }

  private Variable variable(String name) {
    return requireNonNull(variables.get(name));
  }

  private String choose(boolean vector) throws MatrixFormatException {
    if (variables.isEmpty()) {
      throw source.error("the MAT-file holds no numeric matrix or vector");
    }
    Predicate<String> isMatrix = name -> variable(name).isMatrix();
    List<Predicate<String>> preferences;
    if (!source.part().isEmpty()) {
      preferences = List.of(source.part()::equals, name -> name.endsWith("." + source.part()));
    } else if (vector) {
      Predicate<String> isLong = name -> Math.max(variable(name).rows, variable(name).cols) > 1;
      Predicate<String> isThin = name -> Math.min(variable(name).rows, variable(name).cols) == 1;
      preferences = List.of(isLong.and(isThin), _ -> true);
    } else {
      preferences =
          List.of(
              List.of("A", "Problem.A")::contains,
              isMatrix.and(name -> variable(name).isSparse()),
              isMatrix,
              _ -> true);
    }
    return source.choose("MAT-file", List.copyOf(variables.keySet()), preferences);
  }

  private void copy(Variable array, Sink sink) throws IOException {
    if (!array.isSparse()) {
      sink.takeDense(
          source,
          array.rows,
          array.cols,
          true,
          values(MatElement.next(array.content)),
          imaginaryParts(array));
      return;
    }
    ByteBuffer rows = MatElement.next(array.content).data();
    ByteBuffer pointers = MatElement.next(array.content).data();
    MatElement data = MatElement.next(array.content);
    Shape shape =
        new Shape(
            array.rows,
            array.cols,
            rows.remaining() / Integer.BYTES,
            Shape.Mirror.NONE,
            array.isComplex());
    sink.begin(source, shape, Source.UNKNOWN, 16);
    checkIndex(pointers.getInt(), 1);
    IntSupplier lengths =
        () -> {
          int start = pointers.getInt(pointers.position() - Integer.BYTES);
          return checkIndex(pointers.getInt() - start, Integer.MAX_VALUE);
        };
    // MATLAB stores only the true entries of a logical matrix, as bytes that it calls doubles.
    boolean allTrue = (array.flags & LOGICAL) != 0 && data.type() == MatElement.DOUBLE;
    sink.takeCompressed(
        shape,
        true,
        lengths,
        () -> checkIndex(rows.getInt(), array.rows),
        allTrue ? () -> 1 : values(data),
        imaginaryParts(array));
  }

  /** They follow the real parts. */
  private static Sink.@Nullable Values imaginaryParts(Variable array) {
    return array.isComplex() ? values(MatElement.next(array.content)) : null;
  }

  private static Sink.Values values(MatElement element) {
    NumberType type = element.numbers();
    return () -> type.next(element.data());
  }
}
