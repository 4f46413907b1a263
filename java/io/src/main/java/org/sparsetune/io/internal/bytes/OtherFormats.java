package org.sparsetune.io.internal.bytes;

import java.util.List;
import java.util.regex.Pattern;
import org.sparsetune.io.MatrixFormatException;

/** Refuses binary files of other formats by name, with the way to convert them. */
public final class OtherFormats {
  /** A pattern for the start of a file, and the way to convert the file. */
  public record Signature(String format, String start, String remedy) {}

  private static final String AS_CSV = "save the sheet as CSV";
  private static final String AS_V7 = "save it again with -v7";
  private static final String FROM_PYTHON =
      "load it in Python, and write it with scipy.sparse.save_npz or numpy.save";

  private static final List<Signature> BINARY =
      List.of(
          new Signature("MATLAB 7.3", "MATLAB 7\\.", AS_V7),
          new Signature("HDF5", "\\x89HDF\r\n", FROM_PYTHON),
          new Signature("netCDF", "CDF[\1\2\5]", FROM_PYTHON),
          new Signature("a Python pickle", "\\x80[\2-\5]", FROM_PYTHON),
          new Signature("Parquet", "PAR1", "convert it with pandas.read_parquet(file).to_csv(...)"),
          new Signature(
              "Arrow or Feather",
              "ARROW1",
              "convert it with pandas.read_feather(file).to_csv(...)"),
          new Signature(
              "R data",
              "(RD[XA][23]\n)?X\n\0\0",
              "in R, write it with Matrix::writeMM or write.csv"),
          new Signature("an Excel workbook", "\\xD0\\xCF\\x11\\xE0", AS_CSV),
          new Signature("SQLite", "SQLite format 3", "export the table with sqlite3 -csv -header"),
          new Signature("Zstandard", "\\(\\xB5/\\xFD", "unpack it with zstd -d"),
          new Signature("LZ4", "\\x04\"M\\x18", "unpack it with lz4 -d"),
          new Signature("Unix compress", "\\x1F\\x9D", "unpack it with gzip -d"),
          new Signature("7-Zip", "7z\\xBC\\xAF", "unpack it with 7z x"),
          new Signature("RAR", "Rar!", "unpack it with unrar x"));

  private OtherFormats() {}

  public static MatrixFormatException refusal(Source source, String format, String remedy) {
    return source.error("the format seems to be " + format + ", which is not read; " + remedy);
  }

  /** Takes the start of a file that has no binary format of ours. */
  public static void refuseBinary(Source source, String start) throws MatrixFormatException {
    if (start.startsWith("# Created by Octave")) {
      throw refusal(source, "Octave's own text", AS_V7);
    }
    boolean utf16 = start.startsWith("\377\376") || start.startsWith("\376\377");
    if (!utf16 && start.chars().anyMatch(c -> c < '\t')) {
      for (Signature signature : BINARY) {
        if (Pattern.compile(signature.start()).matcher(start).lookingAt()) {
          throw refusal(source, signature.format(), signature.remedy());
        }
      }
      throw source.hasSuffix("mat")
          ? refusal(source, "MATLAB 4", AS_V7)
          : source.error(
              "the file is neither text nor of a binary format that is read; " + FROM_PYTHON);
    }
  }

  /** Some programs save their documents as ZIP files. */
  static void refuseDocument(Source archive, List<String> members) throws MatrixFormatException {
    if (members.contains("xl/workbook.xml") || members.contains("META-INF/manifest.xml")) {
      throw refusal(archive, "an Excel or OpenDocument workbook", AS_CSV);
    }
    if (members.stream().anyMatch(name -> name.endsWith("/data.pkl"))) {
      throw refusal(archive, "PyTorch", FROM_PYTHON);
    }
  }
}
