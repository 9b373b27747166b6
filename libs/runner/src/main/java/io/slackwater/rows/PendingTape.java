package io.slackwater.rows;

import io.slackwater.message.Futures;
import io.slackwater.message.Notice;
import io.slackwater.tape.TapeListener;
import io.slackwater.tape.TapeMessages;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * A tape that another thread reads. Its notices and faults wait until it is asked for, so that they
 * keep their place among the script's.
 */
final class PendingTape implements TapeListener, AutoCloseable {
  private final List<Notice> held = new ArrayList<>();
  private final TapeListener listener;
  private final CompletableFuture<TapeMessages> tape;
  private final CompletableFuture<TapeMessages.Values> values = new CompletableFuture<>();
  private boolean isAwaited;

  PendingTape(
      BiFunction<TapeListener, Consumer<TapeMessages.Values>, TapeMessages> reader,
      Executor thread,
      TapeListener listener) {
    this.listener = listener;
    this.tape = CompletableFuture.supplyAsync(() -> reader.apply(this, values::complete), thread);
  }

  /** Known as soon as its files are open. */
  TapeMessages.Values values() {
    CompletableFuture.anyOf(values, tape).exceptionally(fault -> null).join();
    return values.isDone() ? values.join() : await().values();
  }

  TapeMessages await() {
    synchronized (this) {
      isAwaited = true;
      held.forEach(listener::accept);
      held.clear();
    }
    return Futures.join(tape);
  }

  @Override
  public synchronized void accept(Notice notice) {
    if (isAwaited) {
      listener.accept(notice);
    } else {
      held.add(notice);
    }
  }

  @Override
  public synchronized void progress(double share) {
    if (isAwaited) {
      listener.progress(share);
    }
  }

  @Override
  public void close() {
    var unused = tape.thenAccept(TapeMessages::close);
  }
}
