package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.io.function.IOFunction;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.internal.entries.Shape;
import org.sparsetune.io.internal.market.EntryLines;
import org.sparsetune.io.internal.market.Header;
import org.sparsetune.io.internal.text.Fields;

/** Files of many chunks, which several threads read. */
class LargeFilesProperties {
  private static final int ENTRIES = 150_000;

  enum Order {
    ROWS,
    COLUMNS,
    SHUFFLED
  }

  private record Entry(int row, int column, double value) {}

  private static List<Entry> entries(CsrMatrix matrix) {
    List<Entry> entries = new ArrayList<>();
    int[] columns = new int[ENTRIES];
    double[] values = new double[ENTRIES];
    for (int row = 0; row < matrix.rows(); row++) {
      for (int k = 0, length = matrix.copyRow(row, columns, values, 0); k < length; k++) {
        entries.add(new Entry(row, columns[k], values[k]));
      }
    }
    return entries;
  }

  private static <T> T withFile(String suffix, IOFunction<Path, T> use) throws IOException {
    Path file = Files.createTempFile("matrix", suffix);
    try {
      return use.apply(file);
    } finally {
      Files.delete(file);
    }
  }

  @Property(seed = "1")
  void anyOrderGivesTheSumsInTheFilesOrder(
      @ForAll Order order, @ForAll boolean crlf, @ForAll boolean repeats) throws IOException {
    SplittableRandom random = new SplittableRandom(order.name().length());
    int cols = repeats ? 40 : 2_000_000_000;
    List<Entry> given =
        Stream.generate(
                () ->
                    new Entry(
                        random.nextInt(9000),
                        random.nextInt(1 + random.nextInt(cols)) / (repeats ? 1 : 1000),
                        random.nextGaussian()))
            .limit(ENTRIES)
            .sorted(
                Comparator.comparingInt(
                    entry ->
                        order == Order.ROWS
                            ? entry.row()
                            : order == Order.COLUMNS ? entry.column() : 0))
            .toList();
    List<String> lines =
        new ArrayList<>(
            List.of("%%MatrixMarket matrix coordinate real general", "9000 2000000 " + ENTRIES));
    Map<Long, Double> sums = new TreeMap<>();
    for (Entry entry : given) {
      lines.add((entry.row() + 1) + " " + (entry.column() + 1) + " " + entry.value());
      sums.merge((long) entry.row() << 32 | entry.column(), entry.value(), Double::sum);
    }
    String end = crlf ? "\r\n" : "\n";
    CsrMatrix read =
        withFile(
            ".mtx",
            file ->
                MatrixFiles.load(
                        Files.writeString(file, String.join(end, lines)), crlf ? 4 : 1, _ -> {})
                    .matrix());
    assertThat(entries(read))
        .isEqualTo(
            sums.entrySet().stream()
                .map(
                    sum ->
                        new Entry(
                            (int) (sum.getKey() >> 32), sum.getKey().intValue(), sum.getValue()))
                .toList());

    lines.set(ENTRIES - 7, "1 0 1");
    assertThatThrownBy(
            () ->
                withFile(
                    ".mtx",
                    file -> MatrixFiles.read(Files.writeString(file, String.join(end, lines)))))
        .hasMessageContaining("line " + (ENTRIES - 6) + ": column '0'");
  }

  @Property(tries = 60, seed = "1")
  void indicesOfEveryLengthAreRead(@ForAll @IntRange(min = 1, max = 2_000_000_000) int column)
      throws IOException {
    Fields fields = new Fields("", 64);
    byte[] line = ("1 " + column + "\n").getBytes(UTF_8);
    System.arraycopy(line, 0, fields.buffer, 0, line.length);
    fields.hold(0, line.length, false);
    EntryLines lines =
        new EntryLines(
            new Header(2, true, new Shape(1, 2_000_000_000, 1, Shape.Mirror.NONE), List.of()),
            fields);
    lines.parse();
    assertThat(lines.batch.columns[0]).isEqualTo(column - 1);
  }

  @Property(tries = 40, seed = "1")
  void matricesReadBackBitForBit(@ForAll long[] bits, @ForAll("suffixes") String suffix)
      throws IOException {
    CsrMatrix.Builder builder =
        CsrMatrix.builder(5, bits.length + 3)
            .add(0, 0, -0.0)
            .add(4, 1, 0)
            .add(4, 2, Double.NEGATIVE_INFINITY);
    for (int k = 0; k < bits.length; k++) {
      builder.add(k % 4, k + 3, Double.longBitsToDouble(bits[k]));
    }
    CsrMatrix matrix = builder.build();
    CsrMatrix read =
        withFile(
            suffix,
            file -> {
              MatrixFiles.write(file, matrix);
              return MatrixFiles.read(file);
            });
    assertThat(read.cols()).isEqualTo(matrix.cols());
    assertThat(entries(read)).isEqualTo(entries(matrix)).startsWith(new Entry(0, 0, -0.0));
  }

  @Provide
  Arbitrary<String> suffixes() {
    return Arbitraries.of(".mtx", ".mtx.gz", ".mtx.BZ2", ".mtx.xz");
  }
}
