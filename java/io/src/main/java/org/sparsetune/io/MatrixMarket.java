package org.sparsetune.io;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Reads a Matrix Market file. Chunks are parsed in parallel, and passed on in their order. */
final class MatrixMarket {
  /** One thread reads and stores for all, and it keeps up with about this many. */
  private static final int MOST_THREADS = 12;

  /** A chunk that is being parsed. The future says whether that went well. */
  private record Pending(EntryLines lines, int start, Future<Boolean> parsed) {}

  private final Header header;
  private final Sink sink;
  private final Batch placed;
  private long found;
  private long linesBefore;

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
  static void read(Text text, Fields fields, int threads, Sink sink) throws IOException {
    Header header = Header.read(text, fields);
    Optional<String> objection =
        header
            .shape()
            .objection(text.source.size(), !header.coordinate() ? 0 : header.pattern() ? 8 : 16)
            .or(() -> sink.begin(header.shape(), header.comments()));
    if (objection.isPresent()) {
      throw fields.error(objection.get());
    }
    long found = readBody(header, text, fields, threads, sink);
    if (found != header.shape().entries()) {
      throw fields.error(header.wrongCount(found));
    }
  }

  /** Returns the number of entry lines, and leaves {@code fields} at the last line's number. */
  static long readBody(Header header, Text text, Fields fields, int threads, Sink sink)
      throws IOException {
    MatrixMarket body = new MatrixMarket(header, sink);
    EntryLines first = new EntryLines(header, fields);
    do {
      first.parse();
      body.store(first);
    } while (threads == 1 && text.fill(fields));
    body.linesBefore = fields.line;
    if (threads > 1 && text.fill(fields)) {
      body.readInParallel(
          text,
          first,
          Math.min(threads, Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors())));
      fields.line = body.linesBefore;
    }
    sink.drain(body.placed);
    return body.found;
  }

  private void readInParallel(Text text, EntryLines filled, int threads) throws IOException {
    Deque<Pending> pending = new ArrayDeque<>();
    try (ExecutorService pool =
        Executors.newFixedThreadPool(
            threads, Thread.ofPlatform().daemon().name("sparsetune-reader").factory())) {
      EntryLines free = filled;
      do {
        EntryLines lines = free;
        lines.fields.line = 0;
        pending.add(new Pending(lines, lines.fields.next, pool.submit(() -> parses(lines))));
        free =
            pending.size() <= 2 * threads
                ? new EntryLines(header, text.newFields())
                : finish(pending.remove());
      } while (text.fill(free.fields));
      while (!pending.isEmpty()) {
        finish(pending.remove());
      }
    }
  }

  private static boolean parses(EntryLines lines) {
    try {
      lines.parse();
      return true;
    } catch (MatrixFormatException e) {
      return false;
    }
  }

  private EntryLines finish(Pending chunk) throws IOException {
    Fields fields = chunk.lines().fields;
    if (!await(chunk.parsed())) {
      // Only now is the number of the chunk's first line known, so it fails again with that.
      fields.next = chunk.start();
      fields.line = linesBefore;
      chunk.lines().parse();
    }
    linesBefore += fields.line;
    store(chunk.lines());
    return chunk.lines();
  }

  private static boolean await(Future<Boolean> parsed) throws IOException {
    try {
      return parsed.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("reading was interrupted");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new IllegalStateException(e);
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
      if (lines.batch.values[k] != 0 || sink.keepsZeros()) {
        placed.add(row, column, lines.batch.values[k], sink);
      }
    }
  }
}
