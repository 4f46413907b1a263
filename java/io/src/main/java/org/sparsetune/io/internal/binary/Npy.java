package org.sparsetune.io.internal.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.entries.Shape;
import org.sparsetune.io.internal.entries.Sink;

/** A NumPy array, alone or of an {@code .npz} file, read in the order in which it is stored. */
public final class Npy {
  public static final String MAGIC = "\u0093NUMPY";

  private static final int LONGEST_HEADER = 1 << 16;
  private static final int LONGEST_TEXT = 64;
  private static final int PIECE = 1 << 12;

  private static final Pattern TYPE =
      Pattern.compile("'descr'\\s*:\\s*'([<>|=])([a-zA-Z])(\\d{0,4})'");
  private static final Pattern SHAPE = Pattern.compile("'shape'\\s*:\\s*\\(([\\d\\sL,]{0,200})\\)");

  final List<Long> shape;
  final long length;

  /** Whether the first index runs fastest. */
  final boolean fortranOrder;

  /** Whether each element is two floats, of which the real part comes first. */
  final boolean complex;

  final Source source;

  private final InputStream bytes;
  private final ByteBuffer buffer = ByteBuffer.allocate(PIECE * Long.BYTES);
  private final NumberType element;

  // The numbers that were read last, of which those from next on are still to be taken.
  private final double[] piece = new double[PIECE];
  private int next;
  private int end;

  public Npy(Source source) throws IOException {
    this.source = source;
    bytes = source.bytes();
    String header = readHeader();
    Matcher type = TYPE.matcher(header);
    Matcher sizes = SHAPE.matcher(header);
    if (!type.find() || !sizes.find()) {
      throw error("the header gives no plain type and shape");
    }
    buffer.order(type.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    char kind = type.group(2).charAt(0);
    int elementBytes = Integer.parseInt("0" + type.group(3));
    complex = kind == 'c';
    element = complex ? new NumberType('f', elementBytes / 2) : new NumberType(kind, elementBytes);
    if (!(kind + type.group(3)).matches("b1|[iu][1248]|f[248]|c8|c16|[SU]\\d+")) {
      throw error(
          "the type "
              + kind
              + type.group(3)
              + " is not supported"
              + (kind == 'O'
                  ? ": it is pickled; save a sparse matrix with scipy.sparse.save_npz"
                  : ""));
    }
    fortranOrder = Pattern.compile("'fortran_order'\\s*:\\s*True").matcher(header).find();
    List<BigInteger> claimed =
        Pattern.compile("\\d+")
            .matcher(sizes.group(1))
            .results()
            .map(size -> new BigInteger(size.group()))
            .toList();
    BigInteger count = claimed.stream().reduce(BigInteger.ONE, BigInteger::multiply);
    long held =
        source.size() == Source.UNKNOWN
            ? Shape.MOST_ENTRIES
            : source.size() / Math.max(1, elementBytes);
    if (count.compareTo(BigInteger.valueOf(held)) > 0
        || claimed.stream().anyMatch(size -> size.bitLength() > 53)) {
      throw error(
          "the header announces the shape "
              + claimed
              + ", but there is room for only "
              + held
              + " elements");
    }
    shape = claimed.stream().map(BigInteger::longValue).toList();
    length = count.longValue();
  }

  private String readHeader() throws IOException {
    String start = new String(bytes.readNBytes(MAGIC.length() + 2), ISO_8859_1);
    if (!start.startsWith(MAGIC) || start.length() < MAGIC.length() + 2) {
      throw error("this is not a NumPy array");
    }
    byte[] size = Arrays.copyOf(bytes.readNBytes(start.charAt(MAGIC.length()) == 1 ? 2 : 4), 4);
    int headerBytes = ByteBuffer.wrap(size).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (headerBytes < 0 || headerBytes > LONGEST_HEADER) {
      throw error("the header is longer than " + LONGEST_HEADER + " bytes");
    }
    return new String(bytes.readNBytes(headerBytes), ISO_8859_1);
  }

  /** Returns the short ASCII word that the array holds. */
  public String text() throws IOException {
    return new String(bytes.readNBytes(LONGEST_TEXT), ISO_8859_1).replace("\0", "");
  }

  /** Returns how many numbers the piece still holds, after reading another if it holds none. */
  private int available() throws IOException {
    if (next == end) {
      if (element.kind() == 'S' || element.kind() == 'U') {
        throw error("expected numbers, but found text");
      }
      next = 0;
      end = bytes.readNBytes(buffer.array(), 0, PIECE * element.bytes()) / element.bytes();
      if (end == 0) {
        throw error("the array ends before its " + length + " elements");
      }
      element.next(buffer.clear(), piece, end);
    }
    return end - next;
  }

  double nextValue() throws IOException {
    available();
    return piece[next++];
  }

  /** Reads some values into the start of an array, and their imaginary parts if they have any. */
  void nextValues(double[] real, double[] imaginary, int count) throws IOException {
    for (int done = 0, n; done < count; done += n) {
      n = complex ? 1 : Math.min(available(), count - done);
      if (complex) {
        real[done] = nextValue();
        imaginary[done] = nextValue();
      } else {
        System.arraycopy(piece, next, real, done, n);
        next += n;
      }
    }
  }

  /** Reads some indices below a limit into the start of an array. */
  void nextIndices(String what, int limit, int[] to, int count) throws IOException {
    for (int done = 0; done < count; ) {
      // The first of each piece, and any that is wrong, takes the way that names the fault.
      to[done++] = (int) nextWhole(what, 0, limit - 1L);
      done += takeIndices(limit, to, done, Math.min(end - next, count - done));
    }
  }

  /** Takes numbers from the piece for as long as they are indices, and returns how many. */
  private int takeIndices(int limit, int[] to, int at, int count) {
    int k = 0;
    for (; k < count; k++) {
      int index = (int) piece[next + k];
      if (index != piece[next + k] || index < 0 || index >= limit) {
        break;
      }
      to[at + k] = index;
    }
    next += k;
    return k;
  }

  long nextWhole(String what, long least, long most) throws IOException {
    if (complex) {
      throw error("expected whole numbers, but found complex ones");
    }
    double value = nextValue();
    if (!(value >= least && value <= most && value == Math.rint(value))) {
      throw error(
          what
              + " "
              + (value == (long) value ? String.valueOf((long) value) : value)
              + " is outside "
              + least
              + ".."
              + most);
    }
    return (long) value;
  }

  /** Reads a whole array of one or two dimensions. */
  public void readDense(Sink sink) throws IOException {
    if (shape.isEmpty()
        || shape.size() > 2
        || shape.stream().anyMatch(size -> size > Shape.MOST_ROWS)) {
      throw error("expected a vector or a matrix, but the array has the shape " + shape);
    }
    int cols = shape.size() == 1 ? 1 : shape.getLast().intValue();
    sink.takeDense(
        source,
        shape.getFirst().intValue(),
        cols,
        fortranOrder,
        this::nextValue,
        complex ? this::nextValue : null);
    source.verify();
  }

  void expectLength(long expected) throws MatrixFormatException {
    if (length != expected) {
      throw error("expected " + expected + " elements, but found " + length);
    }
  }

  public MatrixFormatException error(String cause) {
    return source.error(cause);
  }
}
