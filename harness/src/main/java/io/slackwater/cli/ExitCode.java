package io.slackwater.cli;

/** How a command ended. Scripts rely on the numbers. */
enum ExitCode {
  DONE(0),
  /** A budget, an alarm, a finding, or engines that disagree. */
  CHECK_FAILED(1),
  BAD_INPUT(2),
  /** A broker, a disk or Flink failed. */
  RUN_FAILED(3);

  final int number;

  ExitCode(int number) {
    this.number = number;
  }

  static ExitCode checkPassed(boolean passed) {
    return passed ? DONE : CHECK_FAILED;
  }
}
