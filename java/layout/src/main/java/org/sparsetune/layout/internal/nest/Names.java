package org.sparsetune.layout.internal.nest;

/**
 * A dollar sign, which no user's name has, marks the names that we make: {@code bank$} is wholly
 * ours, and {@code sum$own} derives from the user's {@code sum}.
 */
public final class Names {
  /** The bank whose iterations are running. */
  public static final String BANK = "bank$";

  /** The bank whose copies the running thread reads. */
  public static final String HOME = "home$";

  private Names() {}

  /** Returns the name of a thread's or an iteration's own instance of a variable. */
  public static String own(String name) {
    return name + "$own";
  }

  /** Returns the variable of a loop over one dimension of a whole array. */
  public static String index(int dimension) {
    return "d" + dimension + "$";
  }

  public static String asWritten(String name) {
    int mark = name.indexOf('$');
    return mark < 0 ? name : name.substring(0, mark);
  }

  /** A user's name gets an underscore after it, and so never meets a name of C or of ours. */
  public static String inC(String name) {
    return name.endsWith("$")
        ? asWritten(name)
        : name.contains("$") ? name.replace('$', '_') : name + "_";
  }
}
