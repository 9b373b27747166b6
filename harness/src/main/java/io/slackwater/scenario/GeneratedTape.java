package io.slackwater.scenario;

import io.slackwater.decode.EventDetail;
import io.slackwater.decode.FieldMapping;
import io.slackwater.files.Scratch;
import io.slackwater.settings.Settings;
import io.slackwater.tape.Provenance;
import io.slackwater.tape.Reading;
import io.slackwater.tape.Tape;
import io.slackwater.tape.TapeListener;
import io.slackwater.tape.read.Tapes;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * A scenario's generated tape. It goes through a temporary file, so that every tape flag applies.
 */
record GeneratedTape(Tape file, Scratch scratch) implements Tape {
  static Tape open(Settings generate, Settings settings, TapeListener listener) {

    Scratch scratch = Scratch.folder();
    try {
      Path path = Scenario.generate(generate, scratch, listener::progress);
      return new GeneratedTape(
          Tapes.open(List.of(path), settings, InputStream.nullInputStream(), listener), scratch);
    } catch (RuntimeException e) {
      scratch.close();
      throw e;
    }
  }

  @Override
  public <R> R play(EventDetail detail, Function<Reading, R> pass) {
    return file.play(detail, pass);
  }

  @Override
  public void expectSeveralPasses() {
    file.expectSeveralPasses();
  }

  @Override
  public FieldMapping mapping() {
    return file.mapping();
  }

  @Override
  public Provenance provenance() {
    Provenance read = file.provenance();
    return new Provenance(
        List.of("generated"),
        read.format(),
        read.fingerprint(),
        read.rejected(),
        read.timesOutOfRange(),
        read.fields());
  }

  @Override
  public void close() {
    file.close();
    scratch.close();
  }
}
