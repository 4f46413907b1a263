package org.sparsetune.spark;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String FACE = "org.sparsetune.spark";

  private static final JavaClasses MODULE =
      ArchConfiguration.withThreadLocalScope(
          settings -> {
            // Reading Spark's own classes would take seconds.
            settings.setResolveMissingDependenciesFromClassPath(false);
            return new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages(FACE);
          });

  /** From the bottom up. */
  private static final List<String> LAYERS =
      Stream.concat(
              Stream.of("cluster", "local", "load", "tuned", "multigrid", "tall", "fit")
                  .map(job -> FACE + ".internal." + job),
              Stream.of(FACE))
          .toList();

  /** The types of Spark's API documentation that this module needs. Java sees the others too. */
  private static final String SPARK_API =
      "org.apache.spark.("
          + String.join(
              "|",
              "api.java.*",
              "ml(lib)?.linalg.*",
              "sql.types.*",
              "sql.(Column|Dataset|RelationalGroupedDataset|Row|RowFactory|SparkSession.*|functions)",
              "Partition|Partitioner|SparkConf|SparkContext|SparkEnv|TaskContext|package.",
              "broadcast.Broadcast|rdd.RDD|storage.StorageLevel",
              "scheduler.(SparkListener|SparkListenerInterface|SparkListenerTaskStart|TaskInfo)",
              "util.(SerializableConfiguration|TaskCompletionListener)")
          + ")";

  @Test
  void importsRunDownwardOnly() {
    for (int layer = 1; layer < LAYERS.size(); layer++) {
      noClasses()
          .that()
          .resideInAnyPackage(LAYERS.subList(0, layer).toArray(String[]::new))
          .should()
          .dependOnClassesThat()
          .resideInAPackage(LAYERS.get(layer))
          .check(MODULE);
    }
  }

  @Test
  void everyPackageIsALayerAndHasAPackageInfo() {
    assertThat(MODULE)
        .allSatisfy(
            type -> {
              assertThat(type.getPackageName()).isIn(LAYERS);
              assertThat(type.getPackage().tryGetPackageInfo()).isPresent();
            });
  }

  @Test
  void thePublicPackageHoldsPublicTypesThatShowNothingInternal() {
    classes()
        .that()
        .resideInAPackage(FACE)
        .and()
        .areTopLevelClasses()
        .and()
        .doNotHaveSimpleName("package-info")
        .should()
        .bePublic()
        .check(MODULE);
    assertThat(
            MODULE.that(resideInAPackage(FACE)).stream()
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(member -> member.getAllInvolvedRawTypes().stream()))
        .isNotEmpty()
        .noneMatch(resideInAPackage("..internal.."));
  }

  @Test
  void noClassNameStandsTwice() {
    assertThat(
            MODULE.stream()
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.isEmpty() && !name.equals("package-info")))
        .doesNotHaveDuplicates();
  }

  @Test
  void onlySparksPublicApiIsUsed() {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAPackage("org.apache.spark..")
                .and(DescribedPredicate.not(nameMatching(".*" + SPARK_API + ";?"))))
        .check(MODULE);
  }
}
