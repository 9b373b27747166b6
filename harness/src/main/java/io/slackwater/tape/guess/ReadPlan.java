package io.slackwater.tape.guess;

import io.slackwater.decode.FieldMapping;
import io.slackwater.event.Role;
import io.slackwater.tape.format.TapeFile;
import io.slackwater.tape.read.ReaderSettings;
import java.util.List;
import java.util.Map;

/**
 * How a tape will be read.
 *
 * @param files those that have anything in them
 * @param mapping with each guess about fields and units made, once for the whole tape
 * @param fields those that the sample had
 * @param awaited roles whose field the sample lacked, and that may yet turn up
 */
public record ReadPlan(
    List<TapeFile> files,
    ReaderSettings settings,
    FieldMapping mapping,
    Map<Role, String> fields,
    List<Role> awaited) {

  /** Opens a message about the whole tape. */
  public String name() {
    return files.size() == 1 ? files.get(0).input().name() : "The tape";
  }

  public boolean fills(Role role, String field) {
    return field.equals(fields.get(role));
  }
}
