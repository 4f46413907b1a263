package org.sparsetune.layout;

import java.util.List;

/**
 * What a {@link Mesh} counted.
 *
 * @param accesses reads and writes of elements
 * @param remoteAccesses those whose bank is on another tile, whether or not a cache held them
 * @param remoteLines for each thread the distinct lines that it reads from other tiles, summed
 * @param remoteMisses the lines that private caches fetched from other tiles, for reads or writes
 * @param hops the links that those lines crossed, summed
 * @param links each link that carried any
 */
public record Traffic(
    long accesses,
    long remoteAccesses,
    long remoteLines,
    long remoteMisses,
    long hops,
    List<Traffic.Link> links) {
  /** The lines that went from one tile to its neighbour. Tiles are numbered row by row. */
  public record Link(int from, int to, long lines) {}

  public long busiestLink() {
    return links.stream().mapToLong(Link::lines).max().orElse(0);
  }
}
