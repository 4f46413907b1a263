package org.sparsetune.bench.scaling;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sparsetune.internal.runtime.Job;
import org.sparsetune.internal.runtime.Recorder;
import org.sparsetune.internal.runtime.Workers;

/** One run of a job on one thread, cut into the tasks that some processors would have shared. */
final class Recording implements Recorder {
  /** These only pass work on, so a fork is named after their caller. */
  private static final Set<String> RELAYS =
      Set.of("Recording", "Workers", "TaskTree", "Partition", "Passes", "PrefixSums");

  final Fork.Strand main = new Fork.Strand();

  private final int processors;
  private double[] seconds = new double[1024];
  private int spans;
  private Fork.Strand current = main;
  private int depth;
  private long since;

  private Recording(int processors) {
    this.processors = processors;
  }

  /** Records a job several times, and keeps each span's shortest time if the runs are alike. */
  static Recording of(Runnable job, int processors, int runs) {
    Recording best = new Recording(processors).run(job);
    for (int run = 1; run < runs; run++) {
      Recording next = new Recording(processors).run(job);
      if (next.spans == best.spans) {
        double[] earlier = best.seconds;
        Arrays.setAll(earlier, span -> Math.min(earlier[span], next.seconds[span]));
      } else if (next.seconds() < best.seconds()) {
        best = next;
      }
    }
    return best;
  }

  /** Runs a job that passes on an action, and returns the sites of that action's second run. */
  static Set<String> sitesOfRepeat(Consumer<Consumer<Runnable>> job, int processors) {
    Recording recording = new Recording(processors);
    List<Fork> forks = recording.main.forks();
    recording.run(
        () ->
            job.accept(
                action -> {
                  action.run();
                  forks.clear();
                  action.run();
                }));
    return forks.stream().map(Fork::site).collect(Collectors.toSet());
  }

  private Recording run(Runnable job) {
    since = System.nanoTime();
    Workers.record(this, job);
    endSpan();
    return this;
  }

  double seconds() {
    return Arrays.stream(seconds).sum();
  }

  double seconds(int span) {
    return seconds[span];
  }

  private void endSpan() {
    long end = System.nanoTime();
    seconds = spans < seconds.length ? seconds : Arrays.copyOf(seconds, 2 * spans);
    seconds[spans] = (end - since) * 1e-9;
    current.spans().add(spans++);
  }

  @Override
  public int processors() {
    return processors;
  }

  /** A job that starts inside a task is taken to find no idle processor. */
  @Override
  public void phase(Job job, int first, int count, int threads) {
    if (threads > 1 && depth == 0) {
      fork((task, member) -> job.run(first + task, member), count, threads, new int[0], true);
    } else {
      IntStream.range(first, first + count).forEach(task -> job.run(task, 0));
    }
  }

  @Override
  public void tree(Job job, int[] parent, boolean isUpward, int threads) {
    if (depth == 0) {
      fork(job, parent.length, threads, parent, isUpward);
    } else {
      phase((i, _) -> job.run(isUpward ? i : parent.length - 1 - i, 0), 0, parent.length, 1);
    }
  }

  @Override
  public void loop(Job piece, int count) {
    if (count > 1 && depth == 1) {
      fork(piece, count, processors, new int[0], true);
    } else {
      phase(piece, 0, count, 1);
    }
  }

  private void fork(Job job, int count, int threads, int[] parent, boolean isUpward) {
    endSpan();
    List<Fork.Strand> tasks = Stream.generate(Fork.Strand::new).limit(count).toList();
    Fork.Strand outer = current;
    outer.forks().add(new Fork(depth == 0 ? site() : "", threads, tasks, parent, isUpward));
    depth++;
    for (int i = 0; i < count; i++) {
      int task = isUpward ? i : count - 1 - i;
      current = tasks.get(task);
      since = System.nanoTime();
      job.run(task, 0);
      endSpan();
    }
    depth--;
    current = outer;
    since = System.nanoTime();
  }

  /** Names the two innermost methods on the stack that are no relays. */
  private static String site() {
    List<String> names =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .map(
                            frame -> outerClass(frame.getClassName()) + "." + frame.getMethodName())
                        .filter(name -> !RELAYS.contains(name.substring(0, name.indexOf('.'))))
                        .limit(2)
                        .toList());
    return String.join(" < ", names);
  }

  private static String outerClass(String name) {
    int inner = name.indexOf('$');
    return name.substring(name.lastIndexOf('.') + 1, inner < 0 ? name.length() : inner);
  }
}
