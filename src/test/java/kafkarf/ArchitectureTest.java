package kafkarf;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import kafkarf.cli.Main;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final String PRODUCT_CLASSES =
      Main.class.getProtectionDomain().getCodeSource().getLocation().getPath();
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(location -> location.contains(PRODUCT_CLASSES))
          .importPackages("kafkarf");

  @ParameterizedTest
  @CsvSource(
      delimiter = ':',
      value = {
        "cli: kafkarf.. picocli..",
        "store: kafkarf.run kafkarf.format",
        "format: com.fasterxml.jackson..",
        "kafka: kafkarf.run org.apache.kafka..",
        "run: kafkarf.rollout",
        "audit: kafkarf.plan kafkarf.guard",
        "rollout: kafkarf.guard",
        "plan: kafkarf.model",
        "guard: kafkarf.model",
        "model: kafkarf.model"
      })
  void aPackageUsesOnlyWhatItMay(String name, String allowed) {
    String[] packages =
        (allowed + " kafkarf." + name + " kafkarf.model java.. javax.. org.jspecify..")
            .split(" ", -1);
    classes()
        .that()
        .resideInAPackage("kafkarf." + name)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(packages)
        .check(PRODUCT);
  }

  @Test
  void thePurePackagesTouchNoFileSocketThreadOrClock() {
    noClasses()
        .that()
        .resideInAnyPackage("..model", "..plan", "..guard", "..rollout", "..audit")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.io..", "java.nio.file..", "java.net..", "java.util.concurrent..")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .check(PRODUCT);
  }
}
