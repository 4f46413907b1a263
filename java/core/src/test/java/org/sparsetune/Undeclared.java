package org.sparsetune;

/** Throws checked exceptions without declaring them, as Kotlin and Scala do. */
public final class Undeclared {
  private Undeclared() {}

  @SuppressWarnings({"unchecked", "DoNotCallSuggester"}) // T is inferred as RuntimeException
  public static <T extends Throwable> void raise(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
