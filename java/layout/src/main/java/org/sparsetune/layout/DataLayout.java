package org.sparsetune.layout;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.sparsetune.Hardware;

/** Places a program's arrays in one stretch of memory, and its parallel iterations on threads. */
public final class DataLayout {
  final Program program;
  final Banks banks;
  private final Map<String, ArrayLayout> arrays = new LinkedHashMap<>();
  private final Map<Loop, Strip> loops = new HashMap<>();
  private long length;

  private DataLayout(Program program, Banks banks, List<Localisation.Solved> groups) {
    this.program = program;
    this.banks = banks;
    Map<Loop, long[]> ranges = new HashMap<>();
    program.body.stream()
        .flatMap(node -> node.sites(List.of()))
        .forEach(
            site ->
                site.sharedLoop()
                    .ifPresent(loop -> ranges.merge(loop, range(loop, site), DataLayout::union)));
    Map<Object, Strip> strips = new HashMap<>();
    Map<String, Integer> dimensions = new HashMap<>();
    for (Localisation.Solved group : groups) {
      strips.putAll(cut(group, ranges));
      group.arrays().forEach((array, map) -> dimensions.put(array, map.dimension()));
    }
    ranges.forEach(
        (loop, range) ->
            loops.put(
                loop, strips.getOrDefault(loop, Strip.even(range[0], range[1], banks.count()))));
    program
        .arrays()
        .forEach(
            (name, extents) -> {
              Strip strip = strips.get(name);
              ArrayLayout array =
                  strip == null
                      ? ArrayLayout.plain(name, extents, banks, length)
                      : new ArrayLayout(
                          name,
                          extents,
                          banks,
                          length,
                          requireNonNull(dimensions.get(name)),
                          strip);
              arrays.put(name, array);
              length += array.length();
            });
  }

  /** Returns the layout in which each localisable group's blocks lie in their threads' banks. */
  public static DataLayout banked(Localisation analysis, Banks banks) {
    return new DataLayout(analysis.program, banks, analysis.solved);
  }

  /** Returns the layout of a C compiler, with iterations shared evenly. */
  public static DataLayout plain(Program program, Banks banks) {
    return new DataLayout(program, banks, List.of());
  }

  private static long[] range(Loop loop, Site site) {
    Affine variable = Affine.of(loop.variable());
    return new long[] {variable.lowest(site.loops()), variable.highest(site.loops())};
  }

  private static long[] union(long[] a, long[] b) {
    return new long[] {Math.min(a[0], b[0]), Math.max(a[1], b[1])};
  }

  /**
   * A loop or an array on the line of virtual processors, where index i lies at slope i + offset.
   */
  private record Member(Object key, Fraction slope, double offset, long first, long last) {
    DoubleStream ends() {
      return DoubleStream.of(slope.value() * first + offset, slope.value() * last + offset);
    }
  }

  /** Cuts the line into equal blocks that are a whole number of indices for every member. */
  private Map<Object, Strip> cut(Localisation.Solved group, Map<Loop, long[]> ranges) {
    List<Member> members = new ArrayList<>();
    group
        .loops()
        .forEach(
            (loop, map) -> {
              long[] range = requireNonNull(ranges.get(loop));
              members.add(
                  new Member(
                      loop,
                      map.slopes().getFirst(),
                      map.offset(program.parameters),
                      range[0],
                      range[1]));
            });
    group
        .arrays()
        .forEach(
            (array, map) -> {
              if (map.dimension() >= 0) {
                long extent = requireNonNull(program.arrays().get(array)).get(map.dimension());
                members.add(
                    new Member(
                        array,
                        map.slopes().get(map.dimension()),
                        map.offset(program.parameters),
                        0,
                        extent - 1));
              }
            });
    members.removeIf(member -> member.slope().numerator() == 0);
    DoubleSummaryStatistics line =
        members.stream().flatMapToDouble(Member::ends).summaryStatistics();
    long grain = 1;
    for (Member member : members) {
      long slope = Math.abs(member.slope().numerator());
      grain *= slope / BigInteger.valueOf(grain).gcd(BigInteger.valueOf(slope)).longValue();
    }
    // The small amounts keep rounding from moving an index over a block's edge.
    long block =
        Math.ceilDiv((long) (line.getMax() - line.getMin() + 1e-3) + 1, banks.count() * grain)
            * grain;
    Map<Object, Strip> strips = new HashMap<>();
    for (Member member : members) {
      Fraction slope = member.slope();
      long shift =
          (long) Math.floor((member.offset() - line.getMin()) / Math.abs(slope.value()) + 1e-4);
      strips.put(
          member.key(),
          new Strip(
              Long.signum(slope.numerator()),
              shift,
              block / Math.abs(slope.numerator()) * slope.denominator()));
    }
    return strips;
  }

  /** Returns how the outermost parallel loop of a nest is shared. */
  Strip strip(Loop loop) {
    return requireNonNull(loops.get(loop));
  }

  public ArrayLayout array(String name) {
    ArrayLayout array = arrays.get(name);
    if (array == null) {
      throw new IllegalArgumentException(name + " is no array; the program has " + arrays.keySet());
    }
    return array;
  }

  public List<ArrayLayout> arrays() {
    return List.copyOf(arrays.values());
  }

  /** Returns the doubles that all arrays take, with padding. */
  public long length() {
    return length;
  }

  /** Returns zeroed memory for all arrays, whose address is on bank 0. */
  public MemorySegment allocate(Arena arena) {
    long round = banks.round() * Double.BYTES;
    MemorySegment loose = arena.allocate(length * Double.BYTES + round, banks.interleaveBytes());
    return loose.asSlice(Math.floorMod(-loose.address(), round), length * Double.BYTES);
  }

  /**
   * Returns C with OpenMP that runs the program on this layout and on plain arrays, and converts
   * between them. The comment at its top lists the functions.
   *
   * @param name starts the names of the functions
   * @param vectorDoubles the SIMD width to write for: 2, 4 or 8; any runs on any CPU
   */
  public String toC(String name, int vectorDoubles) {
    if (!name.matches("[A-Za-z]\\w{0,63}") || !List.of(2, 4, 8).contains(vectorDoubles)) {
      throw new IllegalArgumentException(
          "expected a C name and a SIMD width of 2, 4 or 8, but got "
              + name
              + " and "
              + vectorDoubles);
    }
    return new CFile(this, name, Math.min(vectorDoubles, banks.unit())).text();
  }

  /** Returns C for the SIMD width of this machine. */
  public String toC(String name) {
    List<String> sets = Hardware.current().instructionSets();
    return toC(name, sets.contains("avx512") ? 8 : sets.contains("avx2") ? 4 : 2);
  }
}
