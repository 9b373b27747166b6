package io.slackwater.replay;

/** Where a window stands at the snapshot. */
public enum WindowStatus {
  OPEN,
  SETTLED,
  /** An event changed it after it closed. */
  CORRECTED;

  public static WindowStatus of(boolean open, long changesAfterClosing) {
    return open ? OPEN : changesAfterClosing > 0 ? CORRECTED : SETTLED;
  }
}
