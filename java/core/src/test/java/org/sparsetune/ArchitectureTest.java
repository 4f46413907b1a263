package org.sparsetune;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The layers of docs/development.md. */
class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.sparsetune");

  private static final String INTERNAL = "org.sparsetune.internal.";

  /** The public packages and their adapters, which use each other and nothing else uses. */
  private static final String[] FACES = {
    "org.sparsetune", "org.sparsetune.solver", INTERNAL + "face"
  };

  /** From the bottom up. The packages of one layer do not use each other. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of(INTERNAL + "bindings"),
          List.of(INTERNAL + "runtime"),
          List.of(INTERNAL + "matrix"),
          List.of(INTERNAL + "dense"),
          List.of(INTERNAL + "algebra"),
          List.of(INTERNAL + "order"),
          List.of(INTERNAL + "format.."),
          List.of(INTERNAL + "exec"),
          List.of(INTERNAL + "tune", INTERNAL + "direct.."),
          List.of(INTERNAL + "precond.."),
          List.of(INTERNAL + "krylov"),
          List.of(INTERNAL + "eigen.."),
          List.of(INTERNAL + "auto"),
          List.of(FACES));

  @Test
  void importsRunDownwardOnly() {
    for (int layer = 0; layer < LAYERS.size() - 1; layer++) {
      for (String own : LAYERS.get(layer)) {
        String[] forbidden =
            LAYERS.stream()
                .skip(layer)
                .flatMap(List::stream)
                .filter(other -> !other.equals(own))
                .toArray(String[]::new);
        noClasses()
            .that()
            .resideInAPackage(own)
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(forbidden)
            .check(CORE);
      }
    }
  }

  @Test
  void everyPackageHasALayer() {
    String[] all = LAYERS.stream().flatMap(List::stream).toArray(String[]::new);
    noClasses().should().resideOutsideOfPackages(all).check(CORE);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching(INTERNAL + "(**)").should().beFreeOfCycles().check(CORE);
    noClasses()
        .that()
        .resideInAPackage("org.sparsetune")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.sparsetune.solver")
        .check(CORE);
  }

  @Test
  void thePublicApiHandsOutNothingInternal() {
    noMethods()
        .that()
        .arePublic()
        .and()
        .areDeclaredInClassesThat()
        .resideOutsideOfPackage(INTERNAL + ".")
        .and()
        .areDeclaredInClassesThat()
        .arePublic()
        .should()
        .haveRawReturnType(JavaClass.Predicates.resideInAPackage(INTERNAL + "."))
        .check(CORE);
  }

  /**
   * A static field that an upper layer fills with its own code would be a way around the layers.
   */
  @Test
  void noStaticFieldHoldsAReplaceableObject() {
    noFields()
        .that()
        .areStatic()
        .and()
        .areNotFinal()
        .should()
        .haveRawType(JavaClass.Predicates.resideInAnyPackage("java.util..", "org.sparsetune.."))
        .check(CORE);
  }
}
