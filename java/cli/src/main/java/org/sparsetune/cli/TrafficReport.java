package org.sparsetune.cli;

import static j2html.TagCreator.tag;

import j2html.tags.ContainerTag;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.sparsetune.layout.Mesh;
import org.sparsetune.layout.Traffic;

/** Shows some runs of the mesh model side by side. A link's load is that of both its directions. */
record TrafficReport(Mesh mesh, List<String> names, List<Traffic> traffics) {
  private static final int WIDEST_AS_TEXT = 8;
  private static final int TILE_PITCH = 60;
  private static final double THICKEST_LINK = 16;

  String table() {
    Map<String, ToLongFunction<Traffic>> rows = new LinkedHashMap<>();
    rows.put("accesses", Traffic::accesses);
    rows.put("remote accesses", Traffic::remoteAccesses);
    rows.put("distinct remote lines read", Traffic::remoteLines);
    rows.put("remote cache misses", Traffic::remoteMisses);
    rows.put("hops", Traffic::hops);
    rows.put("lines on the busiest link", Traffic::busiestLink);
    StringBuilder text = new StringBuilder(" ".repeat(28));
    names.forEach(name -> text.append("%18s".formatted(name)));
    rows.forEach(
        (label, count) -> {
          text.append("\n%-28s".formatted(label));
          traffics.forEach(
              traffic ->
                  text.append(String.format(Locale.ROOT, " %,17d", count.applyAsLong(traffic))));
        });
    return text.toString();
  }

  private static long load(Traffic traffic, int a, int b) {
    return traffic.links().stream()
        .filter(
            link -> Math.min(link.from(), link.to()) == a && Math.max(link.from(), link.to()) == b)
        .mapToLong(Traffic.Link::lines)
        .sum();
  }

  String drawAsText() {
    if (mesh.columns() > WIDEST_AS_TEXT) {
      return "\n\n--report draws the link load of a mesh this wide.";
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < names.size(); i++) {
      text.append("\n\nLines on each link, both ways, ").append(names.get(i)).append(':');
      for (int row = 0; row < mesh.rows(); row++) {
        StringBuilder across = new StringBuilder("\n  ");
        StringBuilder down = new StringBuilder("\n  ");
        for (int tile = row * mesh.columns(); tile < (row + 1) * mesh.columns(); tile++) {
          String label = " " + load(traffics.get(i), tile, tile + 1) + " ";
          int dashes = Math.max(0, 13 - label.length());
          across
              .append('o')
              .append(
                  (tile + 1) % mesh.columns() == 0
                      ? ""
                      : "-".repeat(dashes / 2) + label + "-".repeat(dashes - dashes / 2));
          down.append("| %-12s".formatted(load(traffics.get(i), tile, tile + mesh.columns())));
        }
        text.append(across).append(row + 1 < mesh.rows() ? down.toString().stripTrailing() : "");
      }
    }
    return text.toString();
  }

  Page draw(Page page) {
    double busiest = Math.max(1, traffics.stream().mapToLong(Traffic::busiestLink).max().orElse(0));
    for (int i = 0; i < names.size(); i++) {
      ContainerTag<?> picture =
          tag("svg")
              .attr(
                  "viewBox", "0 0 " + mesh.columns() * TILE_PITCH + " " + mesh.rows() * TILE_PITCH)
              .attr("class", "mesh")
              .attr("role", "img");
      for (Traffic.Link link : traffics.get(i).links()) {
        // The two directions run side by side.
        double side = link.from() < link.to() ? -THICKEST_LINK / 3 : THICKEST_LINK / 3;
        boolean across = y(link.from()) == y(link.to());
        picture.with(
            tag("line")
                .attr("x1", x(link.from()) + (across ? 0 : side))
                .attr("y1", y(link.from()) + (across ? side : 0))
                .attr("x2", x(link.to()) + (across ? 0 : side))
                .attr("y2", y(link.to()) + (across ? side : 0))
                .attr("stroke-width", 0.3 + 0.6 * THICKEST_LINK * link.lines() / busiest)
                .with(
                    tag("title")
                        .withText(
                            "tile "
                                + link.from()
                                + " to "
                                + link.to()
                                + ": "
                                + link.lines()
                                + " lines")));
      }
      for (int tile = 0; tile < mesh.banks().count(); tile++) {
        picture.with(
            tag("circle").attr("cx", x(tile)).attr("cy", y(tile)).attr("r", THICKEST_LINK * 0.8));
      }
      page.section(
              "Link load: " + names.get(i),
              "Width shows the lines that cross each link in each direction, on one scale for both pictures.")
          .add(picture);
    }
    return page;
  }

  private int x(int tile) {
    return tile % mesh.columns() * TILE_PITCH + TILE_PITCH / 2;
  }

  private int y(int tile) {
    return tile / mesh.columns() * TILE_PITCH + TILE_PITCH / 2;
  }
}
