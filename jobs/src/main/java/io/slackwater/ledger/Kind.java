package io.slackwater.ledger;

import io.slackwater.window.Cause;
import org.jspecify.annotations.Nullable;

/** Why a revision was published. */
public enum Kind {
  /** The window closed. */
  ON_TIME,
  /** An event came within allowed lateness. */
  CORRECTED,
  /** A late event was folded in. */
  BACKFILLED,
  /** The session merged into another, and no longer exists. */
  SUPERSEDED;

  /** The reason in words, naming the event behind it where that is known. */
  public String reason(@Nullable Cause cause) {
    String noun = cause != null && cause.retraction() ? "retraction" : "event";
    String article = noun.equals("event") ? "an " : "a ";
    String event = cause == null || cause.id().isEmpty() ? article + noun : noun + " " + cause.id();
    return switch (this) {
      case ON_TIME -> "the window closed";
      case CORRECTED -> event + " arrived within allowed lateness";
      case BACKFILLED -> event + " arrived late and was backfilled";
      case SUPERSEDED -> "the session merged into another";
    };
  }
}
