package io.slackwater.decode.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.slackwater.message.Printable;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The schemas of a Confluent-compatible registry. Each is fetched once. An id that it lacks is not
 * asked for again for a while, and a run of such ids is slowed down, never guessed at.
 */
public final class Registry implements Schemas.Lookup {
  private static final long serialVersionUID = 1L;
  private static final long UNKNOWN_FOR_MILLIS = 60_000;
  private static final long MILLIS_PER_MISS = 20;
  private static final long MISSES_AT_ONCE = 100;
  private static final int MOST_UNKNOWN = 10_000;

  private final RegistryClient client;
  private final Map<Integer, WriterSchema> known = new HashMap<>();
  private final Map<Integer, Long> unknownUntilMillis = new HashMap<>();
  private long nextMissMillis = Long.MIN_VALUE;

  public Registry(RegistryClient client) {
    this.client = client;
  }

  @Override
  public synchronized @Nullable WriterSchema find(int id) {
    if (known.containsKey(id)
        || client.timer().millis() < unknownUntilMillis.getOrDefault(id, Long.MIN_VALUE)) {
      return known.get(id);
    }
    JsonNode found = client.get("schemas/ids/" + id);
    if (found == null) {
      missed(id);
      return null;
    }
    var sources = new ArrayList<WriterSchema.Source>();
    add("schema " + id, found, new HashSet<>(), sources);
    String type = found.path("schemaType").asText("AVRO");
    if (!type.matches("AVRO|PROTOBUF|JSON")) {
      throw client.failure(
          "gives schema %d the type %s, which cannot be read."
              .formatted(id, Printable.quoted(type)));
    }
    var schema = new WriterSchema(id, WriterSchema.Type.valueOf(type), sources, "");
    known.put(id, schema);
    return schema;
  }

  private void add(
      String name, JsonNode schema, Set<String> seen, List<WriterSchema.Source> sources) {
    for (JsonNode reference : schema.path("references")) {
      String path =
          "subjects/%s/versions/%d"
              .formatted(
                  URLEncoder.encode(reference.path("subject").asText(), UTF_8).replace("+", "%20"),
                  reference.path("version").asInt());
      if (seen.add(reference.path("name").asText())) {
        // A subject that was deleted still serves the schemas that refer to it.
        JsonNode referred = client.get(path + "?deleted=true");
        if (referred == null) {
          throw client.failure("lacks %s, which %s refers to.".formatted(path, Printable.of(name)));
        }
        add(reference.path("name").asText(), referred, seen, sources);
      }
    }
    sources.add(new WriterSchema.Source(name, schema.path("schema").asText()));
  }

  private void missed(int id) {
    long nowMillis = client.timer().millis();
    if (unknownUntilMillis.size() >= MOST_UNKNOWN) {
      unknownUntilMillis.clear();
    }
    unknownUntilMillis.put(id, nowMillis + UNKNOWN_FOR_MILLIS);
    nextMissMillis =
        Math.max(nextMissMillis, nowMillis - MISSES_AT_ONCE * MILLIS_PER_MISS) + MILLIS_PER_MISS;
    client.timer().pause(Math.max(0, nextMissMillis - nowMillis));
  }
}
