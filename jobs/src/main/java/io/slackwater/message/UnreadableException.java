package io.slackwater.message;

/** One record cannot be read. It has no stack trace, since a stream may hold millions of them. */
public final class UnreadableException extends Exception {
  private static final long serialVersionUID = 1L;

  private final String reason;
  private final boolean stopsTape;

  public UnreadableException(String reason) {
    this(reason, false);
  }

  private UnreadableException(String reason, boolean stopsTape) {
    super(reason, null, false, false);
    this.reason = reason;
    this.stopsTape = stopsTape;
  }

  /** A record that is past a limit, or that needs a setting which the user must choose. */
  public static UnreadableException stoppingTape(String reason) {
    return new UnreadableException(reason, true);
  }

  public String reason() {
    return reason;
  }

  /** Whether a replay stops here. Production never does. */
  public boolean stopsTape() {
    return stopsTape;
  }

  /** The same fault, with {@code subject} in front of its reason. */
  public UnreadableException about(String subject) {
    return new UnreadableException(subject + " " + reason, stopsTape);
  }
}
