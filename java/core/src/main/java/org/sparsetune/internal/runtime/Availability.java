package org.sparsetune.internal.runtime;

import org.jspecify.annotations.Nullable;

/** Something that a back end needs, or else the reason that it is missing. */
public record Availability<T>(@Nullable T value, String reason, @Nullable Throwable cause) {
  public static <T> Availability<T> of(T value) {
    return new Availability<>(value, "", null);
  }

  public static <T> Availability<T> missing(String reason, @Nullable Throwable cause) {
    return new Availability<>(null, reason, cause);
  }

  public T orThrow(String backend) {
    if (value == null) {
      throw new UnsupportedOperationException(
          "the " + backend + " back end is needed, but " + reason, cause);
    }
    return value;
  }
}
