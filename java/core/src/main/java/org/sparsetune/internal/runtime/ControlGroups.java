package org.sparsetune.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/**
 * The memory limits of Linux's control groups. The limit of every group above a process binds it,
 * but the JDK reports only that of the process's own group.
 */
final class ControlGroups {
  private static final long NO_LIMIT = Long.MAX_VALUE;

  private ControlGroups() {}

  /**
   * Returns the lowest limit in bytes, or {@link Long#MAX_VALUE} if none can be seen.
   *
   * @param root the root of the file system
   */
  static long memoryLimit(Path root) {
    long limit = NO_LIMIT;
    List<String> mounts = lines(root.resolve("proc/self/mountinfo"));
    for (String membership : lines(root.resolve("proc/self/cgroup"))) {
      // A number, the controllers and the group. Version 2 names no controllers.
      String[] fields = membership.split(":", 3);
      if (fields.length == 3 && (fields[1].isEmpty() || namesMemory(fields[1]))) {
        for (String mount : mounts) {
          limit = Math.min(limit, limitUnder(root, mount, fields[1].isEmpty(), fields[2]));
        }
      }
    }
    return limit;
  }

  /** Takes a line of mountinfo, and returns the lowest limit of a group and its parents there. */
  private static long limitUnder(Path root, String mount, boolean version2, String group) {
    // It ends with the type, the source and the options. A space in a path is an octal escape.
    String[] fields = mount.split(" ", -1);
    int last = fields.length - 1;
    if (last < 9
        || !fields[last - 2].equals(version2 ? "cgroup2" : "cgroup")
        || !(version2 || namesMemory(fields[last]))) {
      return NO_LIMIT;
    }
    long limit = NO_LIMIT;
    try {
      // A container mounts only its own part of the tree.
      Path mounted = Path.of(fields[3].translateEscapes());
      Path top = root.resolve(fields[4].translateEscapes().substring(1));
      Path folder = top.resolve(mounted.relativize(Path.of(group))).normalize();
      for (; folder != null && folder.startsWith(top); folder = folder.getParent()) {
        limit = Math.min(limit, limitIn(folder, version2));
      }
    } catch (InvalidPathException e) {
      return NO_LIMIT; // the locale cannot spell the path
    }
    return limit;
  }

  private static long limitIn(Path folder, boolean version2) {
    List<String> lines = lines(folder.resolve(version2 ? "memory.max" : "memory.limit_in_bytes"));
    try {
      return lines.isEmpty() ? NO_LIMIT : Long.parseLong(lines.getFirst());
    } catch (NumberFormatException e) {
      return NO_LIMIT; // it is "max"
    }
  }

  private static boolean namesMemory(String list) {
    return List.of(list.split(",", -1)).contains("memory");
  }

  /** Other systems, the root group, and groups without the controller lack these files. */
  private static List<String> lines(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8).lines().toList();
    } catch (IOException e) {
      return List.of();
    }
  }
}
