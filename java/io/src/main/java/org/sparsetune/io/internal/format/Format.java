package org.sparsetune.io.internal.format;

import java.io.IOException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.sparsetune.io.internal.binary.Npy;
import org.sparsetune.io.internal.bytes.Archive;
import org.sparsetune.io.internal.bytes.OtherFormats;
import org.sparsetune.io.internal.bytes.Source;

/** The formats that are read, and how each is told from its first bytes. */
enum Format {
  /** Matrix Market or Harwell-Boeing. */
  MATRIX_TEXT,
  /** The only ZIP file that is not opened as an archive. */
  SPARSE_NPZ,
  NPY,
  MATLAB,
  PETSC,
  DIMACS,
  METIS,
  /** Any other text: edges, entries or numbers in columns. */
  TABLE;

  private static final int HEADER_CHARS = 512;

  private static final String BOEING_HEADER =
      "(?i)\\d\\s*[\r\n]\\s*+[RCIPQ][URSHZ][AE](\\s++\\d++){3}|[\r\n][RCIPQ][URSHZ][AE] {11}";

  static Format of(Source source) throws IOException {
    String start = source.start();
    if (Archive.isZip(start)) {
      return SPARSE_NPZ;
    }
    if (start.startsWith(Npy.MAGIC)) {
      return NPY;
    }
    // The version and the byte order mark end the header of a MAT-file.
    if (start.startsWith("\0\1IM", 124) || start.startsWith("\1\0MI", 124)) {
      return MATLAB;
    }
    if (start.startsWith("\0\022{") || start.startsWith("\0\0\0\0\0\022{")) {
      return PETSC;
    }
    // UTF-16 differs from ASCII only by its byte order mark and its zeros.
    String text = start.replace("\0", "");
    String header = text.substring(0, Math.min(text.length(), HEADER_CHARS));
    if (header.toLowerCase(Locale.ROOT).contains("%matrixmarket")) {
      return MATRIX_TEXT;
    }
    OtherFormats.refuseBinary(source, start);
    if (Pattern.compile(BOEING_HEADER).matcher(header).find()) {
      return MATRIX_TEXT;
    }
    if (isDimacs(text, start.length() == Source.START_BYTES)) {
      return DIMACS;
    }
    // Under such a name, only bare numbers are a table. Anything else is a header with a fault.
    if (source.hasSuffix("mtx|mm")
        ? !withoutMark(text).strip().matches("(?s)[-\\d].*")
        : source.hasSuffix("rb|hb|[ricp][usrhz]a")) {
      return MATRIX_TEXT;
    }
    return source.hasSuffix("graph|metis|chaco") ? METIS : TABLE;
  }

  private static String withoutMark(String text) {
    return text.replaceFirst("^(ï»¿|ÿþ|þÿ)", "");
  }

  private static boolean isDimacs(String text, boolean goesOn) {
    for (String line : withoutMark(text).lines().map(String::strip).toList()) {
      if (!line.isEmpty() && !line.matches("(?is)c(\\s.*)?")) {
        return line.matches("(?is)p\\s++[a-z]++\\s++\\d++\\s++\\d++(\\s.*)?");
      }
    }
    return goesOn && !text.isBlank();
  }
}
