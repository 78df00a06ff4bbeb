package kafkarf;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kafkarf.cli.Main;
import kafkarf.cli.view.Terminal;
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

  private static final Path SOURCE = Path.of("src/main/java/kafkarf");
  private static final String[] PURE = {
    "kafkarf.model..", "kafkarf.plan..", "kafkarf.audit..", "kafkarf.rollout.."
  };
  private static final String KAFKAS_FLAGS =
      "--reassignment-json-file --execute --verify --all --set --additional --no-hold-min-isr"
          + " --list --generate --alter --entity-type --entity-name --add-config --delete-config"
          + " --cancel --cancel-all --preserve-throttles --replicas --zookeeper --partitions"
          + " --election-type --all-topic-partitions --admin --local";
  private static final String[] ON_PORTS = {"kafkarf.run..", "kafkarf.app.."};

  /** Each name stands for a package and all below it. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ':',
      value = {
        "cli: kafkarf picocli com.fasterxml.jackson.annotation",
        "store: kafkarf.report kafkarf.format kafkarf.app kafkarf.run kafkarf.rollout kafkarf.plan"
            + " com.fasterxml.jackson.annotation",
        "kafka: kafkarf.run kafkarf.rollout.state kafkarf.rollout.records org.apache.kafka",
        "report: kafkarf.format kafkarf.rollout kafkarf.plan com.github.mustachejava"
            + " com.fasterxml.jackson.annotation",
        "format: kafkarf.app kafkarf.rollout.state kafkarf.rollout.records kafkarf.plan"
            + " com.fasterxml.jackson org.yaml",
        "app: kafkarf.run kafkarf.rollout kafkarf.audit kafkarf.plan",
        "run: kafkarf.rollout kafkarf.plan.guard",
        "rollout: kafkarf.plan.guard",
        "audit: kafkarf.plan",
        "plan: kafkarf.model",
        "model: kafkarf.message"
      })
  void aPackageUsesOnlyWhatItMay(String name, String allowed) {
    String all =
        allowed + " kafkarf." + name + " kafkarf.model kafkarf.message java javax org.jspecify";
    classes()
        .that()
        .resideInAPackage("kafkarf." + name + "..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            Stream.of(all.split(" ")).map(root -> root + "..").toArray(String[]::new))
        .check(PRODUCT);
  }

  @Test
  void noPackagesOrSubpackagesFormACycle() {
    slices().matching("kafkarf.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void theCoreTouchesNoFileSocketThreadOrClock() {
    for (String[] packages : List.of(PURE, ON_PORTS)) {
      noClasses()
          .that()
          .resideInAnyPackage(packages)
          .and()
          .doNotImplement(kafkarf.run.Clock.class)
          .and()
          .doNotHaveFullyQualifiedName("kafkarf.plan.SecondCore")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(
              "java.io..", "java.nio.file..", "java.net..", "java.util.concurrent..")
          .orShould()
          .callMethodWhere(target(nameMatching("parallel(Stream)?")))
          .orShould()
          .callMethod(System.class, "nanoTime")
          .orShould()
          .callMethod(System.class, "currentTimeMillis")
          .check(PRODUCT);
    }
  }

  @Test
  void everyFlagThatAMessageNamesExists() throws IOException {
    Set<String> known = new HashSet<>(List.of(KAFKAS_FLAGS.split(" ", -1)));
    Main.commandLine(Terminal.ofProcess())
        .getSubcommands()
        .values()
        .forEach(command -> known.addAll(command.getCommandSpec().optionsMap().keySet()));
    for (Path file :
        sourceFiles().stream().filter(each -> !each.endsWith("Mistakes.java")).toList()) {
      assertThat(
              Pattern.compile("--[a-z][a-z-]+")
                  .matcher(Files.readString(file))
                  .results()
                  .map(MatchResult::group)
                  .filter(flag -> !known.contains(flag)))
          .as("%s", file)
          .isEmpty();
    }
  }

  @Test
  void eachPackageSaysWhatItHolds() throws IOException {
    sourceFiles().stream()
        .collect(Collectors.groupingBy(Path::getParent))
        .forEach(
            (folder, files) -> assertThat(files).contains(folder.resolve("package-info.java")));
  }

  private static List<Path> sourceFiles() throws IOException {
    try (Stream<Path> files = Files.walk(SOURCE)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }
}
