package org.sparsetune.io.internal.market;

import java.io.IOException;
import org.sparsetune.io.internal.entries.Batch;
import org.sparsetune.io.internal.entries.Sink;
import org.sparsetune.io.internal.text.Chunks;
import org.sparsetune.io.internal.text.Fields;
import org.sparsetune.io.internal.text.Text;

/** Reads a Matrix Market file. Chunks are parsed in parallel, and passed on in their order. */
public final class MatrixMarket {
  private final Header header;
  private final Sink sink;
  private final Batch placed;
  private long found;

  // The position of an array's last value.
  private int row;
  private int column;

  private MatrixMarket(Header header, Sink sink) {
    this.header = header;
    this.sink = sink;
    placed = new Batch(header.shape().mirror());
    row = header.firstRow(0) - 1;
  }

  /** Reads on from the banner. */
  public static void read(Text text, Fields fields, int threads, Sink sink) throws IOException {
    Header header = Header.read(text, fields, sink.takesComplex());
    int entryBytes = !header.coordinate() ? 0 : header.pattern() ? 8 : 16;
    sink.begin(header.shape(), header.comments(), text.source.size(), entryBytes, fields::error);
    new MatrixMarket(header, sink).readBody(text, fields, threads);
  }

  private void readBody(Text text, Fields fields, int threads) throws IOException {
    EntryLines first = new EntryLines(header, fields);
    first.parse();
    store(first);
    long lines = fields.line;
    try (Chunks<EntryLines> chunks =
        new Chunks<>(text, threads, more -> new EntryLines(header, more))) {
      for (EntryLines chunk = chunks.next(first); chunk != null; chunk = chunks.next(chunk)) {
        chunk.follow(lines);
        lines = chunk.fields.line;
        store(chunk);
      }
    }
    sink.drain(placed);
    if (found != header.shape().entries()) {
      fields.line = lines;
      throw fields.error(header.wrongCount(found));
    }
  }

  private void store(EntryLines lines) {
    found += lines.count;
    if (found > header.shape().entries()) {
      return; // only counted, for the message
    }
    if (header.coordinate()) {
      sink.drain(lines.batch);
      return;
    }
    for (int k = 0; k < lines.batch.size; k++) {
      if (++row == header.shape().rows()) {
        row = header.firstRow(++column);
      }
      double re = lines.batch.values[k];
      double im = header.shape().complex() ? lines.batch.imaginary[k] : 0;
      if (re != 0 || im != 0 || sink.wantsVector()) {
        placed.add(header.shape(), row, column, re, im, sink);
      }
    }
  }
}
