package org.sparsetune.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(OS.WINDOWS)
class ControlGroupsTest {
  private static final String OTHER_MOUNT = "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw";

  @TempDir Path root;

  private void write(String path, String... lines) throws IOException {
    Path file = root.resolve(path);
    Files.createDirectories(file.getParent());
    Files.writeString(file, String.join("\n", lines) + "\n");
  }

  private void joinVersion2(String group, String mounted, String mountPoint) throws IOException {
    write("proc/self/cgroup", "0::" + group);
    write(
        "proc/self/mountinfo",
        OTHER_MOUNT,
        "30 22 0:26 %s %s rw shared:4 - cgroup2 cgroup2 rw".formatted(mounted, mountPoint));
  }

  @ParameterizedTest
  @CsvSource({
    "1000, max, max, 1000",
    "max, 2000, 3000, 2000",
    "3000, 2000, 1000, 1000",
    "max, max, max, 9223372036854775807"
  })
  void theLowestLimitAboveTheProcessBinds(String slice, String inner, String own, long expected)
      throws IOException {
    joinVersion2("/work.slice/a\\x2db.slice/job:1.scope", "/", "/sys/fs/cgroup");
    write("sys/fs/cgroup/work.slice/memory.max", slice);
    write("sys/fs/cgroup/work.slice/a\\x2db.slice/memory.max", inner);
    write("sys/fs/cgroup/work.slice/a\\x2db.slice/job:1.scope/memory.max", own);
    write("sys/fs/cgroup/work.slice/other.scope/memory.max", "1");
    assertThat(ControlGroups.memoryLimit(root)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"/job, /", "/pods/box/job, /pods/box"})
  void aContainerSeesTheLimitAtTheTopOfItsOwnTree(String group, String mounted) throws IOException {
    joinVersion2(group, mounted, "/control\\040groups");
    write("control groups/memory.max", "5000");
    write("control groups/job/cgroup.procs", "1");
    write("memory.max", "1");
    assertThat(ControlGroups.memoryLimit(root)).isEqualTo(5000);
  }

  @Test
  void aMountedTreeThatTheProcessIsNotInDoesNotBindIt() throws IOException {
    joinVersion2("/mine", "/theirs", "/sys/fs/cgroup");
    write("sys/fs/cgroup/memory.max", "5000");
    assertThat(ControlGroups.memoryLimit(root)).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void version1IsReadBesideVersion2() throws IOException {
    write("proc/self/cgroup", "5:cpu,cpuacct:/low", "4:memory:/work/job", "0::/");
    write(
        "proc/self/mountinfo",
        "37 36 0:33 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu,cpuacct",
        "40 36 0:36 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory",
        "46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw");
    write("sys/fs/cgroup/memory/low/memory.limit_in_bytes", "1");
    write("sys/fs/cgroup/memory/work/memory.limit_in_bytes", "7000");
    write("sys/fs/cgroup/memory/work/job/memory.limit_in_bytes", "9000");
    assertThat(ControlGroups.memoryLimit(root)).isEqualTo(7000);
  }

  @Test
  void aSystemWithoutControlGroupsHasNoLimit() {
    assertThat(ControlGroups.memoryLimit(root)).isEqualTo(Long.MAX_VALUE);
  }
}
