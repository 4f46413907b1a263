package org.sparsetune.layout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** C in the styles that people write, against GCC's build of the same source. */
@Timeout(120)
class RealCTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"converge", "image", "openmp", "tiled", "unmarked"})
  void computesAsTheOriginalAndLosesMostRemoteLines(String name) throws Exception {
    Path file = Kernels.FOLDER.resolve(name + ".c");
    Program program = Program.read(file, Map.of());
    Mesh mesh = Mesh.of(new Banks(3, 64));
    Compiled.assertComputesAsOriginal(Files.readString(file), program, mesh.banks(), "-O2");
    assertThat(program.notes()).noneMatch(note -> note.startsWith("One thread"));
    assertThat(
            mesh.simulate(DataLayout.banked(Localisation.of(program), mesh.banks())).remoteLines())
        .isLessThan(mesh.simulate(DataLayout.plain(program, mesh.banks())).remoteLines() / 4);
  }

  @Test
  void enumsAndTheHeadersConstantsHaveTheCompilersValues() throws Exception {
    Path file = Kernels.FOLDER.resolve("constants.c");
    Compiled.assertComputesAsOriginal(
        Files.readString(file), Program.read(file, Map.of()), new Banks(2, 64));
  }

  @Test
  void definitionsReachMacrosSizesAndHeaders() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("include")).resolve("types.h"),
        "#ifdef SINGLE\ntypedef float real;\n#else\ntypedef double real;\n#endif\n#define FIXED 3\n");
    Path file =
        Files.writeString(
            folder.resolve("a.c"),
            """
            #include <types.h>
            #define N 10
            void f(int n, real A[][N]) {
            #pragma scop
              for (int i = 0; i < n; i++) A[i][0] = FIXED;
            #pragma endscop
            }
            """
                .replace("\n", "\r\n"));
    List<Path> includes = List.of(folder.resolve("include"));
    Program program = Program.read(file, Map.of("n", "7", "N", "20", "SINGLE", "1"), includes);
    assertThat(program.arrays()).containsExactly(Map.entry("A", List.of(7L, 20L)));
    assertThat(DataLayout.plain(program, new Banks(2, 64)).array("A").elementBytes()).isEqualTo(4);
    assertThatThrownBy(() -> Program.read(file, Map.of(), includes))
        .hasMessageContainingAll("line 5", "give it with -D n=VALUE");
    assertThatThrownBy(() -> Program.read(file, Map.of()))
        .hasMessageContainingAll("line 1", "types.h", "-I");
    assertThatThrownBy(() -> Program.read(file, Map.of("FIXED", "4"), includes))
        .hasMessageContaining("a header defines FIXED");
    assertThatThrownBy(() -> Program.read(file, Map.of("M", "4"), includes))
        .hasMessageContaining("M is no parameter");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "goto end; | 'goto' is not supported",
        "switch (n) { default: break; } | 'switch' is not supported",
        "return; | 'return' is not supported",
        "printf(\"%d\", n); | calling printf is not supported",
        "A[0] = p.x; | a member of a struct is not supported",
        "{ double *q = A; } | setting a pointer is not supported",
        "A = B; | using a pointer or a whole array as a value",
        "A[0] = *(B + 1); | pointer arithmetic is not supported",
        "A[0] = B[0]++; | an assignment within an expression",
        "A[0] = 1.0L; | this number is not supported",
        "{ enum { X } __attribute__((packed)) e = X; A[0] = e; } | changes a type's size",
        "{ enum unseen e = 0; A[0] = e; } | an enum that the file does not define",
        "{ enum { X = X + 1 }; A[0] = X; } | this value of an enum",
        "A[0] = 1 / (n - 9); | divides a whole number by zero",
        "A[0] = missing; | missing is not declared",
        "for (i = 1; i < n; i *= 2) A[i] = 0; | steps i by a constant",
        "for (i = 0; i > n; i++) A[i] = 0; | a bound that it steps towards",
        "for (i = 0; i < n; i++) A[i] = 0, i++; | changing a loop's variable",
        "for (i = 0; i < n; i++) A[i] = 0; B[0] = i; | reading i outside the loop",
        "for (unsigned k = 8; k >= 0; k--) A[k] = 0; | can wrap around",
        "for (i = 0; i < n; i++) A[(i + 1) % n] = 0; | not affine: it is (i + 1) % n",
        "{ double *t = A; A = B; B = t; } | write two steps in the time loop",
        "{ double *t; t = A; A = B; B = t; } | write two steps in the time loop",
        "for (i = 0; i < n; i++) A[i] = B[(i + 1) % n]; | i + 1 < N ? A[i + 1] : A[0]",
        "for (i = 0; i < n; i++) A[i] = B[i > 0 ? i - 1 : 0]; | i > 0 ? A[i - 1] : A[0]",
        "for (i = 0; i < n; i++) { int k = i - 1; if (k < 0) k = 0; A[i] = B[k]; } | clamps an index",
        "_Pragma(\"omp atomic\") A[0] += 1; | OpenMP's atomic is not supported",
        "A[0] = 1 B[0] = 2; | expected ';', but found 'B'"
      })
  void refusesByNameAndLine(String code, String cause) {
    String text =
        """
        #include <stdio.h>
        struct point { double x; } p;
        void f(double *A, double *B) {
          int i, n = 9;
        #pragma scop
        %s
        #pragma endscop
        }
        """
            .formatted(code);
    assertThatThrownBy(() -> Program.parse(text))
        .isInstanceOf(LoopException.class)
        .hasMessageContainingAll("line 6:", cause);
  }

  @Test
  void theSuggestedRewritesAreTaken() throws Exception {
    String text =
        """
        param N = 256;
        double A[N], B[N];
        for (t = 0; t < 4; t += 2) {
          for (i = 0; i < N; i++) B[i] = i + 1 < N ? A[i + 1] : A[0];
          for (i = 0; i < N; i++) A[i] = i > 0 ? B[i - 1] : B[0];
        }
        """;
    Localisation analysis = Localisation.of(Program.parse(text));
    Compiled.assertSameBits(DataLayout.banked(analysis, new Banks(4, 64)).toC("rewritten"), 2);
  }

  @Test
  void refusesOneArrayUnderTwoNames() {
    String text =
        "void f(double *a, double *b) {\n#pragma scop\na[0] = b[1];\n#pragma endscop\n}\nvoid g(double *v) { f(v, v); }";
    assertThatThrownBy(() -> Program.parse(text))
        .hasMessageContainingAll("line 6", "as both a and b");
  }

  @Test
  void aSumOfRealsIsSharedOnlyWhereItIsMarked() throws Exception {
    String text = "double A[999], sum = 0;\n%s\nfor (i = 0; i < 999; i++) sum += A[i] / 3;";
    assertThat(Program.parse(text.formatted("")).notes())
        .singleElement()
        .asString()
        .contains("One thread runs loop i on line 3", "dependence");
    assertThat(
            Localisation.of(
                    Program.parse(text.formatted("#pragma omp parallel for reduction(+:sum)")))
                .localisable())
        .isTrue();
  }
}
