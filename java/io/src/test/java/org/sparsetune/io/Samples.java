package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Array;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.Matrix;
import us.hebi.matlab.mat.types.Sinks;

/** One matrix, and writers of it in each format, made from the formats' descriptions. */
final class Samples {
  static final double[][] DENSE = {{1, 0, 2.5, 0}, {0, -3e-105, 4, 0}};

  static final String MATRIX_MARKET =
      "%%MatrixMarket matrix coordinate real general\n% note\n2 4 4\n1 1 1\n2 2 -3e-105\n1 3 2.5\n2 3 4\n";

  /** Its fields touch, and it has each of Fortran's ways with a real number. */
  static final String HARWELL_BOEING =
      """
      A title                                                                 KEY
                   5             1             1             2             1
      RRA                        2             4             4             0
      (5I1)           (4I1)           (1P,2D8.2)          (2E8.2)
      F                          1             0
      12355
      1221
      1.00D 00-3.0-105
          4000 25.0000
       9.0E+00 9.0E+00
      """;

  private Samples() {}

  /** Returns a NumPy array of a type such as "&lt;f8", in C order unless the shape ends in F. */
  static byte[] npy(String type, String shape, double... elements) {
    String header =
        "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n"
            .formatted(type, shape.endsWith("F") ? "True" : "False", shape.replace("F", ""));
    ByteBuffer bytes =
        ByteBuffer.allocate(10 + header.length() + 8 * elements.length)
            .order(ByteOrder.LITTLE_ENDIAN);
    bytes
        .put("\u0093NUMPY\1\0".getBytes(ISO_8859_1))
        .putShort((short) header.length())
        .put(header.getBytes(ISO_8859_1));
    bytes.order(type.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    for (double element : elements) {
      switch (type.substring(1)) {
        case "f8", "c16" -> bytes.putDouble(element);
        case "f4", "c8" -> bytes.putFloat((float) element);
        case "i8" -> bytes.putLong((long) element);
        case "i4" -> bytes.putInt((int) element);
        default -> bytes.put((byte) element);
      }
    }
    return Arrays.copyOf(bytes.array(), bytes.position());
  }

  /**
   * Returns an .npz file of a 2 x 4 matrix. Its members are stored, so that tests can damage them.
   */
  static byte[] npz(String format, Map<String, byte[]> arrays) {
    Map<String, byte[]> members = new TreeMap<>(arrays);
    members.putIfAbsent("shape", npy("<i8", "2,", 2, 4));
    members.putIfAbsent("format", npy("|S3", "", format.chars().asDoubleStream().toArray()));
    return zip(
        members.entrySet().stream()
            .collect(Collectors.toMap(member -> member.getKey() + ".npy", Map.Entry::getValue)));
  }

  static byte[] compressed(String format, double[] pointers, double[] indices, byte[] data) {
    return npz(
        format,
        Map.of(
            "indptr",
            npy("<i4", pointers.length + ",", pointers),
            "indices",
            npy(">i8", indices.length + ",", indices),
            "data",
            data));
  }

  static byte[] csr(byte[] data) {
    return compressed("csr", new double[] {0, 2, 4}, new double[] {2, 0, 1, 2}, data);
  }

  /** Takes names and contents in turn. */
  static byte[] tar(String... members) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
      for (int i = 0; i < members.length; i += 2) {
        TarArchiveEntry entry = new TarArchiveEntry(members[i]);
        entry.setSize(members[i + 1].length());
        entry.setModTime(0);
        tar.putArchiveEntry(entry);
        tar.write(members[i + 1].getBytes(UTF_8));
        tar.closeArchiveEntry();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static byte[] zip(Map<String, byte[]> members) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (Map.Entry<String, byte[]> member : new TreeMap<>(members).entrySet()) {
        ZipEntry entry = new ZipEntry(member.getKey());
        entry.setTime(0);
        zip.putNextEntry(entry);
        zip.write(member.getValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Takes indices as integers and values as doubles. */
  static byte[] petsc(boolean longIndices, Number... numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * numbers.length);
    for (Number number : numbers) {
      if (number instanceof Double value) {
        bytes.putDouble(value);
      } else if (longIndices) {
        bytes.putLong(number.longValue());
      } else {
        bytes.putInt(number.intValue());
      }
    }
    return Arrays.copyOf(bytes.array(), bytes.position());
  }

  /** Returns a compressed MAT-file, as its library writes it. */
  static byte[] matlab(Map<String, Array> variables) {
    MatFile file = Mat5.newMatFile();
    new TreeMap<>(variables).forEach(file::addArray);
    ByteBuffer bytes = ByteBuffer.allocate(1 << 12);
    try {
      file.writeTo(Sinks.wrap(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Arrays.copyOf(bytes.array(), bytes.position());
  }

  static Matrix matlabArray(double[]... rows) {
    Matrix array = Mat5.newMatrix(rows.length, rows[0].length);
    for (int cell = 0; cell < array.getNumElements(); cell++) {
      array.setDouble(cell, rows[cell % rows.length][cell / rows.length]);
    }
    return array;
  }

  static byte[] packed(String compressor, byte[] content) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream packer =
        new CompressorStreamFactory().createCompressorOutputStream(compressor, bytes)) {
      packer.write(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static Map<String, byte[]> inEachFormat() {
    double tiny = DENSE[1][1];
    byte[] market = MATRIX_MARKET.getBytes(UTF_8);
    byte[] values = npy("<f8", "4,", 1, tiny, 2.5, 4);
    Map<String, byte[]> files = new LinkedHashMap<>();
    files.put("market", market);
    files.put("utf-16", ("\uFEFF" + MATRIX_MARKET).getBytes(StandardCharsets.UTF_16LE));
    files.put(
        "fortran exponents",
        MATRIX_MARKET.replace("-3e-105", "-3.-105").replace("2.5", ".25D1").getBytes(UTF_8));
    Stream.of("gz", "bzip2", "xz")
        .forEach(compressor -> files.put(compressor, packed(compressor, market)));
    files.put("boeing", HARWELL_BOEING.getBytes(UTF_8));
    files.put(
        "boeing, resaved",
        ("\uFEFF" + HARWELL_BOEING.toLowerCase(Locale.ROOT).replace("\n", " \r\n\r\n"))
            .getBytes(UTF_8));
    files.put(
        "boeing, typed",
        "\n3 1 1 1\nrra 2 4 4 0\n(16I5) (16I5) (4E20.12)\n1 2 3 5 5\n1\t2\t1\t2\n1 -3e-105 2.5 4\n"
            .getBytes(UTF_8));
    files.put("collection", packed("gz", tar("A/A_b.mtx", "junk", "A/A.mtx", MATRIX_MARKET)));
    files.put("collection, rb", tar("A/A.txt", "junk", "A/A.rb", HARWELL_BOEING));
    files.put("own archive", tar("._a.mtx", "junk", "a.mtx", MATRIX_MARKET));
    files.put("csr", csr(npy(">f8", "4,", 2.5, 1, tiny, 4)));
    files.put(
        "csc", compressed("csc", new double[] {0, 1, 2, 4, 4}, new double[] {0, 1, 0, 1}, values));
    files.put(
        "bsr",
        compressed(
            "bsr",
            new double[] {0, 2},
            new double[] {0, 1},
            npy("<f8", "2, 2, 2", 1, 0, 0, tiny, 2.5, 0, 4, 0)));
    files.put(
        "bsr, fortran",
        compressed(
            "bsr",
            new double[] {0, 2},
            new double[] {0, 1},
            npy("<f8", "2, 2, 2F", 1, 2.5, 0, 4, 0, 0, tiny, 0)));
    files.put(
        "coo",
        npz(
            "coo",
            Map.of(
                "data",
                values,
                "row",
                npy("<i4", "4L,", 0, 1, 0, 1),
                "col",
                npy("<i4", "4L,", 0, 1, 2, 2))));
    files.put(
        "coords",
        npz("coo", Map.of("data", values, "coords", npy("<i4", "2, 4", 0, 1, 0, 1, 0, 1, 2, 2))));
    files.put(
        "dia",
        npz(
            "dia",
            Map.of(
                "offsets",
                npy("<i4", "3,", 0, 1, 2),
                "data",
                npy("<f8", "3, 3", 1, tiny, 9, 9, 0, 4, 9, 9, 2.5))));
    files.put(
        "zip", zip(Map.of("a.mtx", market, "readme.html", market, "__MACOSX/._a.mtx", market)));
    files.put("zip of gzip", zip(Map.of("data/a", packed("gz", market), "README", market)));
    files.put("npy", npy("<f8", "2, 4", 1, 0, 2.5, 0, 0, tiny, 4, 0));
    files.put("npy, fortran", packed("gz", npy(">f8", "2, 4F", 1, 0, 0, tiny, 2.5, 4, 0, 0)));
    files.put(
        "petsc",
        petsc(false, 1211216, 2, 4, 4, 2, 2, 0, 2, 1, 2, 1.0, 2.5, tiny, 4.0, 1211214, 1, 9.0));
    files.put(
        "petsc, long and dense",
        petsc(true, 1211214, 1, 9.0, 1211216, 2, 4, -1, 1.0, 0.0, 2.5, 0.0, 0.0, tiny, 4.0, 0.0));
    files.put(
        "matlab",
        matlab(
            Map.of(
                "Problem",
                Mat5.newStruct().set("A", matlabArray(DENSE)).set("name", Mat5.newString("a")))));
    files.put(
        "boeing, gaps and blanks",
        """
    t
    3 1 1 1
    RRA 2 4 5 0
    (5I2) (5I2) (2(E8.2,1X))
     1 3 4 6 6
     1 2 2 1 2
    100
    -3.-105  250
      4.0
    """
            .getBytes(UTF_8));
    return files;
  }
}
