package io.slackwater.input;

import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/** Tells Flink to use the {@link IncomingSerializer}. */
final class IncomingType extends TypeInformation<Incoming> {
  private static final long serialVersionUID = 1L;

  @Override
  public TypeSerializer<Incoming> createSerializer(SerializerConfig config) {
    return new IncomingSerializer();
  }

  @Override
  public Class<Incoming> getTypeClass() {
    return Incoming.class;
  }

  @Override
  public boolean isBasicType() {
    return false;
  }

  @Override
  public boolean isTupleType() {
    return false;
  }

  @Override
  public boolean isKeyType() {
    return false;
  }

  @Override
  public int getArity() {
    return 1;
  }

  @Override
  public int getTotalFields() {
    return 1;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof IncomingType;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof IncomingType;
  }

  @Override
  public int hashCode() {
    return 1;
  }

  @Override
  public String toString() {
    return "Incoming";
  }
}
