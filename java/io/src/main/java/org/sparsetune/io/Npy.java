package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;

/** One NumPy array of an {@code .npz} file, read in the order in which it is stored. */
final class Npy {
  private static final byte[] MAGIC = "\u0093NUMPY".getBytes(ISO_8859_1);
  private static final int LONGEST_HEADER = 1 << 16;
  private static final int LONGEST_TEXT = 64;

  /** Deflate packs no tighter. */
  private static final int BEST_RATIO = 1040;

  private static final Pattern TYPE =
      Pattern.compile("'descr'\\s*:\\s*'([<>|=])([a-zA-Z])(\\d{0,4})'");
  private static final Pattern SHAPE = Pattern.compile("'shape'\\s*:\\s*\\(([\\d\\sL,]{0,200})\\)");

  final List<Long> shape;
  final long length;

  /** Whether the first index runs fastest. */
  final boolean fortranOrder;

  private final String name;
  private final CheckedInputStream bytes;
  private final long checksum;
  private final ByteBuffer buffer = ByteBuffer.allocate(1 << 15).limit(0);
  private final char kind;
  private final int itemBytes;

  Npy(String name, InputStream member, ZipEntry entry, long fileBytes) throws IOException {
    this.name = name;
    bytes = new CheckedInputStream(new Packing.Unpacked(member, name), new CRC32());
    checksum = entry.getCrc();
    String header = readHeader();
    Matcher type = TYPE.matcher(header);
    Matcher sizes = SHAPE.matcher(header);
    if (!type.find() || !sizes.find()) {
      throw error("the header gives no plain type and shape");
    }
    buffer.order(type.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    kind = type.group(2).charAt(0);
    itemBytes = Integer.parseInt("0" + type.group(3));
    if (kind == 'c') {
      throw error(Shape.COMPLEX);
    }
    if (!(kind + type.group(3)).matches("b1|[iu][1248]|f[248]|[SU]\\d+")) {
      throw error(
          "the type "
              + kind
              + type.group(3)
              + " is not supported"
              + (kind == 'O' ? ": it is pickled" : ""));
    }
    fortranOrder = Pattern.compile("'fortran_order'\\s*:\\s*True").matcher(header).find();
    List<BigInteger> claimed =
        Pattern.compile("\\d+")
            .matcher(sizes.group(1))
            .results()
            .map(size -> new BigInteger(size.group()))
            .toList();
    BigInteger count = claimed.stream().reduce(BigInteger.ONE, BigInteger::multiply);
    long held = Math.min(entry.getSize(), BEST_RATIO * fileBytes) / Math.max(1, itemBytes);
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
    byte[] start = bytes.readNBytes(MAGIC.length + 2);
    if (Arrays.mismatch(start, MAGIC) != MAGIC.length) {
      throw error("this is not a NumPy array");
    }
    byte[] size = Arrays.copyOf(bytes.readNBytes(start[MAGIC.length] == 1 ? 2 : 4), 4);
    int headerBytes = ByteBuffer.wrap(size).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (headerBytes < 0 || headerBytes > LONGEST_HEADER) {
      throw error("the header is longer than " + LONGEST_HEADER + " bytes");
    }
    return new String(bytes.readNBytes(headerBytes), ISO_8859_1);
  }

  /** Returns the short ASCII word that the array holds. */
  String text() throws IOException {
    return new String(bytes.readNBytes(LONGEST_TEXT), ISO_8859_1).replace("\0", "");
  }

  double nextValue() throws IOException {
    if (buffer.remaining() < itemBytes) {
      buffer.compact();
      int read = bytes.readNBytes(buffer.array(), buffer.position(), buffer.remaining());
      buffer.position(buffer.position() + read).flip();
      if (buffer.remaining() < itemBytes) {
        throw error("the array ends before its " + length + " elements");
      }
    }
    return switch (kind) {
      case 'f' ->
          itemBytes == 8
              ? buffer.getDouble()
              : itemBytes == 4 ? buffer.getFloat() : Float.float16ToFloat(buffer.getShort());
      case 'i' -> (double) nextBits();
      case 'u', 'b' -> {
        long bits = nextBits() & (-1L >>> (Long.SIZE - Byte.SIZE * itemBytes));
        yield bits >= 0 ? (double) bits : 2.0 * (double) (bits >>> 1 | (bits & 1));
      }
      default -> throw error("expected numbers, but found text");
    };
  }

  private long nextBits() {
    return switch (itemBytes) {
      case 1 -> buffer.get();
      case 2 -> buffer.getShort();
      case 4 -> buffer.getInt();
      default -> buffer.getLong();
    };
  }

  long nextWhole(String what, long least, long most) throws IOException {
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

  /** Reads to the end, since the JDK checks no member's checksum. */
  void verify() throws IOException {
    bytes.transferTo(OutputStream.nullOutputStream());
    if (bytes.getChecksum().getValue() != checksum) {
      throw error("the data is damaged: its checksum is wrong");
    }
  }

  void expectLength(long expected) throws MatrixFormatException {
    if (length != expected) {
      throw error("expected " + expected + " elements, but found " + length);
    }
  }

  MatrixFormatException error(String cause) {
    return new MatrixFormatException(name + ": " + cause);
  }
}
