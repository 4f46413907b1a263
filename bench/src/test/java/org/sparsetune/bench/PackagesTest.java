package org.sparsetune.bench;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules for the libraries beside the core. Only the benchmarks depend on all of them. */
class PackagesTest {
  private static final String PACKAGE_INFO = "package-info";

  /** The rules need none of the peers' classes, which take seconds to read. */
  @BeforeAll
  static void readOnlyOurOwnClasses() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
  }

  @ParameterizedTest
  @ValueSource(strings = {"io", "layout", "graph", "adapters"})
  void aModuleKeepsToTheRules(String module) {
    String root = "org.sparsetune." + module;
    JavaClasses all = new ClassFileImporter().importPackages(root);
    classes()
        .that()
        .resideInAPackage(root)
        .and()
        .areTopLevelClasses()
        .and()
        .doNotHaveSimpleName(PACKAGE_INFO)
        .should()
        .bePublic()
        .check(all);
    classes().should().resideInAnyPackage(root, root + ".internal..").check(all);
    slices().matching(root + ".(**)").should().beFreeOfCycles().check(all);

    List<JavaClass> topLevel = all.stream().filter(JavaClass::isTopLevelClass).toList();
    assertThat(topLevel)
        .extracting(JavaClass::getSimpleName)
        .filteredOn(name -> !name.equals(PACKAGE_INFO))
        .doesNotHaveDuplicates();
    assertThat(topLevel)
        .filteredOn(type -> !all.contain(type.getPackageName() + "." + PACKAGE_INFO))
        .as("classes in a package without a package-info")
        .isEmpty();
  }
}
