package io.slackwater.report.html.model;

/** One policy, event by event. */
record PolicyReplay(int policy, Plot plot, Track track, CorrectionLog.Extract ledger) {}
