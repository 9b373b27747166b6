package io.slackwater.tape.read;

import io.slackwater.decode.field.DecimalMark;
import io.slackwater.files.OutputFile;
import io.slackwater.settings.Settings;
import io.slackwater.tape.format.InputFormat;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to read a tape, apart from its fields.
 *
 * @param format null to go by content
 */
record ReaderSettings(
    @Nullable InputFormat format,
    Order order,
    @Nullable DecimalMark decimalMark,
    boolean strict,
    @Nullable OutputFile rejects) {
  enum Order {
    ARRIVAL,
    FILE
  }

  static ReaderSettings from(Settings settings, List<Path> files) {
    return new ReaderSettings(
        settings.read(Tapes.INPUT_FORMAT, InputFormat::named).orElse(null),
        settings.choice(Tapes.ORDER, Order.class).orElse(Order.ARRIVAL),
        settings.choice(Tapes.DECIMAL_MARK, DecimalMark.class).orElse(null),
        settings.isOn(Tapes.STRICT),
        Tapes.rejectsFile(settings, files).orElse(null));
  }
}
