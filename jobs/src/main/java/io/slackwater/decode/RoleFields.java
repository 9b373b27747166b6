package io.slackwater.decode;

import io.slackwater.event.Role;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides which fields fill which roles. Tapes and production share these rules. */
@SuppressWarnings("EnumOrdinal") // A role's slot in a row is its ordinal.
public final class RoleFields implements FieldSelection {
  /** The event time falls back on one of these, if the record has just one. */
  private static final List<String> TIME_NAMES = List.of("ts", "time", "timestamp");

  private static final List<Role> ROLES = List.of(Role.values());
  private static final int FIRST_TIME_SLOT = ROLES.size();

  // Ranks. A field's depth is added to the exact and the loose, so that "a.b" beats a's b.
  private static final int ENVELOPE_FIRST = 0;
  private static final int EXACT = 1;
  private static final int ENVELOPE = 300;
  private static final int LOOSE = 400;
  private static final int FALLBACK = 700;

  private record Want(Role role, int slot, String name, String plain, boolean guessed) {}

  private final FieldMapping mapping;
  private final List<Want> wants = new ArrayList<>();
  private final @Nullable Consumer<String> onField;

  public RoleFields(FieldMapping mapping) {
    this(mapping, null);
  }

  /** Also tells {@code onField} of every field met, however deep, which is slow. */
  public RoleFields(FieldMapping mapping, @Nullable Consumer<String> onField) {
    this.mapping = mapping;
    this.onField = onField;
    for (Role role : ROLES) {
      want(role, role.ordinal(), mapping.named(role).orElse(ownName(role)));
    }
    if (mapping.named(Role.EVENT_TIME).isEmpty()) {
      TIME_NAMES.forEach(
          name -> want(Role.EVENT_TIME, FIRST_TIME_SLOT + TIME_NAMES.indexOf(name), name));
    }
  }

  FieldMapping mapping() {
    return mapping;
  }

  /** The name that fills a role with no guessing: {@code event_time}. */
  public static String ownName(Role role) {
    return role.name().toLowerCase(Locale.ROOT);
  }

  /** The cell that fills this role in the row's present record. */
  static Field cell(Fields row, Role role) {
    Field own = row.cell(role.ordinal());
    if (role != Role.EVENT_TIME || own.isPresent()) {
      return own;
    }
    Field lone = own;
    for (int slot = FIRST_TIME_SLOT; slot < row.cells().size(); slot++) {
      if (row.cell(slot).isPresent()) {
        if (lone.isPresent()) {
          return own;
        }
        lone = row.cell(slot);
      }
    }
    return lone;
  }

  /** The roles that a field may fill. */
  public static Set<Role> roles(@Nullable Binding binding) {
    Set<Role> roles = EnumSet.noneOf(Role.class);
    for (Binding claim = binding; claim != null; claim = claim.next()) {
      roles.add(claim.slot() < FIRST_TIME_SLOT ? ROLES.get(claim.slot()) : Role.EVENT_TIME);
    }
    return roles;
  }

  @Override
  public int slots() {
    return FIRST_TIME_SLOT + (mapping.named(Role.EVENT_TIME).isEmpty() ? TIME_NAMES.size() : 0);
  }

  @Override
  public @Nullable Binding bind(String path, int depth) {
    announce(path);
    String plain = Names.plain(path);
    Binding binding = null;
    for (Want want : wants) {
      if (want.plain().equals(plain)) {
        binding = claim(want, path, (want.name().equals(path) ? EXACT : LOOSE) + depth, binding);
      }
    }
    return binding;
  }

  /** As {@link #bind}, for a column that can also be named by its number, from 1. */
  public @Nullable Binding bindColumn(String name, int number) {
    Binding binding = bind(name, 1);
    for (Want want : wants) {
      if (want.name().equals(Integer.toString(number))) {
        binding = claim(want, name, FALLBACK, binding);
      }
    }
    return binding;
  }

  /** As {@link #bind}, for a part of a Kafka envelope, some of which fill roles by default. */
  @Nullable Binding bindEnvelope(String name) {
    announce(name);
    Binding binding = null;
    for (Want want : wants) {
      if (want.name().equals(name)) {
        binding = claim(want, name, ENVELOPE, binding);
      } else if (want.guessed() && want.role() == KafkaFields.defaultRole(name)) {
        // Watermarks follow the real partition, whatever the value calls its own fields.
        int rank = want.role() == Role.PARTITION ? ENVELOPE_FIRST : FALLBACK;
        binding = claim(want, name, name.equals(KafkaFields.ARRIVAL) ? rank - 1 : rank, binding);
      }
    }
    return binding;
  }

  @Override
  public boolean leadsOn(String path) {
    String prefix = Names.plain(path) + ".";
    return onField != null || wants.stream().anyMatch(want -> want.plain().startsWith(prefix));
  }

  public boolean wantsHeaders() {
    return onField != null || namesHeaders();
  }

  public boolean namesHeaders() {
    return wants.stream().anyMatch(want -> want.name().startsWith(KafkaFields.HEADERS));
  }

  /** Whether an event can be made from a Kafka message only if its value is readable. */
  boolean needsValue() {
    return ROLES.stream()
        .filter(role -> role == Role.EVENT_TIME || mapping.demands(role))
        .anyMatch(role -> !mapping.named(role).orElse("").startsWith(KafkaFields.PREFIX));
  }

  private void want(Role role, int slot, String name) {
    if (!name.isEmpty()) {
      wants.add(new Want(role, slot, name, Names.plain(name), mapping.named(role).isEmpty()));
    }
  }

  private Binding claim(Want want, String field, int rank, @Nullable Binding next) {
    return new Binding(
        field, want.slot(), rank, want.guessed(), mapping.timestamps(want.role(), field), next);
  }

  private void announce(String field) {
    if (onField != null) {
      onField.accept(field);
    }
  }
}
