package io.slackwater.tape.format;

import io.slackwater.decode.RoleFields;
import io.slackwater.decode.field.DecimalMark;
import org.jspecify.annotations.Nullable;

/** One way of writing records down. To add one, also list it in {@link InputFormat}. */
public interface Format {
  boolean recognises(Head head);

  /** Works out from a file's opening how to read the rest. */
  Dialect open(Head head, Hints hints);

  /** What the user has said of the tape. */
  record Hints(RoleFields fields, @Nullable DecimalMark decimalMark, GivenSchemas schemas) {}
}
