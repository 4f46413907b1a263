package org.sparsetune.layout.internal.nest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An access, and the iterations that may make it. */
public record Site(int line, Access access, boolean writes, Domain domain) {
  /** Returns the accesses of some nodes in order. A statement reads each element once. */
  public static List<Site> of(List<? extends Node> nodes, Domain domain) {
    List<Site> sites = new ArrayList<>();
    collect(nodes, List.of(domain), sites);
    return sites;
  }

  public static List<Site> of(int line, Expr expression, Domain domain) {
    Set<Site> reads = new LinkedHashSet<>();
    collect(line, expression, List.of(domain), reads);
    return List.copyOf(reads);
  }

  private static void collect(List<? extends Node> nodes, List<Domain> domains, List<Site> sites) {
    for (Node node : nodes) {
      Set<Site> reads = new LinkedHashSet<>();
      switch (node) {
        case Statement(int line, Access target, Expr value) -> {
          collect(line, value, domains, reads);
          sites.addAll(reads);
          domains.forEach(domain -> sites.add(new Site(line, target, true, domain)));
        }
        case Branch branch -> {
          collect(branch.line(), branch.condition(), domains, reads);
          sites.addAll(reads);
          collect(branch.then(), Domain.where(domains, branch.condition(), true), sites);
          collect(branch.otherwise(), Domain.where(domains, branch.condition(), false), sites);
        }
        case Loop loop ->
            collect(loop.body(), domains.stream().map(domain -> domain.in(loop)).toList(), sites);
        case Scope scope -> collect(scope.body(), domains, sites);
        case Break _ -> {}
      }
    }
  }

  private static void collect(int line, Expr expression, List<Domain> domains, Set<Site> reads) {
    if (expression instanceof Expr.Read read) {
      domains.forEach(domain -> reads.add(new Site(line, read.access(), false, domain)));
    } else if (expression instanceof Expr.Apply apply) {
      String operator = apply.operator();
      boolean conditional = List.of(Expr.Apply.CHOICE, "&&", "||").contains(operator);
      for (int k = 0; k < apply.operands().size(); k++) {
        collect(
            line,
            apply.operand(k),
            conditional && k > 0
                ? Domain.where(domains, apply.operand(0), k == 1 && !operator.equals("||"))
                : domains,
            reads);
      }
    }
  }

  /** Returns the first of each set of sites that differ only in their lines, with their number. */
  public static Map<Site, Integer> distinct(List<Site> sites) {
    record Key(Access access, boolean writes, List<Affine> constraints, List<String> variables) {}
    Map<Key, Site> firsts = new HashMap<>();
    Map<Site, Integer> counts = new LinkedHashMap<>();
    for (Site site : sites) {
      Key key =
          new Key(site.access, site.writes, site.domain.constraints(), site.domain.variables());
      counts.merge(firsts.computeIfAbsent(key, _ -> site), 1, Integer::sum);
    }
    return counts;
  }

  /** Returns about how many accesses some sites make. */
  public static double work(List<Site> sites) {
    Map<Domain, Double> sizes = new HashMap<>();
    return sites.stream()
        .mapToDouble(site -> sizes.computeIfAbsent(site.domain, Domain::size))
        .sum();
  }

  public String array() {
    return access.array();
  }

  @Override
  public String toString() {
    return access + " on line " + line;
  }
}
