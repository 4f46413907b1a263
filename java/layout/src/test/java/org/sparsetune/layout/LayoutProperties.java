package org.sparsetune.layout;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Random nests: scaled, reversed, shifted and transposed accesses, on loops of any shape. */
class LayoutProperties {
  private static String nests(SplittableRandom random) {
    StringBuilder text =
        new StringBuilder(
            "param N = " + random.nextInt(1, 150) + ", M = " + random.nextInt(1, 70) + ";\n");
    List<BiFunction<Integer, String, String>> accesses = new ArrayList<>();
    for (String array : List.of("A", "B", "C")) {
      int scale = random.nextInt(3) == 0 ? random.nextInt(2, 4) : 1;
      String index = scale + (random.nextInt(4) == 0 ? " * (N - i)" : " * i");
      int form = random.nextInt(4);
      String shape = List.of("[%1$s]", "[%1$s][%2$s]", "[%1$s][%2$s]", "[%2$s][%1$s]").get(form);
      text.append("double ")
          .append(array)
          .append(shape.formatted(scale + " * N + 4", "M + N + 3"))
          .append(";\n");
      accesses.add((shift, inner) -> array + shape.formatted(index + " + " + shift, inner));
    }
    text.append("A")
        .append(accesses.getFirst().apply(0, "0").substring(1).replace("i", "0"))
        .append(" = 2;\nfor (t = 0; t < 2; t++) {\n");
    for (int nest = 0; nest < 2; nest++) {
      boolean deep = random.nextBoolean();
      text.append("parallel for (i = ")
          .append(List.of("0", "1", "t").get(random.nextInt(3)))
          .append("; i < N; i++) ");
      text.append(
          deep
              ? "for (j = "
                  + random.nextInt(3)
                  + "; j < "
                  + List.of("M", "M", "i", "3").get(random.nextInt(4))
                  + "; j++) "
              : "");
      Supplier<String> inner = () -> (deep ? "j + " : "") + random.nextInt(3);
      String own = accesses.get(nest).apply(1, inner.get());
      text.append(own)
          .append(" = ")
          .append(accesses.get(nest).apply(1, inner.get()))
          .append(" * 0.5 + i");
      for (int read = 0; read < 3; read++) {
        text.append(" - ")
            .append(
                accesses
                    .get((nest + random.nextInt(1, 3)) % 3)
                    .apply(random.nextInt(4), inner.get()));
      }
      text.append(";\n");
    }
    return text.append("}").toString();
  }

  private static DataLayout layout(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    String text = nests(random);
    Localisation analysis = Localisation.of(Program.parse(text));
    assertThat(analysis.localisable()).as(text).isTrue();
    return DataLayout.banked(
        analysis,
        new Banks(random.nextInt(1, 8), List.of(8, 64, 64, 64, 128, 4096).get(random.nextInt(6))));
  }

  @Property(tries = 120, seed = "1", shrinking = ShrinkingMode.OFF)
  void everyLayoutIsOneToOne(@ForAll long seed) {
    DataLayout layout = layout(seed);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = layout.allocate(arena);
      assertThat(memory.address() % (layout.placement.banks.round() * Double.BYTES)).isZero();
      Map<ArrayLayout, double[]> given = new HashMap<>();
      for (ArrayLayout array : layout.arrays()) {
        given.put(
            array,
            LongStream.range(0, array.extents().stream().reduce(1L, Math::multiplyExact))
                .mapToDouble(i -> array.start() + i + 1)
                .toArray());
        array.pack(MemorySegment.ofArray(given.get(array)), memory);
      }
      given.forEach(
          (array, values) -> {
            double[] back = new double[values.length];
            array.unpack(memory, MemorySegment.ofArray(back));
            assertThat(Arrays.equals(back, values)).isTrue();
          });
    }
  }

  @Property(tries = 40, seed = "3", shrinking = ShrinkingMode.OFF)
  void remoteLinesAreThoseOfATrace(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Program program = Program.parse(nests(random));
    Mesh mesh = Mesh.of(new Banks(random.nextInt(1, 8), 64 << random.nextInt(3)));
    for (DataLayout layout :
        List.of(
            DataLayout.plain(program, mesh.banks()),
            DataLayout.banked(Localisation.of(program), mesh.banks()))) {
      assertThat(mesh.simulate(layout).remoteLines())
          .isEqualTo(Trace.of(layout, mesh).remoteLines());
    }
  }

  @Property(tries = 12, seed = "4", shrinking = ShrinkingMode.OFF)
  void unmarkedNestsComputeAsGccHasThem(@ForAll long seed) throws Exception {
    String text = Kernels.random(seed);
    // The tool needs none of the test's header.
    Program program = Program.parse(text.replaceAll("#include.*|(FILL|PRINT).*", ""));
    Compiled.assertComputesAsOriginal(
        text,
        program,
        new Banks(2 + Math.floorMod(seed, 3), 16 << Math.floorMod(seed / 3, 4)),
        "-O1");
  }

  @Property(tries = 15, seed = "2", shrinking = ShrinkingMode.OFF)
  void generatedCodeStaysInBoundsAndGivesTheSameBits(@ForAll long seed) throws Exception {
    Compiled.assertSameBits(
        layout(seed).toC("k", 2 << Math.floorMod(seed, 3)),
        3,
        "-O1",
        "-DSPARSETUNE_OWN_BANKS=1",
        "-fsanitize=address",
        "-no-pie");
  }
}
