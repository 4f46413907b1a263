package org.sparsetune.layout.internal.emit;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.sparsetune.layout.internal.nest.Branch;
import org.sparsetune.layout.internal.nest.Domain;
import org.sparsetune.layout.internal.nest.Loop;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Node;
import org.sparsetune.layout.internal.place.Placement;

/**
 * Writes what all threads of a team run together. Each parallel nest, and each stretch that only
 * the first thread runs, is a function of its own: within it pointers can be {@code restrict},
 * which they are not across a barrier.
 */
final class TeamWriter {
  private static final String BARRIER = "#pragma omp barrier";

  /** Writes the function's body for a parallel loop. It ends without a barrier. */
  interface Sharing {
    void write(Code code, Loop loop, Domain outer);
  }

  private final Code functions;
  private final Code team = new Code();
  private final String name;
  private final Placement placement;
  private final Addresses addresses;
  private final Sharing sharing;
  private int count;

  private TeamWriter(Code functions, String name, Placement placement, Sharing sharing) {
    this.functions = functions;
    this.name = name;
    this.placement = placement;
    this.sharing = sharing;
    addresses = new Addresses(placement);
  }

  /** Writes a function that takes a share and all of a placement's arrays, and those it calls. */
  static void write(Code code, String name, List<Node> body, Placement placement, Sharing sharing) {
    TeamWriter writer = new TeamWriter(code, name, placement, sharing);
    String parameters =
        placement.arrays().stream()
            .map(array -> ", " + array.variable.type() + " *" + Names.inC(array.name()))
            .collect(joining());
    writer.team.block(
        "static void " + name + "(struct share my" + parameters + ")",
        () -> writer.write(body, Domain.TOP));
    code.line(writer.team.toString());
  }

  private void write(List<Node> nodes, Domain outer) {
    List<Node> serial = new ArrayList<>();
    for (Node node : nodes) {
      if (!node.hasParallelLoop() && !node.escapes()) {
        serial.add(node);
        continue;
      }
      writeSerial(serial, outer);
      serial.clear();
      if (node instanceof Branch branch) {
        writeBranch(branch, outer);
      } else if (node instanceof Loop loop
          && (loop.isParallel() || loop.role() == Loop.Role.BARRIER_FREE)) {
        team.line(call(List.of(loop), outer, () -> writeNest(loop, outer)));
        team.line(BARRIER);
      } else {
        Domain inner = node instanceof Loop loop ? outer.in(loop) : outer;
        team.node(node, placement.kernel, addresses::element, body -> write(body, inner));
      }
    }
    writeSerial(serial, outer);
  }

  private void writeSerial(List<Node> nodes, Domain outer) {
    if (!nodes.isEmpty()) {
      String call =
          call(nodes, outer, () -> functions.plain(nodes, placement.kernel, addresses::element));
      team.block("if (omp_get_thread_num() == 0)", () -> team.line(call));
      team.line(BARRIER);
    }
  }

  /** No thread may change what a condition reads before all have read it. */
  private void writeBranch(Branch branch, Domain outer) {
    String test = "test" + ++count;
    team.line(
        "const _Bool " + test + " = " + Code.of(branch.condition(), addresses::element) + ";");
    if (!branch.condition().reads().isEmpty()) {
      team.line(BARRIER);
    }
    team.branch(test, branch, body -> write(body, outer));
  }

  private void writeNest(Loop loop, Domain outer) {
    if (!loop.isParallel()) {
      functions.block(
          Code.header(loop), () -> writeNest((Loop) loop.body().getFirst(), outer.in(loop)));
      return;
    }
    ReductionWriter reductions = new ReductionWriter(functions, loop, addresses);
    reductions.begin();
    sharing.write(functions, loop, outer);
    reductions.end();
  }

  /** Writes a function for some nodes, and returns its call. */
  private String call(List<Node> nodes, Domain outer, Runnable body) {
    Set<String> used = new HashSet<>();
    nodes.forEach(node -> used.addAll(node.mentioned()));
    nodes.stream()
        .flatMap(Node::loops)
        .forEach(loop -> loop.clauses().forEach(clause -> used.add(clause.variable())));
    Map<String, String> types = new LinkedHashMap<>(Map.of("my", "struct share "));
    outer.variables().forEach(variable -> types.put(Names.inC(variable), "int64_t "));
    placement.arrays().stream()
        .filter(array -> used.contains(array.name()))
        .forEach(
            array -> types.put(Names.inC(array.name()), array.variable.type() + " *restrict "));
    String function = name + ++count;
    String parameters =
        types.entrySet().stream()
            .map(each -> each.getValue() + each.getKey())
            .collect(joining(", "));
    functions.block(
        "__attribute__((noinline)) static void " + function + "(" + parameters + ")", body);
    functions.line("");
    return function + "(" + String.join(", ", types.keySet()) + ");";
  }
}
