package org.sparsetune;

import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.SYNTHETIC;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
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
          List.of(INTERNAL + "order", INTERNAL + "assembly"),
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
  void thePublicApiShowsNothingInternal() {
    List<JavaClass> api = CORE.stream().filter(ArchitectureTest::isApi).toList();
    assertThat(api).extracting(JavaClass::getSimpleName).contains("CsrMatrix", "Builder", "Solver");
    for (JavaClass type : api) {
      assertThat(typesShownBy(type).flatMap(shown -> shown.getAllInvolvedRawTypes().stream()))
          .as("the types in the signatures of %s", type.getName())
          .noneMatch(shown -> shown.getPackageName().startsWith(INTERNAL));
    }
  }

  private static boolean isApi(JavaClass type) {
    return !type.getPackageName().startsWith(INTERNAL)
        && isVisible(type)
        && type.getEnclosingClass().map(ArchitectureTest::isApi).orElse(true);
  }

  private static boolean isVisible(HasModifiers part) {
    return !Collections.disjoint(part.getModifiers(), Set.of(PUBLIC, PROTECTED));
  }

  /** Returns its supertypes and bounds, and the types in its visible members' signatures. */
  private static Stream<JavaType> typesShownBy(JavaClass type) {
    List<JavaType> shown = new ArrayList<>(type.getInterfaces());
    type.getSuperclass().ifPresent(shown::add);
    shown.addAll(type.getAllRawSuperclasses());
    shown.addAll(type.getAllRawInterfaces());
    shown.addAll(type.getTypeParameters());
    type.getFields().stream()
        .filter(ArchitectureTest::isVisible)
        .forEach(field -> shown.add(field.getType()));
    for (JavaCodeUnit code : type.getCodeUnits()) {
      if (isVisible(code)) {
        shown.add(code.getReturnType());
        shown.addAll(code.getParameterTypes());
        shown.addAll(code.getTypeParameters());
        shown.addAll(code.getExceptionTypes());
      }
    }
    return shown.stream();
  }

  private static List<JavaClass> topLevelClasses() {
    return CORE.stream()
        .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
        .filter(type -> !type.getModifiers().contains(SYNTHETIC))
        .toList();
  }

  @Test
  void publicPackagesHoldPublicTypesOnly() {
    assertThat(topLevelClasses())
        .filteredOn(type -> !type.getPackageName().startsWith(INTERNAL))
        .allMatch(ArchitectureTest::isVisible);
  }

  @Test
  void noClassNameStandsTwice() {
    assertThat(topLevelClasses()).extracting(JavaClass::getSimpleName).doesNotHaveDuplicates();
  }

  /** Class files keep no comments, so this reads the source. The bindings are generated. */
  @Test
  void everyPackageOpensWithWhatItIsFor() {
    assertThat(topLevelClasses().stream().map(JavaClass::getPackageName).distinct())
        .filteredOn(name -> !name.equals(INTERNAL + "bindings"))
        .allSatisfy(
            name ->
                assertThat(Path.of("src/main/java", name.replace('.', '/'), "package-info.java"))
                    .content(UTF_8)
                    .containsPattern("\\A/\\*\\*[\\s*]+[A-Z][^/]{30}"));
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
