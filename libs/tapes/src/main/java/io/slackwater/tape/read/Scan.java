package io.slackwater.tape.read;

import io.slackwater.decode.EventDetail;
import io.slackwater.decode.KafkaFields;
import io.slackwater.decode.field.TextCache;
import io.slackwater.event.Role;
import io.slackwater.message.Futures;
import io.slackwater.message.RunFailedException;
import io.slackwater.tape.format.Fingerprint;
import io.slackwater.tape.format.RecordSource;
import io.slackwater.tape.format.TapeFile;
import io.slackwater.tape.guess.ReadPlan;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a tape's files, on all cores. Each thread in turn reads a block and takes the next
 * place in a queue, then decodes on its own, so batches come out in file order. The caller does so
 * too while it waits, which is faster than having one thread more than there are cores.
 */
final class Scan implements AutoCloseable {
  private static final int MOST_THREADS = 16;
  private static final long HEAP_PER_THREAD = 32 << 20;

  /** For a batch, {@code RECORDS} keeps each element, and {@code MESSAGES} the batch, once. */
  enum Originals {
    NONE,
    RECORDS,
    MESSAGES
  }

  /**
   * What to read, and what to keep of it.
   *
   * @param originals what to keep of each record's content
   */
  record Request(
      ReadPlan plan,
      ReaderSettings settings,
      EventDetail detail,
      Originals originals,
      DoubleConsumer progress) {}

  private final Request request;
  private final List<TapeFile> files;
  final Fingerprint fingerprint;
  private final TextCache texts = new TextCache();

  private final List<Thread> threads = new ArrayList<>();
  private final Queue<CompletableFuture<Optional<Batch>>> queue = new ConcurrentLinkedQueue<>();
  private final Semaphore freePlaces;

  // These belong to the thread that holds the turn.
  private final Object turn = new Object();
  private int fileIndex;
  private @Nullable RecordSource source;
  private @Nullable BlockDecoder unfinished;
  private volatile boolean stopped;

  // These belong to the caller.
  private final Worker caller = new Worker();
  private @Nullable Batch previous;
  private final Long2LongOpenHashMap latestArrivals = new Long2LongOpenHashMap();
  private final @Nullable CommitOrder commits;
  private long position;
  private boolean ended;

  Scan(Request request) {
    this.request = request;
    this.files = request.plan().files();
    this.commits = request.plan().followsCommits() ? new CommitOrder() : null;
    this.fingerprint = new Fingerprint(request.plan().bytes());
    Runtime runtime = Runtime.getRuntime();
    long affordable = Math.max(1, Math.min(MOST_THREADS, runtime.maxMemory() / HEAP_PER_THREAD));
    int count = (int) Math.min(runtime.availableProcessors(), affordable);
    this.freePlaces = new Semaphore(4 * count);
    for (int i = 1; i < count; i++) {
      var thread = new Thread(this::work, "tape-reader-" + i);
      thread.setDaemon(true);
      threads.add(thread);
    }
    threads.forEach(Thread::start);
  }

  /** The next batch, or null at the end. */
  @Nullable Batch next() {
    Batch batch = ended ? null : take().orElse(null);
    if (batch == null) {
      ended = true;
      return null;
    }
    batch.firstLine =
        previous != null && previous.file.input().equals(batch.file.input())
            ? previous.firstLine + previous.lines
            : batch.file.dialect().firstLine();
    if (batch.isDump() && request.plan().fills(Role.ARRIVAL_TIME, KafkaFields.TIMESTAMP)) {
      batch.fillArrivals(latestArrivals);
    }
    if (commits != null) {
      commits.place(batch);
    }
    if (request.detail() != EventDetail.TIMES) {
      batch.place(position);
    }
    position += batch.events.size() - batch.filteredEvents;
    previous = batch;
    fingerprint.tell(request.progress());
    return batch;
  }

  @Override
  public void close() {
    stopped = true;
    threads.forEach(Thread::interrupt);
    // Otherwise the threads close it, since one may hold the turn while it waits on a pipe.
    if (threads.isEmpty()) {
      closeFile();
    }
  }

  private Optional<Batch> take() {
    if (Thread.currentThread().isInterrupted()) {
      throw new RunFailedException("Reading the tape was interrupted.");
    }
    while (!isNextReady() && !stopped && freePlaces.tryAcquire()) {
      caller.fillPlace();
    }
    CompletableFuture<Optional<Batch>> place = queue.poll();
    // A thread that ran out of memory may not even have taken its place.
    if (place == null) {
      throw new OutOfMemoryError("The tape's readers have stopped.");
    }
    try {
      return Futures.join(place);
    } finally {
      freePlaces.release();
    }
  }

  private boolean isNextReady() {
    CompletableFuture<Optional<Batch>> next = queue.peek();
    return next != null && next.isDone();
  }

  private void work() {
    var worker = new Worker();
    try {
      while (!stopped) {
        freePlaces.acquire();
        worker.fillPlace();
      }
    } catch (InterruptedException closed) {
      stopped = true;
    }
    synchronized (turn) {
      closeFile();
    }
  }

  private final class Worker {
    private @Nullable BlockDecoder blocks;

    void fillPlace() {
      var place = new CompletableFuture<Optional<Batch>>();
      try {
        fill(place);
      } catch (RuntimeException | Error e) {
        stopped = true;
        place.completeExceptionally(e);
      }
    }

    private void fill(CompletableFuture<Optional<Batch>> place) {
      BlockDecoder taken;
      synchronized (turn) {
        if (stopped) {
          return;
        }
        queue.add(place);
        taken = unfinished == null ? takeBlock() : unfinished;
        if (taken == null) {
          stopped = true;
          place.complete(Optional.empty());
          return;
        }
        if (taken.cursor.isOversize()) {
          // Keeping the turn leaves only one huge record in memory at a time.
          place.complete(Optional.of(taken.decode()));
          unfinished = taken.isUnfinished ? taken : null;
          blocks = null;
          return;
        }
      }
      place.complete(Optional.of(taken.decode()));
    }

    /** Null at the end of the last file. */
    private @Nullable BlockDecoder takeBlock() {
      for (; fileIndex < files.size(); fileIndex++) {
        TapeFile file = files.get(fileIndex);
        if (source == null) {
          source =
              file.records(
                  fingerprint,
                  request.originals() != Originals.NONE || request.settings().rejects() != null);
        }
        if (blocks == null || !blocks.source.equals(source)) {
          blocks = new BlockDecoder(file, source, request, texts);
        }
        if (blocks.cursor.nextBlock()) {
          return blocks;
        }
        closeFile();
      }
      return null;
    }
  }

  private void closeFile() {
    if (source != null) {
      source.close();
      source = null;
    }
  }
}
