package io.slackwater.capture;

import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.schema.RegistryClient;
import io.slackwater.decode.schema.Schemas;
import io.slackwater.settings.Settings;
import io.slackwater.settings.Variables;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a recording keeps of each message, and of how to read it.
 *
 * @param schemaSettings the keys that named the schemas, with no secret and no folder
 * @param onlyMapped if it is not null, a message keeps only these fields
 */
public record TapeContents(
    Schemas schemas, Map<String, String> schemaSettings, @Nullable FieldMapping onlyMapped) {
  public static TapeContents from(Settings settings, Variables variables, boolean onlyFields) {
    Schemas schemas = Schemas.from(settings, variables);
    var named = new TreeMap<String, String>();
    settings
        .read(RegistryClient.URL, variables::expand)
        .ifPresent(url -> named.put(RegistryClient.URL.name(), RegistryClient.withoutSecret(url)));
    settings
        .path(Schemas.FILE)
        .ifPresent(file -> named.put(Schemas.FILE.name(), String.valueOf(file.getFileName())));
    settings.text(Schemas.MESSAGE).ifPresent(message -> named.put(Schemas.MESSAGE.name(), message));
    return new TapeContents(schemas, named, onlyFields ? FieldMapping.from(settings) : null);
  }
}
