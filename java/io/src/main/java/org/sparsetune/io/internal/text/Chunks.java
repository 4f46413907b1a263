package org.sparsetune.io.internal.text;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Has threads parse a text's chunks ahead, and hands them over in their order. */
public final class Chunks<P extends Chunks.Parser> implements AutoCloseable {
  /** One thread reads and stores for all, and it keeps up with about this many. */
  private static final int MOST_THREADS = 12;

  /** Holds a chunk, and what was made of it. */
  public interface Parser {
    Fields fields();

    /** Runs on any thread, before the numbers of the chunk's lines are known. */
    void parseAhead();
  }

  private final Text text;
  private final int threads;
  private final Function<Fields, P> parsers;
  private final Deque<Future<P>> pending = new ArrayDeque<>();
  private @Nullable ExecutorService pool;

  public Chunks(Text text, int threads, Function<Fields, P> parsers) {
    this.text = text;
    this.threads =
        Math.min(threads, Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors()));
    this.parsers = parsers;
  }

  /** Takes back the parser of the last chunk, and returns that of the next, or null at the end. */
  public @Nullable P next(P done) throws IOException {
    if (threads == 1) {
      return text.fill(done.fields()) ? parsed(done) : null;
    }
    boolean more = submit(done);
    while (more && pending.size() <= 2 * threads) {
      more = submit(parsers.apply(text.newFields()));
    }
    return pending.isEmpty() ? null : await(pending.remove());
  }

  private P parsed(P parser) {
    parser.parseAhead();
    return parser;
  }

  private boolean submit(P parser) throws IOException {
    if (!text.fill(parser.fields())) {
      return false;
    }
    if (pool == null) {
      pool =
          Executors.newFixedThreadPool(
              threads, Thread.ofPlatform().daemon().name("sparsetune-reader").factory());
    }
    pending.add(pool.submit(() -> parsed(parser)));
    return true;
  }

  private P await(Future<P> parsed) throws IOException {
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

  @Override
  public void close() {
    if (pool != null) {
      pool.close();
    }
  }
}
