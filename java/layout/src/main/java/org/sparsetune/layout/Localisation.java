package org.sparsetune.layout;

import java.util.List;
import java.util.StringJoiner;
import org.sparsetune.layout.internal.place.Alignment;
import org.sparsetune.layout.internal.place.Fraction;

/**
 * For each group of parallel loops and the arrays that they share: maps onto one line of virtual
 * processors that keep every access within a constant distance of its iteration, or the accesses
 * that rule that out, with maps for the rest.
 */
public final class Localisation {
  /**
   * Parallel loops, and the arrays that they tie together.
   *
   * @param localisable whether its accesses stay near their iterations, but for those that all
   *     threads make alike and for conflicts that make up less than 5%
   * @param distance q, the furthest that an access lies from its iteration; infinite if it is not
   *     localisable
   * @param maps each loop's and each array's, as text; they serve the accesses that run most often
   * @param conflicts accesses that no maps suit together
   */
  public record Group(
      List<String> arrays,
      boolean localisable,
      double distance,
      List<String> maps,
      List<String> conflicts) {}

  final Program program;
  final Alignment alignment;
  private final List<Group> groups;

  private Localisation(Program program) {
    this.program = program;
    alignment = new Alignment(program.kernel);
    groups = alignment.groups();
  }

  public static Localisation of(Program program) {
    return new Localisation(program);
  }

  public List<Group> groups() {
    return groups;
  }

  /**
   * Returns the arrays that no parallel loop indexes, or next to none. All threads read them alike.
   */
  public List<String> shared() {
    return alignment.shared();
  }

  /** Returns whether there is a group, and all are localisable. */
  public boolean localisable() {
    return !groups.isEmpty() && groups.stream().allMatch(Group::localisable);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("\n");
    program.notes().forEach(text::add);
    for (Group group : groups) {
      text.add(
          String.join(", ", group.arrays())
              + (group.localisable()
                  ? ": localisable, q = " + Fraction.near(group.distance())
                  : ": not localisable as a whole"));
      group.maps().forEach(map -> text.add("  " + map));
      if (!group.conflicts().isEmpty()) {
        text.add("  These accesses conflict, and the maps serve those that run most often:");
        group.conflicts().forEach(access -> text.add("    " + access));
      }
    }
    if (groups.isEmpty()) {
      text.add("There is nothing to cut into blocks: no parallel loop indexes an array.");
    }
    return text.toString();
  }
}
